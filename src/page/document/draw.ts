// Draws the document with the objects' own `render`. Fabric's canvas-level render is avoided, because it fires the
// events on which editors draw rulers and guides.
import { compose, intersect, isEmpty, mapRect, pad, translation, wholeOf } from '../../protocol/geometry';
import type { Matrix, Rect, Size } from '../../protocol/geometry';
import { isWithinLimits } from '../../protocol/limits';
import { isImage } from '../fabric/images';
import { boundsIn, childrenOf, familyOf, lineageOf, typeOf } from '../fabric/objects';
import type { Context, FabricCanvas, FabricObject } from '../fabric/types';
import { withOverrides, type Overrides } from '../overrides';
import type { Scene } from './scene';
import { drawEvenly, drawQuickly } from './shrink';
import { createContext, ONE_PIXEL, readContext } from './surface';

/** Which part of the document to draw. By default, all of it. */
export interface Part {
  /** This top-level object or background image, and all beneath it. */
  upTo?: FabricObject;
  /** This object alone, as its groups show it. */
  only?: FabricObject;
}

const LEAST_MARGIN = 64;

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

export const blends = ({ globalCompositeOperation: mode }: FabricObject): boolean => !!mode && mode !== 'source-over';

/**
 * Whether it looks different unless it is first drawn on a canvas of its own. Some editors draw a clipped child straight
 * on its group's, and its clip would otherwise erase the page.
 */
export function needsOwnCanvas(object: FabricObject): boolean {
  return object.opacity < 1 || !!object.shadow || familyOf(object).some((each) => each.clipPath || blends(each));
}

/** A context's smoothing quality says how images shrink: for an export, for a preview, or as the browser does it. */
const SHRINKING = { low: drawEvenly, medium: drawQuickly, high: undefined };

/** Sets the editor's caches aside. They are made for the screen, and Fabric blurs any that passes two megapixels. */
function prepare(overrides: Overrides, object: FabricObject, quality: ImageSmoothingQuality, isClip = false): void {
  const limit = object._limitCacheSize;
  const _limitCacheSize = (size: Size): unknown => (isWithinLimits(size) ? size : limit?.call(object, size));
  overrides.set(object, NO_CACHE);
  overrides.set(
    object,
    isClip || needsOwnCanvas(object) ? { _limitCacheSize } : { objectCaching: false, _limitCacheSize },
  );
  if (isImage(object)) SHRINKING[quality]?.(overrides, object);
  if (object.clipPath) prepare(overrides, object.clipPath, quality, true);
  for (const child of childrenOf(object)) prepare(overrides, child, quality);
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
      prepare(overrides, object, context.imageSmoothingQuality);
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
    prepare(overrides, path, 'low', true);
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

/**
 * The scene without the layers that lie far from `rect`. Fabric skips what is off screen by its bare bounds. This leaves
 * a wide margin, for mitres and for classes that draw beyond their box.
 */
export function sceneNear(scene: Scene, rect: Rect, kept?: FabricObject): Scene {
  const mayReach = (object: FabricObject): boolean => {
    if (object === kept || object.shadow || blends(object)) return true;
    const bounds = boundsIn(scene.artboard.fromScene, object);
    return !isEmpty(intersect(pad(bounds, Math.max(bounds.width, bounds.height) + LEAST_MARGIN), rect));
  };
  return { ...scene, layers: scene.layers.filter((layer) => familyOf(layer).some(mayReach)) };
}

/** The RGBA bytes of a rectangle of the artboard. */
export function readScene(scene: Scene, rect: Rect, part?: Part): Uint8ClampedArray<ArrayBuffer> {
  const context = createContext(rect);
  drawScene(context, part?.only ? scene : sceneNear(scene, rect, part?.upTo), translation(-rect.x, -rect.y), part);
  return readContext(context, scene);
}

/** The browser refuses to read a canvas once anything foreign was drawn on it, even outside its one pixel. */
export function checkReadable(scene: Scene): void {
  const context = createContext(ONE_PIXEL);
  drawScene(context, scene, translation(1, 1));
  readContext(context, scene);
}
