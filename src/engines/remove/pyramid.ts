import { wholeOf, type Size } from '../../protocol/geometry';
import { combineMasks, forEachRun, growMask, isEmptyMask, maskArea, maskOfRect, type Mask } from '../../protocol/mask';
import { enlargeMask, halveMask, squaresWithin } from './hole-shape';
import { CHANNELS, emptyLevel, forEachKnownRun, HOLE, PATCH, PINNED, type Level } from './level';

/** The pyramid ends at the first level whose hole holds no square of this side. */
const BRIDGE = 14;
/** A level with fewer whole patches than this has too little to copy from. */
const FEWEST_SOURCES = 64;

/** Levels at full size, at half size and so on, until patches from both sides can bridge the hole. */
export function emptyPyramid(fullSize: Size, fullHole: Mask, margin: number, mostLevels = Infinity): Level[] {
  const scales = [{ size: fullSize, hole: fullHole }];
  for (let { size, hole } = scales[0]; scales.length < mostLevels && !isEmptyMask(squaresWithin(hole, BRIDGE));) {
    size = { width: Math.ceil(size.width / 2), height: Math.ceil(size.height / 2) };
    hole = halveMask(hole);
    const known = combineMasks(maskOfRect(wholeOf(size)), hole, 'subtract');
    if (maskArea(squaresWithin(known, PATCH)) < FEWEST_SOURCES) break;
    scales.push({ size, hole });
  }
  // Every level reads the same part of the picture, so that a match found at one is there at the next.
  const top = scales.length - 1;
  const region = growMask(scales[top].hole, Math.max(2 * PATCH, Math.ceil(margin / 2 ** top)), scales[top].size);
  return scales.map(({ size, hole }, index) => emptyLevel(size, hole, enlargeMask(region, 2 ** (top - index))));
}

/** Makes the known pixels of each level from those of the first. */
export function shrinkAll(levels: Level[]): void {
  levels.slice(1).forEach((coarse, index) => {
    forEachKnownRun(coarse, (y, start, end) => shrinkRun(levels[index], coarse, y, start, end));
    for (let cell = 0; cell < coarse.holeCount; cell++) pinIfPartlyKnown(levels[index], coarse, coarse.cells[cell]);
  });
}

/** The hole grows with each halving. This keeps what it swallows, or things that only stand near would bleed in. */
function pinIfPartlyKnown({ width, height, pixels, states }: Level, coarse: Level, at: number): void {
  const left = 2 * (at % coarse.width);
  const top = 2 * Math.floor(at / coarse.width);
  let count = 0;
  for (let y = top; y < Math.min(height, top + 2); y++) {
    for (let from = y * width + left; from < y * width + Math.min(width, left + 2); from++) {
      if (states[from] === HOLE) continue;
      count++;
      for (let c = 0, to = at * CHANNELS; c < CHANNELS; c++, to++) {
        coarse.pixels[to] += (pixels[from * CHANNELS + c] - coarse.pixels[to]) / count;
      }
    }
  }
  if (count > 0) coarse.states[at] = PINNED;
}

function shrinkRun({ width, height, pixels }: Level, coarse: Level, y: number, start: number, end: number): void {
  const out = coarse.pixels;
  const below = 2 * y + 1 < height ? width * CHANNELS : 0;
  for (let x = start; x < end; x++) {
    const right = 2 * x + 1 < width ? CHANNELS : 0;
    const to = (y * coarse.width + x) * CHANNELS;
    for (let c = 0, at = 2 * (y * width + x) * CHANNELS; c < CHANNELS; c++, at++) {
      out[to + c] = (pixels[at] + pixels[at + right] + pixels[at + below] + pixels[at + below + right]) / 4;
    }
  }
}

/** Fills the hole of `fine` with that of `coarse`, enlarged. */
export function enlargeHole(coarse: Level, fine: Level): void {
  forEachRun(fine.hole, (y, start, end) => enlargeRun(coarse, fine, y, start, end));
}

function enlargeRun({ width, height, pixels }: Level, fine: Level, y: number, start: number, end: number): void {
  const out = fine.pixels;
  const dy = towardsNeighbour(y, height) * width * CHANNELS;
  for (let x = start; x < end; x++) {
    if (fine.states[y * fine.width + x] === PINNED) continue;
    const dx = towardsNeighbour(x, width) * CHANNELS;
    const to = (y * fine.width + x) * CHANNELS;
    for (let c = 0, at = ((y >> 1) * width + (x >> 1)) * CHANNELS; c < CHANNELS; c++, at++) {
      out[to + c] = (9 * pixels[at] + 3 * (pixels[at + dx] + pixels[at + dy]) + pixels[at + dx + dy]) / 16;
    }
  }
}

/** The step from a fine pixel's own coarse pixel to the next nearest, or 0 at the border. */
function towardsNeighbour(fine: number, coarseLength: number): number {
  return (Math.max(0, Math.min(coarseLength - 1, (fine >> 1) + 2 * (fine & 1) - 1)) - (fine >> 1)) | 0;
}

/** Fills the hole with the mean of the pixels that touch it. */
export function flattenHole({ pixels, states, cells, holeCount }: Level): void {
  const ring = cells.subarray(holeCount);
  for (let c = 0; c < CHANNELS; c++) {
    const mean = ring.reduce((sum, at) => sum + pixels[at * CHANNELS + c], 0) / ring.length;
    for (let cell = 0; cell < holeCount; cell++)
      if (states[cells[cell]] === HOLE) pixels[cells[cell] * CHANNELS + c] = mean;
  }
}
