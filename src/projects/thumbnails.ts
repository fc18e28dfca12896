import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFile from 'write-file-atomic';
import { Workers } from '../engines/workers';
import { ensureFolder } from '../home/paths';
import type { Pictures } from './pictures';

/** A process of its own: once loaded, an image library would keep its memory for as long as the hub runs. */
const shrinker = new Workers('thumbnail-worker', 20_000, {
  workerType: 'process',
  maxWorkers: 2,
  forkOpts: { serialization: 'advanced' },
});

/** Small copies of pictures, made when they are first asked for. */
export class Thumbnails {
  private readonly making = new Map<string, Promise<Uint8Array>>();

  constructor(
    readonly folder: string,
    private readonly pictures: Pictures,
  ) {}

  pathOf(hash: string): string {
    return join(this.folder, `${hash}.webp`);
  }

  /** `isUsed` is asked at the last moment, since the picture may be deleted while its thumbnail is made. */
  async read(hash: string, isUsed: () => boolean): Promise<Uint8Array> {
    const stored = await readFile(this.pathOf(hash)).catch(() => undefined);
    if (stored?.length) return stored;
    const making = this.making.get(hash) ?? this.make(hash, isUsed).finally(() => this.making.delete(hash));
    this.making.set(hash, making);
    return making;
  }

  private async make(hash: string, isUsed: () => boolean): Promise<Uint8Array> {
    const thumbnail = await shrinker.call<Buffer>('shrink', [this.pictures.pathOf(hash)], {});
    try {
      ensureFolder(this.folder);
      if (isUsed()) writeFile.sync(this.pathOf(hash), thumbnail, { mode: 0o600, fsync: false });
    } catch (error) {
      // On a full disk, the user needs to see the pictures in order to choose what to delete.
      console.error(error);
    }
    return thumbnail;
  }
}
