import type { Rect, Size } from '../../protocol/geometry';
import { clipMask, isEmptyMask, maskArea, maskBounds, type Mask } from '../../protocol/mask';
import { separateAreas } from '../areas';
import type { Painter } from './painter';

/** One request: `part` of `area` is kept from a painting of `frame`, scaled to `size`. */
export interface Piece {
  area: Mask;
  part: Mask;
  /** It overhangs the picture's right or bottom edge only where the picture is too small for the painter's shape. */
  frame: Rect;
  size: Size;
}

/** Each request may be billed, so a mask that would need more is painted in fewer and larger pieces. */
export const MOST_PIECES = 12;

export function layOut(mask: Mask, picture: Size, painter: Pick<Painter, 'nativeSide' | 'fit'>): Piece[] {
  // The dabs of one hand-painted selection have small gaps, and must not each get their own cat.
  const areas = separateAreas(mask, (part) => Math.max(16, Math.min(64, longerSide(part) / 10)), MOST_PIECES);
  const margin = painter.nativeSide / 8;
  for (let length = painter.nativeSide - 2 * margin; ; length *= 1.25) {
    const parts = areas.map((area) => (isThin(area, painter.nativeSide) ? slice(area, length) : [area]));
    if (parts.flat().length > MOST_PIECES) continue;
    return areas.flatMap((area, index) =>
      parts[index].map((part) => {
        const context = parts[index].length > 1 ? margin : Math.max(margin / 2, 0.35 * longerSide(part));
        return { area, part, ...frameAround(maskBounds(part), context, picture, painter) };
      }),
    );
  }
}

function longerSide(mask: Mask): number {
  const { width, height } = maskBounds(mask);
  return Math.max(width, height);
}

/** Whether each piece of it would have plenty of picture around it to go on. */
function isThin(area: Mask, nativeSide: number): boolean {
  return maskArea(area) / longerSide(area) < nativeSide / 6;
}

/** Cuts a mask into parts no longer than `length`, in order along it. */
function slice(mask: Mask, length: number): Mask[] {
  const bounds = maskBounds(mask);
  const [start, extent] = bounds.width >= bounds.height ? (['x', 'width'] as const) : (['y', 'height'] as const);
  if (bounds[extent] <= length) return [mask];
  const count = Math.ceil(bounds[extent] / length);
  const step = Math.ceil(bounds[extent] / count);
  return Array.from({ length: count }, (_, i) =>
    clipMask(mask, { ...bounds, [start]: bounds[start] + i * step, [extent]: step }),
  )
    .filter((part) => !isEmptyMask(part))
    .flatMap((part) => slice(part, length));
}

function frameAround(
  bounds: Rect,
  context: number,
  picture: Size,
  painter: Pick<Painter, 'nativeSide' | 'fit'>,
): Pick<Piece, 'frame' | 'size'> {
  const sideFor = (side: number, most: number): number =>
    Math.min(most, Math.ceil(Math.max(side + 2 * context, painter.nativeSide / 2)));
  const wanted = { width: sideFor(bounds.width, picture.width), height: sideFor(bounds.height, picture.height) };
  const size = painter.fit(wanted);
  const needed = Math.max(wanted.width / size.width, wanted.height / size.height);
  // A little more context is better than resampling, which softens.
  const scale = needed > 0.8 && needed < 1 ? 1 : needed;
  const [width, height] = [Math.round(size.width * scale), Math.round(size.height * scale)];
  const place = (start: number, side: number, framed: number, most: number): number =>
    Math.max(0, Math.min(most - framed, start - Math.floor((framed - side) / 2)));
  const x = place(bounds.x, bounds.width, width, picture.width);
  const y = place(bounds.y, bounds.height, height, picture.height);
  return { frame: { x, y, width, height }, size };
}
