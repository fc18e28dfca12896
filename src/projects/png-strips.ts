// A PNG whose strips of rows are compressed apart, so that the next revision can reuse those that did not change.
// Each strip is one IDAT chunk that ends on a byte boundary. Rows use the Up filter and a strip's first row uses none,
// so no pixel depends on another strip or another column.
import { createHash, subtle } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { constants, crc32, createDeflate, inflateRaw } from 'node:zlib';
import type { Rect, Size } from '../protocol/geometry';
import { STRIP_ROWS } from '../protocol/page-link';

export interface Strip {
  /** The whole IDAT chunk. */
  chunk: Buffer;
  /** The Adler-32 and SHA-256 of the filtered rows. */
  adler: number;
  digest: Uint8Array;
}

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const ZLIB_HEADER = Buffer.from([0x78, 0x01]);
const LAST_BLOCK = Buffer.from([0x03, 0x00]);
const ADLER_BASE = 65_521;
const FILTER_UP = 2;

export function stripRects({ width, height }: Size): Rect[] {
  return Array.from({ length: Math.ceil(height / STRIP_ROWS) }, (_, index) => {
    return { x: 0, y: index * STRIP_ROWS, width, height: Math.min(STRIP_ROWS, height - index * STRIP_ROWS) };
  });
}

function filteredLength({ width, height }: Size): number {
  return (width * 4 + 1) * height;
}

function chunkOf(type: string, data: Uint8Array): Buffer {
  const chunk = Buffer.allocUnsafe(data.length + 12);
  chunk.writeUInt32BE(data.length);
  chunk.write(type, 4);
  chunk.set(data, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), data.length + 8);
  return chunk;
}

/** Subtracts the row above from each row, in place and four bytes at a time. */
function filterUp(pixels: Int32Array, width: number): void {
  for (let at = pixels.length - 1; at >= width; at--) {
    const here = pixels[at];
    const above = pixels[at - width];
    pixels[at] = ((here | 0x80808080) - (above & 0x7f7f7f7f)) ^ ((here ^ ~above) & 0x80808080);
  }
}

async function inflateStrip({ chunk }: Strip, size: Size): Promise<Buffer> {
  const options = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: filteredLength(size) + 64 };
  return promisify(inflateRaw)(chunk.subarray(8, -4), options);
}

async function deflateStrip(rows: Buffer): Promise<Omit<Strip, 'digest'>> {
  const deflate = createDeflate({ level: 1, memLevel: 9, flush: constants.Z_SYNC_FLUSH, chunkSize: 512 * 1024 });
  deflate.write(rows, () => deflate.end());
  const stream = await buffer(deflate);
  const blocks = stream.subarray(ZLIB_HEADER.length, -LAST_BLOCK.length - 4);
  return { chunk: chunkOf('IDAT', blocks), adler: stream.readUInt32BE(stream.length - 4) };
}

/**
 * Compresses a strip of `size`. `rgba` is used up. With `over`, it holds only the columns from `x` on, and the rest
 * come from the earlier strip.
 */
export async function encodeStrip(size: Size, rgba: Uint8Array, over?: { x: number; strip: Strip }): Promise<Strip> {
  const rows = over ? await inflateStrip(over.strip, size) : Buffer.allocUnsafe(filteredLength(size));
  const aligned = rgba.byteOffset % 4 === 0 ? rgba : new Uint8Array(rgba);
  const given = aligned.length / size.height;
  filterUp(new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4), given / 4);
  for (let row = 0, at = 0; row < size.height; row++, at += size.width * 4 + 1) {
    rows[at] = row === 0 ? 0 : FILTER_UP;
    rows.set(aligned.subarray(row * given, (row + 1) * given), at + 1 + (over?.x ?? 0) * 4);
  }
  const [strip, digest] = await Promise.all([deflateStrip(rows), subtle.digest('SHA-256', rows)]);
  return { ...strip, digest: new Uint8Array(digest) };
}

/** Equal for equal pixels, whichever zlib compressed them. */
export function pictureHash({ width, height }: Size, strips: Pick<Strip, 'digest'>[]): string {
  const hash = createHash('sha256').update(`${width}x${height}`);
  for (const { digest } of strips) hash.update(digest);
  return hash.digest('hex');
}

/** The file, in parts: what comes before the strips, each strip, and what comes after. */
export function pngParts(size: Size, strips: Strip[]): Buffer[] {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  header.writeUInt32BE(size.width, 0);
  header.writeUInt32BE(size.height, 4);
  let [low, high] = [1, 0];
  stripRects(size).forEach((rect, index) => {
    const { adler } = strips[index];
    high = (high + (adler >>> 16) + (filteredLength(rect) % ADLER_BASE) * (low + ADLER_BASE - 1)) % ADLER_BASE;
    low = (low + (adler & 0xffff) + ADLER_BASE - 1) % ADLER_BASE;
  });
  const end = Buffer.from([...LAST_BLOCK, high >> 8, high & 0xff, low >> 8, low & 0xff]);
  return [
    Buffer.concat([SIGNATURE, chunkOf('IHDR', header), chunkOf('IDAT', ZLIB_HEADER)]),
    ...strips.map(({ chunk }) => chunk),
    Buffer.concat([chunkOf('IDAT', end), chunkOf('IEND', Buffer.alloc(0))]),
  ];
}
