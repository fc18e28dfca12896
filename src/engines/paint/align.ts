import type { Raster } from '../picture';
import { resize } from '../resize';

const CLEAR = { r: 0, g: 0, b: 0, alpha: 0 };

/**
 * A painter that answers in another shape has stretched, padded or cropped what it was sent.
 * Undoes whichever of them makes the unmasked pixels agree best.
 */
export async function alignTo(sent: Raster, hole: Uint8Array, result: Raster): Promise<Raster> {
  if (Math.abs((result.width * sent.height) / result.height - sent.width) < 1) return result;
  const fits = ['fill', 'cover', 'contain'] as const;
  const candidates = await Promise.all(fits.map((fit) => resize(result, sent, { fit, background: CLEAR })));
  const errors = candidates.map((candidate) => errorOutside(sent, candidate, hole));
  const best = errors.indexOf(Math.min(...errors));
  // With no clear winner, stretching at least covers the whole hole.
  return candidates[errors[best] < 0.8 * errors[0] ? best : 0];
}

function errorOutside(sent: Raster, candidate: Raster, hole: Uint8Array): number {
  let [sum, count] = [0, 0];
  for (let i = 0; i < hole.length; i += 3) {
    if (hole[i] || candidate.data[i * 4 + 3] < 255) continue;
    for (let at = i * 4; at < i * 4 + 3; at++) sum += Math.abs(sent.data[at] - candidate.data[at]);
    count++;
  }
  return count > 0 ? sum / count : Infinity;
}
