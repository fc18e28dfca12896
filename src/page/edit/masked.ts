import type { Rect } from '../../protocol/geometry';
import type { Mask } from '../../protocol/mask';

/** Whether `test` holds for each pixel of the mask. It gets the pixel's index in `rect`, which holds the mask. */
export function everyPixel({ top, rows }: Mask, rect: Rect, test: (index: number) => boolean): boolean {
  return rows.every((row, y) => {
    const offset = (top + y - rect.y) * rect.width - rect.x;
    for (let i = 0; i < row.length; i += 2) {
      for (let at = offset + row[i], end = offset + row[i + 1]; at < end; at++) if (!test(at)) return false;
    }
    return true;
  });
}

export function areEqualIn(mask: Mask, rect: Rect, a: Uint8ClampedArray, b: Uint8ClampedArray): boolean {
  const [first, second] = [new Int32Array(a.buffer), new Int32Array(b.buffer)];
  return everyPixel(mask, rect, (index) => first[index] === second[index]);
}

/** Edges that fall a hair inside a pixel leave it a little short of 255. */
export function isOpaqueIn(mask: Mask, rect: Rect, pixels: Uint8ClampedArray): boolean {
  return everyPixel(mask, rect, (index) => pixels[4 * index + 3] >= 250);
}
