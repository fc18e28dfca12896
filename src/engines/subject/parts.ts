import type { Size } from '../../protocol/geometry';

/** The connected parts of the pixels that have `label`, the largest first. */
export function partsOf(labels: Uint8Array, { width }: Size, label: number): number[][] {
  const seen = new Uint8Array(labels.length);
  const parts: number[][] = [];
  for (let start = 0; start < labels.length; start++) {
    if (seen[start] || labels[start] !== label) continue;
    const part: number[] = [];
    const visit = (pixel: number): void => {
      if (seen[pixel] || labels[pixel] !== label) return;
      seen[pixel] = 1;
      part.push(pixel);
    };
    visit(start);
    for (const pixel of part) {
      if (pixel % width > 0) visit(pixel - 1);
      if (pixel % width < width - 1) visit(pixel + 1);
      if (pixel >= width) visit(pixel - width);
      if (pixel + width < labels.length) visit(pixel + width);
    }
    parts.push(part);
  }
  return parts.sort((a, b) => b.length - a.length);
}

/** Drops specks and closes pinholes: the parts of either side under `share` of the largest part inside. */
export function tidy(labels: Uint8Array, size: Size, share: number): void {
  const inside = partsOf(labels, size, 1);
  const least = (inside[0]?.length ?? 0) * share;
  for (const part of inside) if (part.length < least) for (const pixel of part) labels[pixel] = 0;
  for (const part of partsOf(labels, size, 0)) if (part.length < least) for (const pixel of part) labels[pixel] = 1;
}
