import { fail } from '../../protocol/errors';
import { LIMITS } from '../../protocol/limits';
import { isEmptyMask, maskArea, maskOfBitmap, type Mask } from '../../protocol/mask';
import { thicknessOf } from './hole-shape';
import { readKnown, writeHole } from './pixels';
import { emptyPyramid, shrinkAll } from './pyramid';
import { repeatPattern } from './repeat';
import { synthesise } from './synthesis';

/** The margin around a hole, in pixels, that the fill wants to see. */
export function removeContext(hole: Mask): number {
  return Math.round(40 + 1.5 * thicknessOf(hole));
}

/** Fills straight RGBA in place where `hole` is not 0, from the pixels around. It never reads the hole's colours. */
export function removeFill(
  rgba: Uint8Array,
  hole: Uint8Array,
  width: number,
  height: number,
  onProgress: (fraction: number) => void = () => {},
): void {
  const mask = maskOfBitmap(hole, { x: 0, y: 0, width, height });
  if (isEmptyMask(mask)) return;
  if (maskArea(mask) === width * height) {
    throw fail('invalid_arguments', 'The selection covers the whole picture, so nothing is left to fill it from.');
  }
  if (maskArea(mask) > LIMITS.removedPixels) {
    throw fail(
      'invalid_arguments',
      `remove fills at most ${LIMITS.removedPixels / 1e6} million pixels at once. Select less.`,
    );
  }
  const margin = removeContext(mask);
  const levels = emptyPyramid({ width, height }, mask, margin);
  readKnown(rgba, levels[0]);
  if (!repeatPattern(levels[0], margin)) {
    shrinkAll(levels);
    synthesise(levels, margin, onProgress);
  }
  writeHole(levels[0], rgba);
  onProgress(1);
}
