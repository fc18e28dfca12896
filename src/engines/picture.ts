import { forEachRun, clipMask, type Mask } from '../protocol/mask';
import { intersect, isSameSize, wholeOf, type Rect, type Size } from '../protocol/geometry';

/** Pixels on demand, as straight RGBA. A read may be a transfer from the browser, and its result is the caller's own. */
export interface Picture extends Size {
  read(rect: Rect): Promise<Uint8Array>;
}

/** Straight RGBA in memory. */
export interface Raster extends Size {
  data: Uint8Array;
}

/** The RGBA of `rect`. Only its pixels inside the edit's mask count. */
export interface Patch {
  rect: Rect;
  data: Uint8Array;
}

/** Writes exactly the mask's pixels into `target`, which holds the RGBA of `targetRect`. */
export function paste(patches: Patch[], mask: Mask, target: Uint8Array, targetRect: Rect): void {
  for (const { rect, data } of patches) {
    forEachRun(clipMask(mask, intersect(rect, targetRect)), (y, start, end) => {
      const from = offsetIn(rect, start, y);
      target.set(data.subarray(from, from + (end - start) * 4), offsetIn(targetRect, start, y));
    });
  }
}

/** A copy of `rect`, which lies inside the raster. */
export function crop(raster: Raster, rect: Rect): Uint8Array {
  const [whole, stride] = [wholeOf(raster), rect.width * 4];
  const data = new Uint8Array(stride * rect.height);
  for (let row = 0; row < rect.height; row++) {
    const from = offsetIn(whole, rect.x, rect.y + row);
    data.set(raster.data.subarray(from, from + stride), row * stride);
  }
  return data;
}

export function pictureOf(raster: Raster): Picture {
  return { width: raster.width, height: raster.height, read: async (rect) => crop(raster, rect) };
}

function offsetIn(rect: Rect, x: number, y: number): number {
  return ((y - rect.y) * rect.width + x - rect.x) * 4;
}

/** The part of a patch that is `inner`. */
export function trim({ rect, data }: Patch, inner: Rect): Patch {
  if (isSameSize(inner, rect)) return { rect, data };
  return { rect: inner, data: crop({ ...rect, data }, { ...inner, x: inner.x - rect.x, y: inner.y - rect.y }) };
}
