import type { Rect, Size } from '../../protocol/geometry';
import { sampleGrid } from '../sample';
import type { Raster } from '../picture';
import { colourEvidence } from './colour-model';
import { pixelCut } from './pixel-cut';

/** A rough outline, as a grid over `rect` of the picture: 1 is surely inside, -1 surely outside. */
export interface Outline extends Size {
  rect: Rect;
  values: Float32Array;
}

export const SURE = 0.99;

/** Labels, softened over their neighbours, so that there is a band of doubt around their edge. */
export function outlineOf(labels: Uint8Array, { width, height }: Size, rect: Rect): Outline {
  const values = new Float32Array(labels.length);
  for (let y = 0, at = 0; y < height; y++) {
    const [up, down] = [y > 0 ? -width : 0, y < height - 1 ? width : 0];
    for (let x = 0; x < width; x++, at++) {
      const around =
        labels[at + up] + labels[at + down] + labels[x > 0 ? at - 1 : at] + labels[x < width - 1 ? at + 1 : at];
      values[at] = (3 * labels[at] + around) / 3.5 - 1;
    }
  }
  return { rect, width, height, values };
}

/** For each cell, 1 or -1 if it and the three to its right and below are all surely inside or outside, or else 0. */
function sureSquares({ values, width, height }: Outline): Int8Array {
  const sure = new Int8Array(values.length);
  for (let y = 0, at = 0; y < height; y++) {
    const down = y < height - 1 ? width : 0;
    for (let x = 0; x < width; x++, at++) {
      const right = x < width - 1 ? at + 1 : at;
      if (Math.min(values[at], values[right], values[at + down], values[right + down]) >= SURE) sure[at] = 1;
      else if (Math.max(values[at], values[right], values[at + down], values[right + down]) <= -SURE) sure[at] = -1;
    }
  }
  return sure;
}

/**
 * Labels `image`, a finer rendering of `rect`, moving the outline onto its edges where the outline is in doubt.
 * `trust` is the weight of the outline against the colours.
 */
export function refine(image: Raster, rect: Rect, outline: Outline, trust: number): Uint8Array {
  const { data, width, height } = image;
  const [across, down] = [outline.width / outline.rect.width, outline.height / outline.rect.height];
  const [left, top] = [(rect.x - outline.rect.x) * across, (rect.y - outline.rect.y) * down];
  const [stepX, stepY] = [(rect.width / width) * across, (rect.height / height) * down];
  const valueAt = (x: number, y: number): number =>
    sampleGrid(outline.values, outline.width, outline.height, left + (x + 0.5) * stepX, top + (y + 0.5) * stepY);

  const labels = new Uint8Array(width * height);
  const open: number[] = [];
  // Most pixels lie between cells that agree, where there is nothing to interpolate.
  const cellOf = (place: number, count: number): number => Math.max(0, Math.min(count - 1, Math.floor(place - 0.5)));
  const columns = Int32Array.from({ length: width }, (_, x) => cellOf(left + (x + 0.5) * stepX, outline.width));
  const sure = sureSquares(outline);
  for (let y = 0, pixel = 0; y < height; y++) {
    const row = cellOf(top + (y + 0.5) * stepY, outline.height) * outline.width;
    for (let x = 0; x < width; x++, pixel++) {
      if (data[pixel * 4 + 3] === 0) continue;
      const value = sure[row + columns[x]] || valueAt(x, y);
      if (value > 0) labels[pixel] = 1;
      if (Math.abs(value) < SURE) open.push(pixel);
    }
  }
  const evidence = colourEvidence(data, labels, 4);
  const cut = pixelCut(image, labels, open, 6);
  cut((pixel) => evidence(pixel) + trust * valueAt(pixel % width, Math.floor(pixel / width)));
  return labels;
}
