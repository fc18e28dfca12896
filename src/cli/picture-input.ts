import { decodePicture } from '../engines/sharp';
import type { Raster } from '../engines/picture';
import { fail, failureOf } from '../protocol/errors';
import { wholeOf, type Size } from '../protocol/geometry';
import { LIMITS } from '../protocol/limits';
import { isEmptyMask, maskOfBitmap, type Mask } from '../protocol/mask';

export async function readPicture(path: string): Promise<Raster> {
  try {
    return await decodePicture(path, LIMITS.canvasPixels);
  } catch (error) {
    throw fail('invalid_arguments', `Cannot read ${path} as a picture: ${failureOf(error).message.split('\n')[0]}`);
  }
}

/** White is the area to edit. What is transparent shows no white, whatever colour it hides. */
export function readMask({ data, width, height }: Raster, picture: Size): Mask {
  if (width !== picture.width || height !== picture.height) {
    const sizes = `The mask is ${width}×${height}, but the picture is ${picture.width}×${picture.height}`;
    const turned = width === picture.height && height === picture.width ? ' when upright' : '';
    throw fail('invalid_arguments', `${sizes}${turned}. They must be the same size.`);
  }
  // A mask may be painted with a see-through brush, so opacity counts against the most that there is.
  let opaque = 0;
  for (let at = 3; at < data.length && opaque < 255; at += 4) opaque = Math.max(opaque, data[at]);
  const white = new Uint8Array(width * height);
  for (let i = 0, at = 0; i < white.length; i++, at += 4) {
    if ((data[at] + data[at + 1] + data[at + 2]) * data[at + 3] > (3 * 255 * opaque) / 2) white[i] = 1;
  }
  const mask = maskOfBitmap(white, wholeOf(picture));
  if (isEmptyMask(mask)) {
    throw fail('invalid_arguments', 'The mask is empty: it has no visible white. Paint the area to edit in white.');
  }
  return mask;
}
