// Draws the document with the objects' own `render`. Fabric's canvas-level render is avoided, because it fires the
// events on which editors draw rulers and guides.
import { rejected } from '../../protocol/errors';
import { compose, mapRect, translation, wholeOf, type Matrix, type Rect, type Size } from '../../protocol/geometry';
import { LIMITS } from '../../protocol/limits';
import { isImage } from '../fabric/images';
import { childrenOf, familyOf, lineageOf, typeOf } from '../fabric/objects';
import type { Context, FabricCanvas, FabricObject } from '../fabric/types';
import { withOverrides, type Overrides } from '../overrides';
import type { Scene } from './scene';

/** Which part of the document to draw. By default, all of it. */
export interface Part {
  /** This top-level object or background image, and all beneath it. */
  upTo?: FabricObject;
  /** This object alone, as its groups show it. */
  only?: FabricObject;
}

const NO_CACHE = {
  _cacheCanvas: undefined,
  _cacheContext: undefined,
  cacheWidth: 0,
  cacheHeight: 0,
  cacheTranslationX: 0,
  cacheTranslationY: 0,
  zoomX: undefined,
  zoomY: undefined,
  ownCaching: undefined,
  dirty: true,
};

function isWithinLimits({ width, height }: Size): boolean {
  return width * height <= LIMITS.canvasPixels && Math.max(width, height) <= LIMITS.canvasSide;
}

export function checkSize(size: Size): void {
  if (isWithinLimits(size)) return;
  const limit = `${LIMITS.canvasPixels / 1e6} megapixels and ${LIMITS.canvasSide} pixels a side`;
  throw rejected('canvas_too_large', `The picture is ${size.width}×${size.height}. The limit is ${limit}.`);
}

export function createContext(size: Size): Context {
  checkSize(size);
  const canvas = Object.assign(document.createElement('canvas'), { width: size.width, height: size.height });
  return canvas.getContext('2d', { willReadFrequently: true }) as Context;
}

const blends = ({ globalCompositeOperation: mode }: FabricObject): boolean => !!mode && mode !== 'source-over';

/** Whether it looks different unless it is first drawn on a canvas of its own. */
export function needsOwnCanvas(object: FabricObject): boolean {
  return object.opacity < 1 || !!object.shadow || !!object.clipPath || familyOf(object).some(blends);
}

/**
 * Chrome shades a JPEG a little differently from a PNG of the same pixels, unless a filter is set. An edit swaps one
 * for the other, and must not change the shadow.
 */
function evenShadow(overrides: Overrides, image: FabricObject): void {
  const { render } = image;
  overrides.set(image, {
    render(context: Context): void {
      context.save();
      context.filter = 'opacity(1)';
      render.call(image, context);
      context.restore();
    },
  });
}

/** Sets the editor's caches aside. They are made for the screen, and Fabric blurs any that passes two megapixels. */
function uncache(overrides: Overrides, object: FabricObject): void {
  overrides.set(object, NO_CACHE);
  const limit = object._limitCacheSize;
  if (needsOwnCanvas(object)) {
    overrides.set(object, {
      _limitCacheSize: (size: Size) => (isWithinLimits(size) ? size : limit?.call(object, size)),
    });
  } else overrides.set(object, { objectCaching: false });
  if (object.shadow && isImage(object)) evenShadow(overrides, object);
  if (object.clipPath) uncacheClip(overrides, object.clipPath);
  for (const child of childrenOf(object)) uncache(overrides, child);
}

function uncacheClip(overrides: Overrides, clip: FabricObject): void {
  uncache(overrides, clip);
  const limit = clip._limitCacheSize;
  overrides.set(clip, { _limitCacheSize: (size: Size) => (isWithinLimits(size) ? size : limit?.call(clip, size)) });
}

/** Fills the artboard with the canvas's background or overlay: a colour, a gradient or a pattern. */
function fillPaint(context: Context, canvas: FabricCanvas, paint: unknown, rect: Rect): void {
  if (!paint) return;
  const filler = paint as {
    toLive?(context: Context, canvas: FabricCanvas): CanvasPattern;
    offsetX?: number;
    offsetY?: number;
    gradientTransform?: Matrix;
    patternTransform?: Matrix;
  };
  context.save();
  context.beginPath();
  context.rect(rect.x, rect.y, rect.width, rect.height);
  context.fillStyle = filler.toLive?.(context, canvas) ?? (paint as string);
  context.translate(filler.offsetX ?? 0, filler.offsetY ?? 0);
  const matrix = filler.gradientTransform ?? filler.patternTransform;
  if (matrix) context.transform(...matrix);
  context.fill();
  context.restore();
}

/** Draws objects with `toOutput` in place of the viewport. */
export function drawObjects(context: Context, canvas: FabricCanvas, objects: FabricObject[], toOutput: Matrix): void {
  withOverrides((overrides) => {
    overrides.set(canvas, { viewportTransform: toOutput, enableRetinaScaling: false, skipOffscreen: false });
    if (canvas._activeObject) overrides.set(canvas._activeObject, { selectionBackgroundColor: '' });
    context.setTransform(...toOutput);
    for (const object of objects) {
      uncache(overrides, object);
      object.render(context);
    }
  });
}

/** An upright rectangle needs no clipping, since it is the artboard. */
function clipToPath(context: Context, canvas: FabricCanvas, toOutput: Matrix): void {
  const path = canvas.clipPath;
  if (!path || (typeOf(path) === 'rect' && path.angle % 90 === 0 && !Reflect.get(path, 'rx'))) return;
  withOverrides((overrides) => {
    overrides.set(canvas, { viewportTransform: toOutput, enableRetinaScaling: false });
    uncacheClip(overrides, path);
    overrides.set(path, { canvas, _transformDone: true });
    path.shouldCache?.();
    path.renderCache?.({ forClipping: true });
    context.resetTransform();
    canvas.drawClipPathOnCanvas?.(context, path);
  });
}

/** Draws the artboard, mapped by `fromArtboard`, on a clear context. */
export function drawScene(context: Context, scene: Scene, fromArtboard: Matrix, { upTo, only }: Part = {}): void {
  const { canvas, artboard, layers } = scene;
  const toOutput = compose(fromArtboard, artboard.fromScene);
  const paint = (color: unknown): void => {
    context.setTransform(...toOutput);
    fillPaint(context, canvas, color, mapRect(scene.toScene, wholeOf(artboard)));
  };
  context.imageSmoothingEnabled = canvas.imageSmoothingEnabled ?? true;
  withOverrides((overrides) => {
    if (only) {
      const lineage = lineageOf(only);
      lineage.slice(1).forEach((group, index) => overrides.set(group, { _objects: [lineage[index]] }));
      return drawObjects(context, canvas, lineage.slice(-1), toOutput);
    }
    // Around a workspace, the background colour and the workspace's own outline are the editor's, not the picture's.
    if (artboard.workspace) overrides.set(artboard.workspace, { strokeWidth: 0, shadow: null });
    else paint(canvas.backgroundColor);
    drawObjects(context, canvas, upTo ? layers.slice(0, layers.indexOf(upTo) + 1) : layers, toOutput);
    clipToPath(context, canvas, toOutput);
    if (upTo) return;
    paint(canvas.overlayColor);
    if (canvas.overlayImage) drawObjects(context, canvas, [canvas.overlayImage], toOutput);
  });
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

/** The RGBA bytes of a rectangle of the artboard. */
export function readScene(scene: Scene, rect: Rect, part?: Part): Uint8ClampedArray<ArrayBuffer> {
  const context = createContext(rect);
  drawScene(context, scene, translation(-rect.x, -rect.y), part);
  return readContext(context, scene);
}
