import { rejected } from './errors';
import type { Size } from './geometry';

/** Every stated limit. Each is above real use, and what passes one is refused before any work starts. */
export const LIMITS = {
  canvasPixels: 160_000_000,
  canvasSide: 32_767,
  /** One wire message, pixels included. Larger pictures travel in parts. */
  messageBytes: 512 * 2 ** 20,
  /** The pixels in one reply of a page. Well under `messageBytes`, past which the hub drops the whole browser. */
  pageReplyBytes: 128 * 2 ** 20,
  /** In one area of a `remove`. Each takes about 200 bytes while it is filled. */
  removedPixels: 24_000_000,
  polygonPoints: 10_000,
  promptLength: 32_000,
  /** Text written into an object by `edit_object`. */
  objectTextLength: 10_000,
  /** Page titles and object text are cut to this before an agent or a TabBrush page sees them. */
  labelLength: 200,
  /** Objects that a page may report. */
  objects: 50_000,
  /** Objects that one `view` lists. */
  objectsPerView: 300,
  viewSide: 1568,
  growPixels: 500,
  callsPerSecond: 1000,
  /** How often the hub hears that an editor has another picture. The last one always gets through. */
  picturesPerSecond: 4,
} as const;

/** Never ends on half a character. */
export function cutLabel(text: string): string {
  return text.slice(0, LIMITS.labelLength).replace(/[\ud800-\udbff]$/, '');
}

export function isWithinLimits({ width, height }: Size): boolean {
  return width * height <= LIMITS.canvasPixels && Math.max(width, height) <= LIMITS.canvasSide;
}

export function checkSize(size: Size): void {
  if (isWithinLimits(size)) return;
  const limit = `${LIMITS.canvasPixels / 1e6} megapixels and ${LIMITS.canvasSide} pixels a side`;
  throw rejected('canvas_too_large', `The picture is ${size.width}×${size.height}. The limit is ${limit}.`);
}
