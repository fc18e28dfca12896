import type { Size } from '../../protocol/geometry';
import { nearestSize } from '../paint/painter';

/** Between the sizes that Stable Diffusion 1.5 and XL were trained at, in steps that every model's latents divide. */
const SIZES = { leastPixels: 768 * 768, mostPixels: 1024 * 1024, mostRatio: 2, step: 64 };

/** What the servers that users run themselves have in common. */
export const selfHosted = {
  bills: false,
  nativeSide: 1024,
  fit: (crop: Size): Size => nearestSize(crop, SIZES),
  authorize: basicOrBearer,
};

/** For a server of the user's own, perhaps behind a proxy: "user:password", or a token. */
function basicOrBearer(key: string): Record<string, string> {
  return { authorization: key.includes(':') ? `Basic ${Buffer.from(key).toString('base64')}` : `Bearer ${key}` };
}
