// A PNG whose strips of rows are compressed apart, so that the next revision can reuse those that did not change.
// Each strip is one IDAT chunk that ends on a byte boundary. Rows use the Up filter and a strip's first row uses none,
// so no pixel depends on another strip or another column.
import { createHash } from 'node:crypto';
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
/** Filtered photographs repeat little but runs, so looking for nothing else is both quicker and smaller. */
const DEFLATE = { strategy: constants.Z_RLE, memLevel: 9, flush: constants.Z_SYNC_FLUSH, chunkSize: 256 * 1024 };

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

/** Subtracts each of four bytes from its counterpart, with no borrow between them. */
function subtractBytes(a: number, b: number): number {
  return (((a | HIGH_BITS) - (b & ~HIGH_BITS)) | 0) ^ ((a ^ ~b) & HIGH_BITS);
}

/** Writes a row's pixels less those above them, from byte `at` on. Returns the bits that all its pixels have. */
function filterRow(out: DataView, at: number, channels: Channels, row: Int32Array, above: Int32Array): number {
  const last = row.length - 1;
  let common = row[last];
  // With three channels each write spills a byte into the next pixel, which the last one must not do.
  for (let i = 0; i < last; i++, at += channels) {
    out.setInt32(at, subtractBytes(row[i], above[i]), true);
    common &= row[i];
  }
  for (let byte = 0; byte < channels; byte++)
    out.setUint8(at + byte, subtractBytes(row[last], above[last]) >> (8 * byte));
  return common;
}

/** Filters `rgba` into the columns from `x` on, and returns whether it is opaque. */
function filterInto(rows: Buffer, { height, width, channels }: Layout, rgba: Uint8Array, x: number): boolean {
  const aligned = rgba.byteOffset % 4 === 0 ? rgba : new Uint8Array(rgba);
  const columns = rgba.length / 4 / height;
  const out = new DataView(rows.buffer, rows.byteOffset, rows.length);
  let above: Int32Array = new Int32Array(columns);
  let common = -1;
  for (let y = 0; y < height; y++) {
    const start = y * (width * channels + 1);
    const row = new Int32Array(aligned.buffer, aligned.byteOffset + y * columns * 4, columns);
    rows[start] = y === 0 ? 0 : FILTER_UP;
    common &= filterRow(out, start + 1 + x * channels, channels, row, above);
    above = row;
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

/** The strip's filtered rows. */
export function inflateStrip({ chunk, channels }: Strip, { width, height }: Size): Promise<Buffer> {
  const options = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: filteredLength({ width, height, channels }) + 64 };
  return promisify(inflateRaw)(chunk.subarray(8, -4), options);
}

async function deflateStrip(rows: Buffer): Promise<Pick<Strip, 'chunk' | 'adler'>> {
  const deflate = createDeflate(DEFLATE);
  deflate.write(rows, () => deflate.end());
  const stream = Buffer.concat(await deflate.toArray());
  const blocks = stream.subarray(ZLIB_HEADER.length, -LAST_BLOCK.length - 4);
  return { chunk: chunkOf('IDAT', blocks), adler: stream.readUInt32BE(stream.length - 4) };
}

/**
 * Compresses a strip of `size`. With `over`, `rgba` holds only the columns from `x` on, and the rest come from the
 * inflated `rows` of an earlier strip of as many channels, which are used up.
 */
export async function encodeStrip(
  { width, height }: Size,
  rgba: Uint8Array,
  channels: Channels = 4,
  over?: { x: number; rows: Buffer },
): Promise<Strip> {
  const layout = { width, height, channels };
  const rows = over?.rows ?? Buffer.allocUnsafe(filteredLength(layout));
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
