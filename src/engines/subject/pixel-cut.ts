import type { Raster } from '../picture';
import { ARCS, minCut } from './min-cut';

/** Opposite steps are side by side, as `minCut` wants its arcs. */
const STEP_X = [1, -1, 0, 0, 1, -1, 1, -1];
const STEP_Y = [0, 0, 1, -1, 1, -1, -1, 1];

export function colourDistance(data: Uint8Array, i: number, j: number): number {
  const [a, b] = [i * 4, j * 4];
  return (data[a] - data[b]) ** 2 + (data[a + 1] - data[b + 1]) ** 2 + (data[a + 2] - data[b + 2]) ** 2;
}

/** Relabels the `open` pixels, given how much each is drawn to the inside. */
export type PixelCut = (pullOf: (pixel: number) => number) => void;

/**
 * Prepares graph cuts that change `labels` (1 inside, 0 outside) at the `open` pixels. Parting two neighbours costs up
 * to `smoothness`, and the less the more their colours differ, so the outline settles on edges.
 */
export function pixelCut(
  { data, width, height }: Raster,
  labels: Uint8Array,
  open: number[],
  smoothness: number,
): PixelCut {
  const nodeOf = new Int32Array(labels.length).fill(-1);
  let contrast = 0;
  open.forEach((pixel, node) => {
    nodeOf[pixel] = node;
    contrast += colourDistance(data, pixel, Math.max(0, pixel - 1));
    contrast += colourDistance(data, pixel, pixel < width ? pixel : pixel - width);
  });
  const falloff = 1 / Math.max(8, contrast / open.length);

  const neighbours = new Int32Array(open.length * ARCS).fill(-1);
  const links = new Float32Array(neighbours.length);
  /** The pull of the neighbours whose label is settled. */
  const settled = new Float32Array(open.length);
  open.forEach((pixel, node) => {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    for (let arc = 0; arc < ARCS; arc++) {
      const [toX, toY] = [x + STEP_X[arc], y + STEP_Y[arc]];
      if (toX < 0 || toY < 0 || toX >= width || toY >= height) continue;
      const other = toY * width + toX;
      const link = smoothness * (arc < 4 ? 1 : Math.SQRT1_2) * Math.exp(-falloff * colourDistance(data, pixel, other));
      neighbours[node * ARCS + arc] = nodeOf[other];
      links[node * ARCS + arc] = link;
      if (nodeOf[other] < 0) settled[node] += labels[other] ? link : -link;
    }
  });
  return (pullOf) => {
    const inside = minCut({ neighbours, links, pulls: settled.map((pull, node) => pull + pullOf(open[node])) });
    open.forEach((pixel, node) => (labels[pixel] = inside[node]));
  };
}
