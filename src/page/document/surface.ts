// The canvases that TabBrush draws on for itself, and the reasons why the browser may refuse one.
import { rejected } from '../../protocol/errors';
import type { Rect, Size } from '../../protocol/geometry';
import { checkSize } from '../../protocol/limits';
import { PIXELS_PER_TASK } from '../../protocol/page-link';
import { familyOf } from '../fabric/objects';
import type { Context } from '../fabric/types';
import { sleep } from '../wait';
import type { Scene } from './scene';

export const ONE_PIXEL = { width: 1, height: 1 };

export function createContext(size: Size): Context {
  checkSize(size);
  const canvas = Object.assign(document.createElement('canvas'), { width: size.width, height: size.height });
  return canvas.getContext('2d', { willReadFrequently: true }) as Context;
}

/** A large canvas takes long to get its memory, which this does in a task of its own. */
export async function allocateContext(size: Size): Promise<Context> {
  const context = createContext(size);
  if (size.width * size.height <= PIXELS_PER_TASK) return context;
  // The browser allocates nothing until something is both drawn and read.
  context.clearRect(0, 0, 1, 1);
  context.getImageData(0, 0, 1, 1);
  await sleep(1);
  return context;
}

/** Draws a part of a canvas that was used before, as if it were new. */
export function redraw(context: Context, { x, y, width, height }: Rect, draw: () => void): void {
  // Fabric's text leaves its direction there, and would not set the context's again.
  context.canvas.removeAttribute('dir');
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  context.clearRect(x, y, width, height);
  draw();
  context.restore();
}

/** The address of an image or pattern that the browser will not let the page read. */
function findForeignSource({ canvas, layers }: Scene): string | undefined {
  const objects = [...layers, ...(canvas.overlayImage ? [canvas.overlayImage] : [])].flatMap(familyOf);
  const paints = [canvas.backgroundColor, ...objects.flatMap(({ fill, stroke }) => [fill, stroke])];
  return [
    ...objects.map((object) => Reflect.get(object, '_originalElement')),
    ...paints.map((paint) => Object(paint).source),
  ]
    .filter((source) => source instanceof HTMLImageElement && source.crossOrigin === null)
    .map(({ src }) => new URL(src))
    .find(({ protocol, origin }) => protocol.startsWith('http') && origin !== location.origin)?.origin;
}

export function readContext(
  context: Context,
  scene: Scene,
  size: Size = context.canvas,
): Uint8ClampedArray<ArrayBuffer> {
  try {
    return context.getImageData(0, 0, size.width, size.height).data;
  } catch (error) {
    if ((error as Error).name !== 'SecurityError') throw error;
    const from = findForeignSource(scene) ?? 'another site';
    throw rejected(
      'canvas_tainted',
      `The canvas holds a cross-origin image or pattern from ${from}, loaded without CORS, so the browser lets ` +
        'nobody read it. Ask the user to remove that image, or to save it and load it from the file.',
    );
  }
}
