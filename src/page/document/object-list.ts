import { rejected } from '../../protocol/errors';
import { compose, intersect, isEmpty, pad, wholeOf, wholePixels, type Rect } from '../../protocol/geometry';
import { checkSize, LIMITS } from '../../protocol/limits';
import { combineMasks, EMPTY_MASK, maskOfRows, type Mask } from '../../protocol/mask';
import type { ObjectInfo } from '../../protocol/page';
import { rectMask } from '../../protocol/shapes';
import { isPatch } from '../fabric/images';
import { boundsIn, boxOf, childrenOf, isText, parentOf, typeOf } from '../fabric/objects';
import type { FabricObject } from '../fabric/types';
import { readScene } from './draw';
import type { ObjectIds } from './object-ids';
import type { Scene } from './scene';

function shownFamily(object: FabricObject): FabricObject[] {
  return object.visible ? [object, ...childrenOf(object).flatMap(shownFamily)] : [];
}

/** All that the user sees as an object: bottom first, each group followed by its children. */
export function shownObjects({ layers, artboard }: Scene): FabricObject[] {
  return layers.filter((layer) => layer !== artboard.workspace).flatMap(shownFamily);
}

export function describeObjects(scene: Scene, ids: ObjectIds, objects: FabricObject[]): ObjectInfo[] {
  return objects.slice(0, LIMITS.objects).flatMap((object) => {
    const bounds = boundsIn(scene.artboard.fromScene, object);
    if (!Object.values(bounds).every(Number.isFinite)) return [];
    const parent = parentOf(object);
    return {
      objectId: ids.idOf(object),
      type: isPatch(object) ? 'patch' : typeOf(object),
      text: isText(object) ? object.text?.slice(0, LIMITS.labelLength) : undefined,
      parentId: parent && ids.idOf(parent),
      bounds,
    };
  });
}

export function requireObject(ids: ObjectIds, objectId: string): FabricObject {
  const object = ids.find(objectId);
  if (object) return object;
  throw rejected('invalid_arguments', `There is no object "${objectId}" on the canvas. Call view for the present IDs.`);
}

/** The pixels of `rect` whose alpha is at least `least`. */
export function alphaMask(pixels: Uint8ClampedArray, rect: Rect, least: number): Mask {
  const rows = Array.from({ length: rect.height }, (_, y) => {
    const row: number[] = [];
    for (let x = 0, at = 4 * y * rect.width + 3; x < rect.width; x++, at += 4) {
      if (pixels[at] >= least !== (row.length % 2 === 1)) row.push(rect.x + x);
    }
    if (row.length % 2 === 1) row.push(rect.x + rect.width);
    return row;
  });
  return maskOfRows(rect.y, rows);
}

/** The pixels that an object paints. Text counts as its box, since a blur in the shape of its letters stays readable. */
export function objectMask(scene: Scene, object: FabricObject): Mask {
  const { artboard } = scene;
  checkSize(artboard);
  const rect = intersect(wholePixels(pad(boundsIn(artboard.fromScene, object), 2)), wholeOf(artboard));
  if (isEmpty(rect)) return EMPTY_MASK;
  return shownFamily(object)
    .filter(isText)
    .map((text) => rectMask(boxOf(text), compose(artboard.fromScene, text.calcTransformMatrix()), artboard))
    .reduce((a, b) => combineMasks(a, b, 'add'), alphaMask(readScene(scene, rect, { only: object }), rect, 1));
}
