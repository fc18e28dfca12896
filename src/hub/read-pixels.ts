import pMap from 'p-map';
import { rejected } from '../protocol/errors';
import type { Size } from '../protocol/geometry';
import { PIXELS_PER_TASK } from '../protocol/page-link';

const AT_ONCE = 4;

/** Gets RGBA bytes from a page a band of rows at a time, so that no task of its main thread is long. */
export async function readInBands(
  { width, height }: Size,
  read: (top: number, rows: number) => Promise<{ blob: Uint8Array }>,
): Promise<Uint8Array> {
  const data = new Uint8Array(width * height * 4);
  const step = Math.ceil(PIXELS_PER_TASK / width);
  async function readFrom(top: number): Promise<void> {
    const rows = Math.min(step, height - top);
    const { blob } = await read(top, rows);
    if (blob.length !== width * rows * 4) throw rejected('bad_reply', 'The page sent pixels of the wrong size.');
    data.set(blob, top * width * 4);
  }
  const tops = Array.from({ length: Math.ceil(height / step) }, (_, index) => index * step);
  await pMap(tops, readFrom, { concurrency: AT_ONCE });
  return data;
}
