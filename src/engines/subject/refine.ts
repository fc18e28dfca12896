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
  for (let y = 0, pixel = 0; y < height; y++) {
    for (let x = 0; x < width; x++, pixel++) {
      if (data[pixel * 4 + 3] === 0) continue;
      const value = valueAt(x, y);
      if (value > 0) labels[pixel] = 1;
      if (Math.abs(value) < 0.99) open.push(pixel);
    }
  }
  const evidence = colourEvidence(data, labels, 4);
  const cut = pixelCut(image, labels, open, 6);
  cut((pixel) => evidence(pixel) + trust * valueAt(pixel % width, Math.floor(pixel / width)));
  return labels;
}
