import { fail } from '../../protocol/errors';
import { maskArea, type Mask } from '../../protocol/mask';

/** The margin around a hole, in pixels, that the fill wants to see. */
export function removeContext(hole: Mask): number {
  return Math.round(Math.min(600, 64 + Math.sqrt(maskArea(hole))));
}

/** Fills the pixels of `rgba` where `hole` is not 0 from their surroundings, in place, ring by ring. */
export function removeFill(
  rgba: Uint8Array,
  hole: Uint8Array,
  width: number,
  height: number,
  onProgress?: (fraction: number) => void,
): void {
  if (!hole.includes(0)) {
    throw fail('invalid_arguments', 'The selection covers the whole picture, so nothing is left to fill it from.');
  }
  const around = (at: number): number[] => {
    const x = at % width;
    return [x > 0 ? at - 1 : -1, x < width - 1 ? at + 1 : -1, at - width, at + width].filter(
      (next) => next >= 0 && next < width * height,
    );
  };
  const open = hole.slice();
  let ring: number[] = [];
  for (let at = 0; at < open.length; at++) if (open[at] && around(at).some((next) => !open[next])) ring.push(at);
  while (ring.length > 0) {
    for (const at of ring) {
      const known = around(at).filter((next) => !open[next]);
      const alpha = known.reduce((sum, next) => sum + rgba[4 * next + 3], 0);
      for (let channel = 0; channel < 3; channel++) {
        const total = known.reduce((sum, next) => sum + rgba[4 * next + channel] * rgba[4 * next + 3], 0);
        rgba[4 * at + channel] = alpha > 0 ? Math.round(total / alpha) : 0;
      }
      rgba[4 * at + 3] = Math.round(alpha / known.length);
    }
    for (const at of ring) open[at] = 0;
    ring = [...new Set(ring.flatMap(around))].filter((at) => open[at]);
  }
  onProgress?.(1);
}
