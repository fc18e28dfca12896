import { readdir, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { modelsFolder } from '../../engines/folders';
import type { DiskUse } from '../../protocol/file-center';
import type { Hub } from '../context';

/** A file may go while it is being counted. */
async function bytesOf(paths: string[]): Promise<number> {
  const files = await pMap(paths, (path) => stat(path).catch(() => undefined), { concurrency: 16 });
  return files.reduce((sum, file) => sum + (file?.isFile() ? file.size : 0), 0);
}

async function folderBytes(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  return bytesOf(names.map((name) => join(folder, name)));
}

/** All but the pictures, whose sizes the index knows. */
export async function diskUse({ home, store }: Hub): Promise<Omit<DiskUse, 'pictures' | 'saved'>> {
  const { bavail, bsize } = await statfs(home);
  return {
    thumbnails: await folderBytes(store.thumbnails.folder),
    models: await folderBytes(modelsFolder(home)),
    index: await bytesOf([store.database.path, `${store.database.path}-wal`]),
    free: bavail * bsize,
  };
}
