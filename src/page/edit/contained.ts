// Makes sure that new source pixels show only inside the mask. An editor's filters and classes can draw them anywhere.
import { rejected } from '../../protocol/errors';
import { intersect, mapRect, pad, wholeOf, wholePixels, type Matrix, type Rect } from '../../protocol/geometry';
import { combineMasks, maskBounds, maskOfRect, type Mask } from '../../protocol/mask';
import { drawScene, needsOwnCanvas, readScene } from '../document/draw';
import type { Scene } from '../document/scene';
import { createContext, ONE_PIXEL } from '../document/surface';
import type { Step } from '../editors/editor';
import { IDENTITY, lineageOf } from '../fabric/objects';
import type { FabricImage } from '../fabric/types';
import { areEqualIn } from './masked';

/** Well past any resampling, in source pixels or artboard pixels, whichever are larger. */
const RESAMPLING_MARGIN = 16;

/** Whether its source goes straight to the artboard, in one call. */
function isDrawnDirectly(scene: Scene, image: FabricImage): boolean {
  if (image._element !== image._originalElement || lineageOf(image).some(needsOwnCanvas)) return false;
  const drawn: unknown[] = [];
  // At this quality the image's own calls arrive unchanged.
  const context = Object.assign(createContext(ONE_PIXEL), {
    imageSmoothingQuality: 'high',
    drawImage: (source: unknown) => void drawn.push(source),
  });
  drawScene(context, scene, IDENTITY, { only: image });
  return drawn.length === 1 && drawn[0] === image._element;
}

/** All that the edit could change, or nothing if that is surely the mask alone. */
function reachOf(scene: Scene, mask: Mask, image: FabricImage, matrix: Matrix): Rect | undefined {
  const whole = wholeOf(scene.artboard);
  if (!isDrawnDirectly(scene, image)) return whole;
  const isAligned = matrix.every(Number.isInteger) && matrix.slice(0, 4).filter(Boolean).map(Math.abs).join() === '1,1';
  if (isAligned) return undefined;
  const { width, height } = mapRect(matrix, wholeOf(ONE_PIXEL));
  return intersect(wholePixels(pad(maskBounds(mask), RESAMPLING_MARGIN * Math.max(1, width, height))), whole);
}

/** Tries the edit out, and takes it back. `matrix` maps the image's source to the artboard. */
export function checkContained(
  scene: Scene,
  mask: Mask,
  image: FabricImage,
  matrix: Matrix,
  { apply, revert }: Pick<Step, 'apply' | 'revert'>,
): void {
  const rect = reachOf(scene, mask, image, matrix);
  if (!rect) return;
  const before = readScene(scene, rect);
  apply();
  try {
    if (areEqualIn(combineMasks(maskOfRect(rect), mask, 'subtract'), rect, before, readScene(scene, rect))) return;
  } finally {
    revert();
  }
  throw rejected(
    'cannot_composite',
    'The way this editor draws that image would spread the edit outside the selection. Use target "all" to cover it.',
  );
}
