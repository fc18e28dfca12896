// How TabBrush's own renders shrink images, where the browser's way would be uneven or slow.
import type { Matrix } from '../../protocol/geometry';
import { isWithinLimits } from '../../protocol/limits';
import { sizeOf } from '../fabric/images';
import type { Context, FabricImage, Source } from '../fabric/types';
import { withOverrides, type Overrides } from '../overrides';
import { paintsOn } from '../own-canvases';
import { smallCopy } from './small-copy';
import { createContext } from './surface';

const shrunken = new WeakMap<Source, { mip: number; canvas: Source }>();

/** How many pixels of an `<img>` are averaged into one before it is sampled. A canvas is sampled as it is. */
export function mipFactor([a, b, c, d]: Matrix): number {
  const scale = Math.max(Math.hypot(a, b), Math.hypot(c, d));
  return 2 ** Math.max(0, Math.floor(Math.log2(1 / scale) + 0.01));
}

/** The browser would decode a JPEG straight to the smaller size. This halves the full picture, step by step. */
function halved(image: Source, mip: number): Source {
  const known = shrunken.get(image);
  if (known?.mip === mip) return known.canvas;
  let canvas = image;
  for (let factor = 1; factor <= mip; factor *= 2) {
    const { width, height } = sizeOf(image);
    const context = createContext({ width: Math.ceil(width / factor), height: Math.ceil(height / factor) });
    context.drawImage(canvas, 0, 0, context.canvas.width, context.canvas.height);
    canvas = context.canvas;
  }
  shrunken.set(image, { mip, canvas });
  return canvas;
}

type Shrink = (source: Source, mip: number) => Source;

function drawShrunken(context: Context, shrink: Shrink | undefined, source: Source, numbers: number[]): void {
  const draw = (...args: unknown[]): void => Reflect.apply(CanvasRenderingContext2D.prototype.drawImage, context, args);
  const size = sizeOf(source);
  if (!shrink || !size.width || !isWithinLimits(size) || numbers.length < 4) return draw(source, ...numbers);
  const [x, y, width, height, ...to] = numbers.length === 8 ? numbers : [0, 0, size.width, size.height, ...numbers];
  const { a, b, c, d } = context.getTransform().scale(to[2] / width, to[3] / height);
  const mip = mipFactor([a, b, c, d, 0, 0]);
  if (!(mip > 1 && mip <= Math.min(size.width, size.height))) return draw(source, ...numbers);
  const small = shrink(source, mip);
  const [across, down] = [small.width / size.width, small.height / size.height];
  const { imageSmoothingQuality } = context;
  context.imageSmoothingQuality = 'low';
  draw(small, x * across, y * down, width * across, height * down, ...to);
  context.imageSmoothingQuality = imageSmoothingQuality;
}

function shrinkWith(overrides: Overrides, image: FabricImage, choose: (source: Source) => Shrink | undefined): void {
  const { _render } = image;
  overrides.set(image, {
    _render: (context: Context, ...rest: unknown[]) =>
      withOverrides((own) => {
        // Without a filter, an image that is known to be opaque gets its shadow by a shortcut.
        if (image.shadow) context.filter = 'opacity(1)';
        own.set(context, {
          drawImage: (source: Source, ...numbers: number[]) => drawShrunken(context, choose(source), source, numbers),
        });
        _render.call(image, context, ...rest);
        if (image.shadow) context.filter = 'none';
      }),
  });
}

/**
 * Chrome draws the same pixels a little differently from a JPEG than from a PNG. An edit swaps one for the other, and
 * must change nothing outside its mask, so this takes the two ways out that depend on the format.
 */
export function drawEvenly(overrides: Overrides, image: FabricImage): void {
  shrinkWith(overrides, image, (source) => (source instanceof HTMLImageElement ? halved : undefined));
}

/** For a render that is only looked at. */
export function drawQuickly(overrides: Overrides, image: FabricImage): void {
  if (!paintsOn(image._element, 'preview')) return;
  shrinkWith(overrides, image, (source) => (source === image._element ? smallCopy : undefined));
}
