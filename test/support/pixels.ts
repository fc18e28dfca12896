import { fileURLToPath } from 'node:url';
import sharp from 'sharp';

const SAMPLE = fileURLToPath(new URL('../../assets/demo/dandelions.jpg', import.meta.url));
let made = 0;

export async function readPixels(file) {
  const { data, info } = await sharp(file).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

/** The sample photograph as a PNG. Each differs a little, so each starts a project of its own. */
export function photo(width = 800, height = 600) {
  return sharp(SAMPLE).resize(width, height).modulate({ hue: ++made }).png({ compressionLevel: 1 }).toBuffer();
}

export function pixelAt({ data, width }, x, y) {
  return [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
}

/** How many pixels differ between two pictures of one size, and the rectangle around them. */
export function difference(a, b) {
  if (a.width !== b.width || a.height !== b.height)
    throw new Error(`${a.width}×${a.height} is not ${b.width}×${b.height}`);
  let [count, left, top, right, bottom] = [0, Infinity, Infinity, 0, 0];
  for (let i = 0; i < a.width * a.height; i++) {
    if (a.data.readInt32LE(i * 4) === b.data.readInt32LE(i * 4)) continue;
    const [x, y] = [i % a.width, Math.floor(i / a.width)];
    [count, left, top] = [count + 1, Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + 1), y + 1];
  }
  return { count, bounds: count ? { x: left, y: top, width: right - left, height: bottom - top } : null };
}
