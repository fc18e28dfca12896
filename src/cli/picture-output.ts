import { accessSync, constants, statSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import type { Sharp } from 'sharp';
import writeFile from 'write-file-atomic';
import type { Raster } from '../engines/picture';
import { sharpOf } from '../engines/resize';
import { fail } from '../protocol/errors';

const jpeg = (image: Sharp): Sharp => image.jpeg({ quality: 95, chromaSubsampling: '4:4:4' });

const ENCODERS = new Map<string, (image: Sharp) => Sharp>([
  ['.png', (image) => image.png({ compressionLevel: 1, adaptiveFiltering: true })],
  ['.webp', (image) => image.webp({ lossless: true, exact: true, effort: 1 })],
  ['.avif', (image) => image.avif({ quality: 90, effort: 2 })],
  ['.jpg', jpeg],
  ['.jpeg', jpeg],
]);

function encoderFor(path: string): (image: Sharp) => Sharp {
  const encoder = ENCODERS.get(extname(path).toLowerCase());
  if (!encoder) throw fail('invalid_arguments', `The output's name must end in ${[...ENCODERS.keys()].join(', ')}.`);
  return encoder;
}

/** Refuses an output that cannot be written, that would lose transparency, or that is one of the `inputs`. */
export function checkOutput(path: string, inputs: string[], image: Raster): void {
  if (encoderFor(path) === jpeg && !isOpaque(image)) {
    throw fail('invalid_arguments', 'The picture has transparent areas, which JPEG would lose. Write a .png instead.');
  }
  try {
    accessSync(`${dirname(path)}/`, constants.W_OK);
  } catch {
    throw fail('invalid_arguments', `Cannot write ${path}: its folder is missing or read-only.`);
  }
  // By identity, since links and letter case give one file many names.
  const existing = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (existing?.isDirectory()) throw fail('invalid_arguments', `Cannot write ${path}: it is a folder.`);
  for (const input of inputs) {
    const { dev, ino } = statSync(input, { bigint: true });
    if (existing?.dev !== dev || existing.ino !== ino) continue;
    throw fail('invalid_arguments', `The output would replace ${input}. Choose another name, or add --overwrite.`);
  }
}

export async function writePicture(path: string, raster: Raster): Promise<void> {
  const image = sharpOf(raster);
  const bytes = await encoderFor(path)(isOpaque(raster) ? image.removeAlpha() : image).toBuffer();
  // A full disk must not leave half a picture in place of the one that was there.
  await writeFile(path, bytes);
}

function isOpaque({ data }: Raster): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 255) return false;
  return true;
}
