import {
  intersect,
  invert,
  isEmpty,
  mapPoint,
  mapRect,
  pad,
  wholePixels,
  type Matrix,
  type Rect,
  type Size,
} from '../../protocol/geometry';
import {
  clipMask,
  combineMasks,
  EMPTY_MASK,
  forEachRun,
  growMask,
  maskBounds,
  maskOfBitmap,
  maskToBitmap,
  type Mask,
} from '../../protocol/mask';

/** A shift this close to a whole number of pixels is drawn as one. */
const EPSILON = 0.001;
/** How far a sample may land from its place, since browsers work it out in 32 bits. The least weight can flip a level. */
const DRIFT = 0.02;

function rimOf(mask: Mask, radius: number, size: Size): Mask {
  return combineMasks(growMask(mask, radius, size), mask, 'subtract');
}

export function shrinkMask(mask: Mask, radius: number, size: Size): Mask {
  return combineMasks(mask, growMask(rimOf(mask, 1, size), radius, size), 'subtract');
}

/** Whether a source coordinate of `across·x + down·y + shift` puts pixel centres exactly on pixel centres. */
function isExact(across: number, down: number, shift: number): boolean {
  const [least, most] = [Math.abs(across), Math.abs(down)].sort((a, b) => a - b);
  return least < 1e-9 && Math.abs(most - 1) < 1e-9 && Math.abs(shift - Math.round(shift)) < EPSILON;
}

/**
 * The source pixels that may change while every artboard pixel outside `mask` stays the same: those under the mask
 * that no pixel outside it samples. A canvas samples the four source pixels around each of its own pixels' centres.
 * `window` is the part of the source that shows, and `mip` of its pixels are averaged into one before sampling.
 */
export function sourceMask(mask: Mask, artboard: Size, toArtboard: Matrix, window: Rect, mip = 1): Mask {
  const toSource = invert(toArtboard);
  const [a, b, c, d, e, f] = toSource;
  const shown = wholePixels(window);
  const [isExactX, isExactY] = [isExact(a, c, e), isExact(b, d, f)];
  if (isExactX && isExactY && a > 0.5 && d > 0.5) {
    const rows = mask.rows.map((row) => row.map((x) => x + Math.round(e)));
    return clipMask({ top: mask.top + Math.round(f), rows }, shown);
  }
  const bounds = maskBounds(mask);
  const rect = intersect(wholePixels(pad(mapRect(toSource, bounds), 1)), shown);
  if (isEmpty(rect)) return EMPTY_MASK;

  const selected = maskToBitmap(mask, bounds);
  const allowed = new Uint8Array(rect.width * rect.height);
  const [stepX, stepY] = toArtboard;
  for (let row = 0, at = 0; row < rect.height; row++) {
    const start = mapPoint(toArtboard, { x: rect.x + 0.5, y: rect.y + row + 0.5 });
    for (let column = 0; column < rect.width; column++, at++) {
      const x = Math.floor(start.x + column * stepX) - bounds.x;
      const y = Math.floor(start.y + column * stepY) - bounds.y;
      if (x >= 0 && x < bounds.width && y >= 0 && y < bounds.height) allowed[at] = selected[y * bounds.width + x];
    }
  }

  // An averaged pixel is half as wide again as its sampling reach, and wider still where a size was odd.
  const beyond = mip > 1 ? 2 * mip - 1 : 0;
  /** The first and last source pixel along one axis that a sample reads. One that grazes the image reads its edge. */
  const taps = (at: number, half: number, from: number, length: number, drift: number): [number, number] => {
    if (at + half <= from - drift || at - half >= from + length + drift) return [Infinity, -Infinity];
    const centre = Math.min(Math.max(at - 0.5, from), from + length - 1);
    return [Math.floor(centre - drift) - beyond, Math.ceil(centre + drift) + beyond];
  };
  const [halfX, halfY] = [(Math.abs(a) + Math.abs(c)) / 2, (Math.abs(b) + Math.abs(d)) / 2];
  const [driftX, driftY] = [isExactX, isExactY].map((exact) => (exact ? -EPSILON : DRIFT));
  const spread = Math.hypot(toArtboard[0], toArtboard[1]) + Math.hypot(toArtboard[2], toArtboard[3]);
  forEachRun(rimOf(mask, Math.ceil(spread * (1 + beyond)) + 2, artboard), (y, start, end) => {
    for (let x = start; x < end; x++) {
      const point = mapPoint(toSource, { x: x + 0.5, y: y + 0.5 });
      const [left, right] = taps(point.x, halfX, shown.x, shown.width, driftX);
      const [top, bottom] = taps(point.y, halfY, shown.y, shown.height, driftY);
      const [from, to] = [Math.max(left - rect.x, 0), Math.min(right + 1 - rect.x, rect.width)];
      const lastRow = from < to ? Math.min(bottom - rect.y, rect.height - 1) : -1;
      for (let row = Math.max(top - rect.y, 0); row <= lastRow; row++) {
        allowed.fill(0, row * rect.width + from, row * rect.width + to);
      }
    }
  });
  return maskOfBitmap(allowed, rect);
}
