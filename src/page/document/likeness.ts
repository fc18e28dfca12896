// Editors crop, turn and resize by making a new image. Only its pixels tell that from another picture.
import type { Size } from '../../protocol/geometry';

/** Small RGBA pixels. */
export interface Thumbnail extends Size {
  data: ArrayLike<number>;
}

/** Samples along each side of the part. */
const GRID = 16;
const SCATTER = 101;
/** The sum over the channels by which a sample may differ, as resampling blurs edges. */
const TOLERANCE = 30;
/** The shares that may differ by more: of all samples, and of those that stand out from the part's usual colour. */
const MOST_MISSES = 0.25;
const MOST_DETAIL_MISSES = 0.6;

function differs(a: Thumbnail, atA: number, b: Thumbnail, atB: number): boolean {
  let difference = 0;
  for (let channel = 0; channel < 4; channel++) difference += Math.abs(a.data[atA + channel] - b.data[atB + channel]);
  return difference > TOLERANCE;
}

/** Whether `part` shows somewhere in `whole` at the same scale, in any of the eight flips and quarter turns. */
export function showsIn(whole: Thumbnail, part: Thumbnail): boolean {
  const grid = Array.from({ length: GRID * GRID }, (_, order) => {
    // In scattered order, the first few samples speak for all, and a wrong place is given up early.
    const index = (order * SCATTER) % (GRID * GRID);
    const x = Math.floor((((index % GRID) + 0.5) / GRID) * part.width);
    const y = Math.floor(((Math.floor(index / GRID) + 0.5) / GRID) * part.height);
    return { x, y, from: 4 * (y * part.width + x) };
  });
  // Two different screenshots are both mostly white, so what stands out must match too.
  const usual = grid.toSorted((a, b) => part.data[a.from + 1] - part.data[b.from + 1])[grid.length >> 1].from;
  const details = grid.map(({ from }) => differs(part, from, part, usual));
  const detailCount = details.filter(Boolean).length;

  for (let turn = 0; turn < 8; turn++) {
    const [width, height] = turn & 4 ? [part.height, part.width] : [part.width, part.height];
    const offsets = grid.map(({ x, y }) => {
      const [u, v] = [turn & 1 ? part.width - 1 - x : x, turn & 2 ? part.height - 1 - y : y];
      return 4 * (turn & 4 ? u * whole.width + v : v * whole.width + u);
    });
    const matchesAt = (corner: number): boolean => {
      let [misses, detailMisses] = [0, 0];
      for (let index = 0; index < offsets.length; index++) {
        if (!differs(part, grid[index].from, whole, corner + offsets[index])) continue;
        if (++misses > Math.min(grid.length * MOST_MISSES, 6 + index / 2)) return false;
        if (details[index] && ++detailMisses > detailCount * MOST_DETAIL_MISSES) return false;
      }
      return true;
    };
    for (let top = 0; top + height <= whole.height; top++) {
      for (let left = 0; left + width <= whole.width; left++)
        if (matchesAt(4 * (top * whole.width + left))) return true;
    }
  }
  return false;
}
