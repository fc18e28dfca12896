import { wholeOf, type Size } from '../../protocol/geometry';
import { clipMask, combineMasks, forEachRun, growMask, maskArea, type Mask } from '../../protocol/mask';

/** Red, green and blue (each times alpha), alpha, and how rough the full-size picture is there. */
export const CHANNELS = 5;
export const ALPHA = 3;
export const ROUGHNESS = 4;

/** The side of the squares that are compared and copied. */
export const PATCH = 7;

/** What a pixel is. One that is too far from the hole to be read stays 0. */
export const HOLE = 1;
export const KNOWN = 2;
/** In the hole, but settled already, as by a line that crosses it. */
export const PINNED = 3;

/**
 * The picture at one scale. Its arrays span the whole picture, but only `region` is ever touched, and the system
 * gives no memory to untouched pages. That is why a wire across a large picture costs little.
 */
export interface Level extends Size {
  hole: Mask;
  /** The hole and its surroundings. */
  region: Mask;
  pixels: Float32Array;
  states: Uint8Array;
  /** The pixel numbers of the hole, and then those of the known pixels that touch it. */
  cells: Int32Array;
  /** How many of `cells` are in the hole. */
  holeCount: number;
  /** For each pixel, one more than its place in `cells`, or 0. */
  slots: Int32Array;
}

/** A level whose pixels are yet to be written. */
export function emptyLevel(size: Size, hole: Mask, surroundings: Mask): Level {
  const { width, height } = size;
  const region = clipMask(surroundings, wholeOf(size));
  const states = new Uint8Array(width * height);
  forEachRun(region, (y, start, end) => states.fill(KNOWN, y * width + start, y * width + end));
  forEachRun(hole, (y, start, end) => states.fill(HOLE, y * width + start, y * width + end));

  const ring = combineMasks(growMask(hole, 1, size), hole, 'subtract');
  const holeCount = maskArea(hole);
  const cells = new Int32Array(holeCount + maskArea(ring));
  const slots = new Int32Array(width * height);
  let count = 0;
  const enlist = (y: number, start: number, end: number): void => {
    for (let at = y * width + start; at < y * width + end; at++) {
      cells[count++] = at;
      slots[at] = count;
    }
  };
  forEachRun(hole, enlist);
  forEachRun(ring, enlist);
  const pixels = new Float32Array(width * height * CHANNELS);
  return { width, height, hole, region, pixels, states, cells, holeCount, slots };
}

export function forEachKnownRun({ region, hole }: Level, visit: (y: number, start: number, end: number) => void): void {
  forEachRun(combineMasks(region, hole, 'subtract'), visit);
}

/** The squared difference in colour and alpha between two pixels. */
export function difference(pixels: Float32Array, first: number, second: number): number {
  const a = first * CHANNELS;
  const b = second * CHANNELS;
  return (
    (pixels[a] - pixels[b]) ** 2 +
    (pixels[a + 1] - pixels[b + 1]) ** 2 +
    (pixels[a + 2] - pixels[b + 2]) ** 2 +
    (pixels[a + ALPHA] - pixels[b + ALPHA]) ** 2
  );
}

/**
 * The share to make of a change in colour, so that it stays under about `most`. Light may shift a little, but a large
 * shift would be fog. Flat graphics, whose roughness is 0, keep their exact colours.
 */
export function allowedShare(squaredChange: number, most: number, roughness: number): number {
  const limit = 0.01 + (most * roughness) / (roughness + 0.5);
  return limit / Math.sqrt(limit * limit + squaredChange / 3);
}
