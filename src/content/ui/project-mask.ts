import { invert, type Matrix, type Size } from '../../protocol/geometry';
import { combineRows, maskOfRows, type Mask } from '../../protocol/mask';
import { clamp } from './place';

/** Keeps an edge that lands on a whole pixel from spilling into the next through rounding error. */
const SLACK = 1e-6;

/** The mask as it lies on a screen of `size`. The cost follows the mask's outline and the screen, never the picture. */
export function projectMask(mask: Mask, toScreen: Matrix, size: Size): Mask {
  const isUpright = Math.abs(toScreen[1]) < SLACK && Math.abs(toScreen[2]) < SLACK;
  return maskOfRows(0, (isUpright ? coverRows : sampleRows)(mask, toScreen, size));
}

/** The whole pixels that the span between two positions touches. */
function touched(from: number, to: number, limit: number): [number, number] {
  const [start, end] = [Math.floor(Math.min(from, to) + SLACK), Math.ceil(Math.max(from, to) - SLACK)];
  return [clamp(start, 0, limit), clamp(end, 0, limit)];
}

/** Takes every screen pixel that the mask touches, so a hairline stays visible however far the user zooms out. */
function coverRows({ top, rows }: Mask, [a, , , d, e, f]: Matrix, { width, height }: Size): number[][] {
  const screen = new Array<number[]>(height).fill([]);
  rows.forEach((row, index) => {
    const [first, end] = touched(d * (top + index) + f, d * (top + index + 1) + f, height);
    if (first === end) return;
    const edges = a < 0 ? row.toReversed() : row;
    const runs: number[] = [];
    for (let i = 0; i < edges.length; i += 2) {
      const [left, right] = touched(a * edges[i] + e, a * edges[i + 1] + e, width);
      if (left === right) continue;
      if (left <= runs[runs.length - 1]) runs[runs.length - 1] = right;
      else runs.push(left, right);
    }
    for (let y = first; y < end; y++) screen[y] = combineRows(screen[y], runs, 'add');
  });
  return screen;
}

/** For a turned view: asks the mask about the centre of each screen pixel. */
function sampleRows({ top, rows }: Mask, toScreen: Matrix, { width, height }: Size): number[][] {
  const [a, b, c, d, e, f] = invert(toScreen);
  return Array.from({ length: height }, (_, y) => {
    const runs: number[] = [];
    for (let x = 0; x < width; x++) {
      const rowIndex = Math.floor(b * (x + 0.5) + d * (y + 0.5) + f) - top;
      const isInside =
        rowIndex >= 0 && rowIndex < rows.length && holds(rows[rowIndex], a * (x + 0.5) + c * (y + 0.5) + e);
      if (isInside !== (runs.length % 2 === 1)) runs.push(x);
    }
    if (runs.length % 2 === 1) runs.push(width);
    return runs;
  });
}

function holds(row: number[], x: number): boolean {
  let passed = 0;
  while (passed < row.length && row[passed] <= x) passed++;
  return passed % 2 === 1;
}
