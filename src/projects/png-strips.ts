// A PNG whose strips of rows are compressed apart, so that the next revision can reuse those that did not change.
// Each strip is one IDAT chunk that ends on a byte boundary. Rows use the Up filter and a strip's first row uses none,
// so no pixel depends on another strip or another column.
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { constants, crc32, createDeflate, inflateRaw } from 'node:zlib';
import type { Rect, Size } from '../protocol/geometry';
import { STRIP_ROWS } from '../protocol/page-link';

/** An opaque picture is stored without alpha, which makes it smaller and quicker to compress. */
export type Channels = 3 | 4;

interface Layout extends Size {
  channels: Channels;
}

export interface Strip {
  channels: Channels;
  /** Of the pixels given. With three channels, a strip that was not has lost its alpha. */
  isOpaque: boolean;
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
const HIGH_BITS = 0x80808080 | 0;
const COLOUR_TYPES = { 3: 2, 4: 6 };

export function stripRects({ width, height }: Size): Rect[] {
  return Array.from({ length: Math.ceil(height / STRIP_ROWS) }, (_, index) => {
    return { x: 0, y: index * STRIP_ROWS, width, height: Math.min(STRIP_ROWS, height - index * STRIP_ROWS) };
  });
}

function filteredLength({ width, height, channels }: Layout): number {
  return (width * channels + 1) * height;
}

function chunkOf(type: string, data: Uint8Array): Buffer {
  const chunk = Buffer.allocUnsafe(data.length + 12);
  chunk.writeUInt32BE(data.length);
  chunk.write(type, 4);
  chunk.set(data, 8);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), data.length + 8);
  return chunk;
}

/**
 * Writes each pixel less the one above it, all four bytes at once, into the columns from `x` on. Returns whether the
 * pixels are opaque.
 */
function filterInto(rows: Buffer, { height, width, channels }: Layout, rgba: Uint8Array, x: number): boolean {
  const from = new DataView(rgba.buffer, rgba.byteOffset, rgba.length);
  const to = new DataView(rows.buffer, rows.byteOffset, rows.length);
  const given = rgba.length / height;
  let common = -1;
  for (let row = 0; row < height; row++) {
    const start = row * (width * channels + 1);
    let at = start + 1 + x * channels;
    for (let i = row * given, end = i + given; i < end; i += 4, at += channels) {
      const here = from.getInt32(i, true);
      const above = row === 0 ? 0 : from.getInt32(i - given, true);
      const difference = ((here | HIGH_BITS) - (above & ~HIGH_BITS)) ^ ((here ^ ~above) & HIGH_BITS);
      // With three channels the fourth byte spills into the next pixel, which the last one must not do.
      if (i + 4 < end || channels === 4) to.setInt32(at, difference, true);
      else rows.writeUIntLE(difference & 0xffffff, at, 3);
      common &= here;
    }
    rows[start] = row === 0 ? 0 : FILTER_UP;
  }
  return common >>> 24 === 255;
}

/** Filtered, an opaque strip has full alpha in its first row and no difference in the others. */
function areOpaque(rows: Buffer, { width, height }: Size): boolean {
  for (let row = 0, at = 0; row < height; row++, at++) {
    for (let column = 0; column < width; column++) if (rows[(at += 4)] !== (row === 0 ? 255 : 0)) return false;
  }
  return true;
}

function inflateStrip({ chunk }: Strip, layout: Layout): Promise<Buffer> {
  const options = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: filteredLength(layout) + 64 };
  return promisify(inflateRaw)(chunk.subarray(8, -4), options);
}

async function deflateStrip(rows: Buffer): Promise<Pick<Strip, 'chunk' | 'adler'>> {
  const deflate = createDeflate({ level: 1, memLevel: 9, flush: constants.Z_SYNC_FLUSH, chunkSize: 512 * 1024 });
  deflate.write(rows, () => deflate.end());
  const stream = await buffer(deflate);
  const blocks = stream.subarray(ZLIB_HEADER.length, -LAST_BLOCK.length - 4);
  return { chunk: chunkOf('IDAT', blocks), adler: stream.readUInt32BE(stream.length - 4) };
}

/**
 * Compresses a strip of `size`. With `over`, `rgba` holds only the columns from `x` on, and the rest come from an
 * earlier strip of as many channels.
 */
export async function encodeStrip(
  { width, height }: Size,
  rgba: Uint8Array,
  channels: Channels = 4,
  over?: { x: number; strip: Strip },
): Promise<Strip> {
  const layout = { width, height, channels };
  const rows = over ? await inflateStrip(over.strip, layout) : Buffer.allocUnsafe(filteredLength(layout));
  const isOpaque = filterInto(rows, layout, rgba, over?.x ?? 0) && (channels === 3 || areOpaque(rows, layout));
  const deflated = deflateStrip(rows);
  return { channels, isOpaque, digest: createHash('sha256').update(rows).digest(), ...(await deflated) };
}

/** Equal for equal pixels, whichever zlib compressed them. */
export function pictureHash({ width, height }: Size, strips: Pick<Strip, 'digest'>[]): string {
  const hash = createHash('sha256').update(`${width}x${height}`);
  for (const { digest } of strips) hash.update(digest);
  return hash.digest('hex');
}

/** The file, in parts: what comes before the strips, each strip, and what comes after. */
export function pngParts(size: Size, strips: Strip[]): Buffer[] {
  const [{ channels }] = strips;
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, COLOUR_TYPES[channels], 0, 0, 0]);
  header.writeUInt32BE(size.width, 0);
  header.writeUInt32BE(size.height, 4);
  let [low, high] = [1, 0];
  stripRects(size).forEach((rect, index) => {
    const { adler } = strips[index];
    high =
      (high + (adler >>> 16) + (filteredLength({ ...rect, channels }) % ADLER_BASE) * (low + ADLER_BASE - 1)) %
      ADLER_BASE;
    low = (low + (adler & 0xffff) + ADLER_BASE - 1) % ADLER_BASE;
  });
  const end = Buffer.from([...LAST_BLOCK, high >> 8, high & 0xff, low >> 8, low & 0xff]);
  return [
    Buffer.concat([SIGNATURE, chunkOf('IHDR', header), chunkOf('IDAT', ZLIB_HEADER)]),
    ...strips.map(({ chunk }) => chunk),
    Buffer.concat([chunkOf('IDAT', end), chunkOf('IEND', Buffer.alloc(0))]),
  ];
}
