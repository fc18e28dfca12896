import { combineMasks, forEachRun, isEmptyMask } from '../../protocol/mask';
import { squaresWithin } from './hole-shape';
import { PATCH, type Level } from './level';

/** The overlapping patches that cover a level's hole, each with its best match so far. A patch is named by its top left pixel. */
export interface PatchGrid {
  level: Level;
  stride: number;
  columns: number;
  rows: number;
  /** For each place of the grid, one more than its patch's index, or 0. */
  indexes: Int32Array;
  /** Each patch's place in the grid, and its pixel. */
  places: Int32Array;
  targets: Int32Array;
  /** The known patch that each is copied from, how badly that fits, and the red, green and blue to add to it. */
  sources: Int32Array;
  costs: Float64Array;
  shifts: Float32Array;
  /** 1 for each patch that is wholly known. */
  isSource: Uint8Array;
  /** The same, as pairs of a first pixel and a length. */
  sourceRuns: number[];
}

/** Returns nothing if no patch is wholly known. */
export function layOutPatches(level: Level, stride: number): PatchGrid | undefined {
  const { width, height, region, hole } = level;
  const known = squaresWithin(combineMasks(region, hole, 'subtract'), PATCH);
  if (isEmptyMask(known)) return undefined;
  const isSource = new Uint8Array(width * height);
  const sourceRuns: number[] = [];
  forEachRun(known, (y, start, end) => {
    isSource.fill(1, y * width + start, y * width + end);
    sourceRuns.push(y * width + start, end - start);
  });

  // The last patch of each row and column moves back to fit the picture.
  const [columns, rows] = [width, height].map((side) => Math.ceil((side - PATCH) / stride) + 1);
  const firstOver = (at: number): number => Math.max(0, Math.ceil((at - PATCH + 1) / stride));
  const indexes = new Int32Array(columns * rows);
  const places: number[] = [];
  const targets: number[] = [];
  forEachRun(hole, (y, start, end) => {
    for (let row = firstOver(y); row < rows && row * stride <= y; row++) {
      for (let column = firstOver(start); column < columns && column * stride < end; column++) {
        if (indexes[row * columns + column] > 0) continue;
        indexes[row * columns + column] = places.push(row * columns + column);
        targets.push(Math.min(row * stride, height - PATCH) * width + Math.min(column * stride, width - PATCH));
      }
    }
  });
  const count = places.length;
  return {
    level,
    stride,
    columns,
    rows,
    indexes,
    places: Int32Array.from(places),
    targets: Int32Array.from(targets),
    sources: new Int32Array(count),
    costs: new Float64Array(count),
    shifts: new Float32Array(3 * count),
    isSource,
    sourceRuns,
  };
}

/** The source for the patch at `target` of the next finer level that moves pixels as `coarse` does there, or -1. */
export function inheritedSource(coarse: PatchGrid, target: number, fineWidth: number): number {
  const { stride, columns, rows, indexes, sources, targets, level } = coarse;
  const column = Math.min(columns - 1, Math.max(0, Math.round(((target % fineWidth) - PATCH / 2) / 2 / stride)));
  const row = Math.min(rows - 1, Math.max(0, Math.round((Math.floor(target / fineWidth) - PATCH / 2) / 2 / stride)));
  const index = indexes[row * columns + column] - 1;
  if (index < 0) return -1;
  const dx = (sources[index] % level.width) - (targets[index] % level.width);
  const dy = (sources[index] - targets[index] - dx) / level.width;
  return target + 2 * (dy * fineWidth + dx);
}
