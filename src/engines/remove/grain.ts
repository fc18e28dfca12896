import { ALPHA, CHANNELS, KNOWN, type Level } from './level';

/** How the picture changes around a pixel: the mean products of its slopes in x and y (a structure tensor). */
export interface Grain {
  xx: number;
  xy: number;
  yy: number;
}

/** The grain of the known and pinned pixels within `reach` of pixel `at`. */
export function grainAt({ width, height, pixels, states }: Level, at: number, reach: number): Grain {
  const x = at % width;
  const y = (at - x) / width;
  const left = Math.max(0, x - reach);
  const right = Math.min(width - 1, x + reach);
  const down = width * CHANNELS;
  let xx = 0;
  let xy = 0;
  let yy = 0;
  let count = 1e-6;
  for (let row = Math.max(0, y - reach); row < Math.min(height - 1, y + reach); row++) {
    for (let i = row * width + left; i < row * width + right; i++) {
      // Both KNOWN and PINNED have this bit.
      if (!(states[i] & states[i + 1] & states[i + width] & states[i + width + 1] & KNOWN)) continue;
      count += 4;
      for (let p = i * CHANNELS; p <= i * CHANNELS + ALPHA; p++) {
        const falling = pixels[p + down + CHANNELS] - pixels[p];
        const rising = pixels[p + CHANNELS] - pixels[p + down];
        const dx = falling + rising;
        const dy = falling - rising;
        xx += dx * dx;
        xy += dx * dy;
        yy += dy * dy;
      }
    }
  }
  return { xx: xx / count, xy: xy / count, yy: yy / count };
}

/** The squared change over one step in the direction of the unit vector (dx, dy). */
export function changeAlong({ xx, xy, yy }: Grain, dx: number, dy: number): number {
  return Math.max(0, xx * dx * dx + 2 * xy * dx * dy + yy * dy * dy);
}
