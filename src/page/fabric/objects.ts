// What differs between Fabric versions in handling objects, and the geometry that is the same in all of them.
import { compose, mapRect, type Matrix, type Rect } from '../../protocol/geometry';
import type { FabricCanvas, FabricObject } from './types';

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** Fabric 6 swapped callbacks for promises, and with them the order of some arguments. */
export function usesPromises(canvas: FabricCanvas): boolean {
  return !canvas._enlivenObjects;
}

export function typeOf(object: FabricObject): string {
  return String(object.type).toLowerCase();
}

export function isText(object: FabricObject): boolean {
  return typeof object.text === 'string';
}

/** The names that the editor gave it. */
export function labelOf({ id, name }: FabricObject): string {
  return [id, name].filter((label) => typeof label === 'string' || typeof label === 'number').join(' ');
}

export function isLocked(object: FabricObject): boolean {
  return !object.selectable || !object.evented || (!!object.lockMovementX && !!object.lockMovementY);
}

export function childrenOf(object: FabricObject): FabricObject[] {
  return object._objects ?? [];
}

/** The object, then all that it holds. */
export function familyOf(object: FabricObject): FabricObject[] {
  return withChildren([object]);
}

/** Each object, followed by all that it holds. This runs before every command, and `flatMap` is ten times slower. */
export function withChildren(objects: FabricObject[], all: FabricObject[] = []): FabricObject[] {
  for (const object of objects) {
    all.push(object);
    if (object._objects) withChildren(object._objects, all);
  }
  return all;
}

/** The group that holds it in the document. A selection of several objects is no such group. */
export function parentOf({ group }: FabricObject): FabricObject | undefined {
  return group && typeOf(group) !== 'activeselection' && group !== group.canvas?._activeGroup ? group : undefined;
}

/** The object, then the groups around it. */
export function lineageOf(object: FabricObject): FabricObject[] {
  const parent = parentOf(object);
  return parent ? [object, ...lineageOf(parent)] : [object];
}

export function rootOf(object: FabricObject): FabricObject {
  return lineageOf(object).pop() ?? object;
}

/** Its box in its own coordinates, whose origin is its centre. */
export function boxOf({ width, height }: FabricObject, margin = 0): Rect {
  return { x: -(width + margin) / 2, y: -(height + margin) / 2, width: width + margin, height: height + margin };
}

/** Fabric's own bounds are cached, and include the viewport in some versions only. */
export function boundsIn(fromScene: Matrix, object: FabricObject): Rect {
  const box = boxOf(object, object.stroke ? object.strokeWidth : 0);
  return mapRect(compose(fromScene, object.calcTransformMatrix()), box);
}

export function insertObject(canvas: FabricCanvas, object: FabricObject, index: number): void {
  if (index >= canvas._objects.length) canvas.add(object);
  else if (usesPromises(canvas)) canvas.insertAt(index, object);
  else canvas.insertAt(object, index);
}

/** Groups draw from a cache, which a change to a child does not always reach. */
export function markChanged(object: FabricObject): void {
  for (const each of lineageOf(object)) each.dirty = true;
  object.setCoords();
}

/** Objects in a selection of several have positions relative to it, which must not be saved or set. */
export function dissolveSelection(canvas: FabricCanvas): void {
  if (canvas._activeGroup) canvas.discardActiveGroup?.();
  else if (canvas._activeObject && typeOf(canvas._activeObject) === 'activeselection') canvas.discardActiveObject();
}
