// GrabCut's loop (Rother, Kolmogorov and Blake): fit colour models, cut, and again. It runs on a small rendering.
import type { Point, Rect } from '../../protocol/geometry';
import type { Raster } from '../picture';
import { colourEvidence } from './colour-model';
import { partsOf, tidy } from './parts';
import { colourDistance, pixelCut } from './pixel-cut';

/** The subject is likelier near the middle of what was pointed at. */
const CENTRE_PULL = 1.3;
const SMOOTHNESSES = [24, 2];
const MOST_ROUNDS = 6;
/** The distance in RGB from which an edge counts as clear. */
const CLEAR_EDGE = 40;

/** Labels the subject in `box`, all around which is background. */
export function cutBox(image: Raster, box: Rect): Uint8Array {
  const { width, data } = image;
  const labels = new Uint8Array(width * image.height);
  const [open, leanings] = [[] as number[], new Float32Array(labels.length)];
  for (let y = box.y; y < box.y + box.height; y++) {
    for (let x = box.x; x < box.x + box.width; x++) {
      if (data[(y * width + x) * 4 + 3] === 0) continue;
      const offCentre = Math.hypot((2 * (x + 0.5 - box.x)) / box.width - 1, (2 * (y + 0.5 - box.y)) / box.height - 1);
      open.push(y * width + x);
      leanings[y * width + x] = CENTRE_PULL * (0.85 - offCentre);
      labels[y * width + x] = 1;
    }
  }
  // A box says that something is there. When smoothing swallows it, it is small or thin, and needs less.
  const start = labels.slice();
  for (const smoothness of SMOOTHNESSES) {
    labels.set(start);
    iterate(image, labels, open, smoothness, (pixel) => leanings[pixel]);
    if (open.filter((pixel) => labels[pixel]).length > 0.08 * open.length) break;
  }
  tidy(labels, image, 0.004);
  return labels;
}

export interface Candidate {
  labels: Uint8Array;
  /** Near 1 when the whole outline lies on strong edges. */
  score: number;
}

/** Labels the thing under `point`, supposing that it is about `reach` pixels from its middle to its edge. */
export function cutAround(image: Raster, point: Point, reach: number): Candidate {
  const { width, height, data } = image;
  const labels = new Uint8Array(width * height);
  const distances = new Float32Array(labels.length);
  const open: number[] = [];
  for (let pixel = 0; pixel < labels.length; pixel++) {
    const pixels = Math.hypot((pixel % width) + 0.5 - point.x, Math.floor(pixel / width) + 0.5 - point.y);
    distances[pixel] = pixels / reach;
    if (data[pixel * 4 + 3] === 0) continue;
    labels[pixel] = Number(distances[pixel] < 0.4);
    if (pixels > 2) open.push(pixel);
  }
  iterate(image, labels, open, 4, (pixel) => (CENTRE_PULL / 2) * (1 - distances[pixel]));
  const seed = Math.floor(point.y) * width + Math.floor(point.x);
  for (const part of partsOf(labels, image, 1)) if (!part.includes(seed)) for (const pixel of part) labels[pixel] = 0;
  tidy(labels, image, 0.02);
  const score = outlineStrength(image, labels);
  return { labels: score > 0 ? labels : labels.fill(0), score };
}

function iterate(
  image: Raster,
  labels: Uint8Array,
  open: number[],
  smoothness: number,
  leaningOf: (pixel: number) => number,
): void {
  const cut = pixelCut(image, labels, open, smoothness);
  for (let round = 0; round < MOST_ROUNDS && labels.includes(1); round++) {
    const [evidence, before] = [colourEvidence(image.data, labels, 8), labels.slice()];
    cut((pixel) => evidence(pixel) + leaningOf(pixel));
    if (open.filter((pixel) => labels[pixel] !== before[pixel]).length < open.length / 500) break;
  }
}

/** The share of the outline that is a clear edge. Where the subject runs out of the view, none is. */
function outlineStrength({ data, width, height }: Raster, labels: Uint8Array): number {
  let [strength, length, area] = [0, 0, 0];
  for (let pixel = 0; pixel < labels.length; pixel++) {
    if (!labels[pixel]) continue;
    area++;
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    if (x === 0 || y === 0 || x === width - 1 || y === height - 1) {
      length += 2;
      continue;
    }
    for (const other of [pixel - 1, pixel + 1, pixel - width, pixel + width]) {
      if (labels[other]) continue;
      // Measured a little past the outline too, since a soft edge is spread over several pixels.
      const beyond = Math.max(0, Math.min(labels.length - 1, 2 * other - pixel));
      const distance = Math.min(...[other, beyond].map((outer) => colourDistance(data, 2 * pixel - other, outer)));
      strength += 1 - Math.exp(-distance / CLEAR_EDGE ** 2);
      length++;
    }
  }
  // Hardly more than the seed, which is inside whatever the picture shows.
  return area < 40 ? 0 : strength / length;
}
