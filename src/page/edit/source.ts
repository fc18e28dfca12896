// An edit in an image's own pixels, so that it follows every move, crop and filter of that image.
import { bufferOf, type Binary } from '../../protocol/binary';
import { rejected } from '../../protocol/errors';
import { compose, type Matrix, type Rect } from '../../protocol/geometry';
import { checkSize } from '../../protocol/limits';
import { forEachRun, isEmptyMask, maskBounds, type Mask } from '../../protocol/mask';
import { PIXELS_PER_TASK } from '../../protocol/page-link';
import { needsOwnCanvas } from '../document/draw';
import type { Picture } from '../document/picture';
import type { Scene } from '../document/scene';
import { mipFactor } from '../document/shrink';
import { allocateContext, createContext, readContext } from '../document/surface';
import type { Step } from '../editors/editor';
import {
  createImage,
  isImage,
  setSource,
  setSourceKey,
  sizeOf,
  sourceKey,
  sourceNameOf,
  sourceToScene,
  sourceWindow,
} from '../fabric/images';
import { lineageOf, rootOf } from '../fabric/objects';
import type { Context, FabricImage, Source } from '../fabric/types';
import { notePaint, own, ownContext } from '../own-canvases';
import { checkContained } from './contained';
import { canvasChanged, type Locate, type Placement } from './placement';
import { shrinkMask, sourceMask } from './source-mask';

/** Gives the source for the image to show, with the edit or without it. */
type Versions = (image: FabricImage) => { edited(): Source; original(): Source };

function replacing(next: Source): Versions {
  return ({ _originalElement: previous }) => ({ edited: () => next, original: () => previous });
}

function copyOf(source: Source, context = createContext(sizeOf(source))): Context {
  context.drawImage(source, 0, 0);
  return context;
}

/** With `reuse`, it copies the source once, and from then on keeps only the rectangle that each edit touches. */
async function painting(source: Source, patch: ImageBitmap, mask: Mask, rect: Rect, reuse: boolean): Promise<Versions> {
  // An image's pixels cannot change meanwhile, so it is copied now, which shortens the commit's task.
  const isFixed = source instanceof HTMLImageElement;
  const early = isFixed ? copyOf(source, await allocateContext(sizeOf(source))) : undefined;
  return ({ _originalElement: previous }) => {
    const context = ownContext(previous) ?? early ?? copyOf(previous);
    const { canvas } = context;
    if (reuse) own(context, previous);
    const before = context.getImageData(rect.x, rect.y, rect.width, rect.height);
    const [oldKey, newKey] = [sourceKey(previous), Math.random().toString(36)];
    return {
      edited(): Source {
        forEachRun(mask, (y, start, end) => context.clearRect(start, y, end - start, 1));
        context.drawImage(patch, rect.x, rect.y);
        notePaint(canvas, rect);
        setSourceKey(canvas, newKey);
        return canvas;
      },
      original(): Source {
        context.putImageData(before, rect.x, rect.y);
        notePaint(canvas, rect);
        setSourceKey(canvas, oldKey);
        return previous;
      },
    };
  };
}

export function toArtboard(scene: Scene, image: FabricImage): Matrix {
  return compose(scene.artboard.fromScene, sourceToScene(image));
}

/**
 * Whether the new source is a canvas, which spares encoding the whole picture. A canvas and an `<img>` shrink
 * differently, so one takes the other's place only where that cannot show.
 */
export function takesPaint(scene: Scene, image: FabricImage): boolean {
  if ('getContext' in image._originalElement) return true;
  return (
    !!scene.editor.neverSerializes && ('getContext' in image._element || mipFactor(toArtboard(scene, image)) === 1)
  );
}

/** How far beyond plain sampling a source pixel reaches, in artboard pixels, when it is resampled twice. */
function extraReach(image: FabricImage): number {
  if (image.resizeFilter) return 4;
  return lineageOf(image).some((each) => (each._objects ? needsOwnCanvas(each) : each.clipPath)) ? 2 : 0;
}

export function sourcePlacement(
  start: Scene,
  mask: Mask,
  target: FabricImage,
  locate: Locate,
  picture: Picture,
): Placement {
  const size = sizeOf(target._originalElement);
  checkSize(size);
  const [key, matrix] = [sourceKey(target._originalElement), toArtboard(start, target)];
  const reach = extraReach(target);
  const inner = reach > 0 ? shrinkMask(mask, reach, start.artboard) : mask;
  const mip = 'getContext' in target._element ? 1 : mipFactor(matrix);
  const editable = sourceMask(inner, start.artboard, matrix, sourceWindow(target), mip);
  if (isEmptyMask(editable)) {
    throw rejected(
      'cannot_composite',
      'The selection holds no whole pixel of that image. Select more, or use target "all".',
    );
  }
  const isPainted = takesPaint(start, target);
  const { width, height } = maskBounds(editable);
  const isRaw = isPainted && width * height <= PIXELS_PER_TASK;
  const decode = async (result: Binary): Promise<ImageBitmap> =>
    createImageBitmap(isRaw ? new ImageData(new Uint8ClampedArray(await bufferOf(result)), width) : new Blob([result]));

  const find = (scene: Scene): FabricImage => {
    const image = locate();
    if (!isImage(image) || sourceKey(image._originalElement) !== key) throw canvasChanged();
    if (toArtboard(scene, image).some((value, index) => Math.abs(value - matrix[index]) > 1e-6)) throw canvasChanged();
    return image;
  };

  return {
    workSpace: {
      ...size,
      mask: editable,
      output: isRaw ? 'pixels' : isPainted ? 'patch' : 'source',
      sourceName: isPainted ? undefined : sourceNameOf(target._originalElement),
    },
    read(scene, rect) {
      const context = createContext(rect);
      context.drawImage(find(scene)._originalElement, -rect.x, -rect.y);
      return readContext(context, scene);
    },
    async stage(now, rect, result) {
      const { canvas, editor } = now;
      const next = isPainted ? undefined : (await createImage(canvas, result, size))._originalElement;
      const versions = next
        ? replacing(next)
        : await painting(find(now)._originalElement, await decode(result), editable, rect, !!editor.neverSerializes);
      const stepFor = (scene: Scene): Step => {
        const image = find(scene);
        const { edited, original } = versions(image);
        const apply = (): void => {
          setSource(image, edited());
          picture.adopt(image._originalElement);
        };
        const revert = (): void => setSource(image, original());
        checkContained(scene, mask, image, matrix, { apply, revert });
        return { kind: 'modify', target: rootOf(image), apply, revert };
      };
      return { stepFor, sourceName: next && sourceNameOf(next) };
    },
  };
}
