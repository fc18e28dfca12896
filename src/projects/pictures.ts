import { accessSync, constants, readdirSync, rmSync, statfsSync, statSync } from 'node:fs';
import { open, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureFolder } from '../home/paths';
import { fail, failureOf } from '../protocol/errors';
import type { Size } from '../protocol/geometry';
import { randomId } from '../protocol/handshake';
import { pictureHash, pngParts, type Strip } from './png-strips';

export interface StoredPicture extends Size {
  hash: string;
  bytes: number;
  /** What it takes to reuse the file's strips, without holding them in memory. */
  modified: number;
  strips: (Omit<Strip, 'chunk'> & { start: number; end: number })[];
}

/** Room for the index, beyond that for a picture. */
const SPARE_BYTES = 2 ** 20;
const UNFINISHED = '.part';
/** Agents get these files' paths, so they are read-only, except where that would stop one from being replaced. */
const IS_WINDOWS = process.platform === 'win32';

export function storageError(cause: unknown): Error {
  return fail(
    'write_denied',
    `TabBrush cannot write to its data folder (${failureOf(cause).message}). Ask the user to free some disk space or mend the folder.`,
  );
}

/** PNG files named by the hash of their pixels, so that identical pictures are stored once. */
export class Pictures {
  constructor(private readonly folder: string) {
    const unfinished = readdirSync(ensureFolder(folder)).filter((name) => name.endsWith(UNFINISHED));
    for (const name of unfinished) rmSync(join(folder, name), { force: true });
  }

  pathOf(hash: string): string {
    return join(this.folder, `${hash}.png`);
  }

  checkRoom(bytes: number): void {
    try {
      accessSync(this.folder, constants.W_OK);
      const { bavail, bsize } = statfsSync(this.folder);
      if (bavail * bsize < bytes + SPARE_BYTES) throw new Error('the disk is full');
    } catch (error) {
      throw storageError(error);
    }
  }

  /** False once its file was deleted or written to. */
  isIntact({ hash, bytes, modified }: StoredPicture): boolean {
    const file = statSync(this.pathOf(hash), { throwIfNoEntry: false });
    return file?.size === bytes && file.mtimeMs === modified;
  }

  async readStrips({ hash, strips }: StoredPicture): Promise<Strip[]> {
    const file = await readFile(this.pathOf(hash));
    return strips.map(({ start, end, ...facts }) => ({ ...facts, chunk: file.subarray(start, end) }));
  }

  /** Resolves once the file would survive a power cut. */
  async write(size: Size, strips: Strip[]): Promise<StoredPicture> {
    const hash = pictureHash(size, strips);
    const parts = pngParts(size, strips);
    let end = parts[0].length;
    const places = strips.map(({ chunk, ...facts }) => ({ ...facts, start: end, end: (end += chunk.length) }));
    const bytes = end + parts[parts.length - 1].length;
    const unfinished = join(this.folder, randomId() + UNFINISHED);
    try {
      const modified = await writeSynced(unfinished, parts, bytes);
      await rename(unfinished, this.pathOf(hash));
      if (!IS_WINDOWS) await open(this.folder).then((folder) => folder.sync().finally(() => folder.close()));
      return { hash, width: size.width, height: size.height, bytes, modified, strips: places };
    } catch (error) {
      await rm(unfinished, { force: true });
      throw storageError(error);
    }
  }
}

/** Writes the parts as they are, with no copy to join them. Returns the file's time. */
async function writeSynced(path: string, parts: Buffer[], bytes: number): Promise<number> {
  const file = await open(path, 'wx', IS_WINDOWS ? 0o600 : 0o400);
  try {
    if ((await file.writev(parts)).bytesWritten < bytes) throw new Error('the disk is full');
    const [{ mtimeMs }] = await Promise.all([file.stat(), file.sync()]);
    return mtimeMs;
  } finally {
    await file.close();
  }
}
