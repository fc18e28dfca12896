import { wholeOf, type Size } from '../../protocol/geometry';
import { maskOfBitmap } from '../../protocol/mask';
import type { Raster } from '../picture';
import { drawChords } from './chords';
import { grainAt } from './grain';
import { removeContext } from './index';
import { ALPHA, CHANNELS, PINNED, ROUGHNESS, type Level } from './level';
import type { PatchGrid } from './patch-grid';
import { readKnown, writeHole } from './pixels';
import { emptyPyramid, enlargeHole, flattenHole, shrinkAll } from './pyramid';
import { addDetail, stageOf } from './synthesis';

/** Rebuilds a hole that holds a painting enlarged `scale` times from full-size patches that look like it. */
export function retexture(
  image: Raster,
  hole: Uint8Array,
  scale: number,
  onProgress: (fraction: number) => void,
): void {
  const { data, width, height } = image;
  const mask = maskOfBitmap(hole, wholeOf(image));
  const margin = removeContext(mask);
  const levels = emptyPyramid({ width, height }, mask, margin, 1 + Math.ceil(Math.log2(scale)));
  readKnown(data, levels[0]);
  shrinkAll(levels);
  let patches: PatchGrid | undefined;
  for (let index = levels.length - 1; index >= 0; index--) {
    const [level, coarser] = [levels[index], levels.at(index + 1)];
    if (coarser) enlargeHole(coarser, level);
    else pinPainting(image, level, 2 ** index);
    patches = addDetail(level, new Float32Array(level.holeCount).fill(1), patches, stageOf(index, margin, onProgress));
  }
  writeHole(levels[0], data);
}

/** The roughness comes from around the hole, since the painting's own is too low. But what it shows as sky stays smooth. */
function pinPainting(image: Raster, level: Level, factor: number): void {
  const { pixels, states, cells, holeCount } = level;
  flattenHole(level);
  drawChords(level, false);
  readHole(image.data, image, level, factor);
  for (const at of cells.subarray(0, holeCount)) states[at] = PINNED;
  for (const at of cells.subarray(0, holeCount)) {
    const { xx, yy } = grainAt(level, at, 2);
    const slope = Math.sqrt((xx + yy) / 6);
    // The roughness that full-size steps of twice this slope would have.
    const most = 6 * Math.sqrt(2 * slope);
    pixels[at * CHANNELS + ROUGHNESS] = Math.min(pixels[at * CHANNELS + ROUGHNESS], most);
  }
}

/** Gives the hole of a level at 1/`factor` size the colours that `rgba` has there. Its roughness stays. */
function readHole(rgba: Uint8Array, { width, height }: Size, level: Level, factor: number): void {
  for (const at of level.cells.subarray(0, level.holeCount)) {
    const [left, top] = [(at % level.width) * factor, Math.floor(at / level.width) * factor];
    const [right, bottom] = [Math.min(width, left + factor), Math.min(height, top + factor)];
    for (let c = 0; c <= ALPHA; c++) {
      let sum = 0;
      for (let y = top; y < bottom; y++) {
        for (let i = 4 * (y * width + left); i < 4 * (y * width + right); i += 4) {
          sum += c === ALPHA ? rgba[i + c] : (rgba[i + c] * rgba[i + ALPHA]) / 255;
        }
      }
      level.pixels[at * CHANNELS + c] = sum / ((right - left) * (bottom - top));
    }
  }
}
