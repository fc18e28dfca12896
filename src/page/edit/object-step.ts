import { rejected } from '../../protocol/errors';
import { compose, invert, mapPoint, type Point } from '../../protocol/geometry';
import type { ObjectChanges } from '../../protocol/page';
import type { Scene } from '../document/scene';
import type { Step } from '../editors/editor';
import { isImage } from '../fabric/images';
import {
  boundsIn,
  familyOf,
  IDENTITY,
  insertObject,
  isText,
  lineageOf,
  markChanged,
  parentOf,
  rootOf,
} from '../fabric/objects';
import type { FabricObject } from '../fabric/types';
import { recordObject, restoreObject, type ObjectRecord } from '../history/object-record';

const paintable = (object: FabricObject): FabricObject[] =>
  familyOf(object).filter((each) => !each._objects && !isImage(each));

function check({ canvas, artboard }: Scene, object: FabricObject, { text, color }: ObjectChanges): void {
  const refuse = (message: string): never => {
    throw rejected('invalid_arguments', message);
  };
  if (object === canvas.backgroundImage || object === artboard.workspace || object === artboard.photo) {
    refuse('That object is the picture itself. Use select_region and request_edit to change it.');
  }
  if (text !== undefined && !isText(object)) refuse('That object is not text. Call view, and pick one that has text.');
  if (color === undefined) return;
  if (!CSS.supports('color', color) || /var\(|inherit|initial|unset|revert|currentcolor/i.test(color)) {
    refuse('color must be a CSS colour, such as "#d62828" or "navy".');
  }
  if (paintable(object).length === 0) refuse('An image has no color. Use request_edit with the recolor operation.');
}

function paint(object: FabricObject, color: string): void {
  const isOutline = !!object.stroke && (!object.fill || object.fill === 'transparent' || /^line$/i.test(object.type));
  object.set({ [isOutline ? 'stroke' : 'fill']: color });
  if (!isOutline) object.removeStyle?.('fill');
}

/** Fabric's own points have methods that newer versions call. */
function moveCentre(object: FabricObject, to: Point): void {
  object.setPositionByOrigin(Object.assign(object.getCenterPoint(), to), 'center', 'center');
}

function change({ artboard }: Scene, object: FabricObject, { text, color, scale, angle, x, y }: ObjectChanges): void {
  if (text !== undefined) object.set({ text });
  if (color !== undefined) for (const each of paintable(object)) paint(each, color);
  const parentToArtboard = compose(artboard.fromScene, parentOf(object)?.calcTransformMatrix() ?? IDENTITY);
  if (scale !== undefined || angle !== undefined) {
    const centre = object.getRelativeCenterPoint?.() ?? object.getCenterPoint();
    if (scale !== undefined) object.set({ scaleX: object.scaleX * scale, scaleY: object.scaleY * scale });
    const parentAngle = (Math.atan2(parentToArtboard[1], parentToArtboard[0]) * 180) / Math.PI;
    if (angle !== undefined) object.set({ angle: angle - parentAngle });
    moveCentre(object, centre);
  }
  if (x !== undefined || y !== undefined) {
    const bounds = boundsIn(artboard.fromScene, object);
    const centre = { x: (x ?? bounds.x) + bounds.width / 2, y: (y ?? bounds.y) + bounds.height / 2 };
    moveCentre(object, mapPoint(invert(parentToArtboard), centre));
  }
}

/** A group cuts off what reaches beyond its box. One with a clip path is left alone, as the path would shift. */
function refit(group: FabricObject): void {
  if (group.clipPath || group._objects?.length === 0) return;
  if (group.triggerLayout) group.triggerLayout();
  else if (!parentOf(group)) group.addWithUpdate?.();
}

/** Checks the changes, and gives the step that makes them. */
export function objectStep(scene: Scene, object: FabricObject, changes: ObjectChanges): Step {
  check(scene, object, changes);
  const { canvas } = scene;
  const target = rootOf(object);
  if (changes.delete && object === target) {
    const index = canvas._objects.indexOf(object);
    return {
      kind: 'remove',
      target,
      apply: () => canvas.remove(object),
      revert: () => insertObject(canvas, object, index),
    };
  }
  let [before, after]: (ObjectRecord | undefined)[] = [];
  return {
    kind: 'modify',
    target,
    apply(): void {
      if (after) return restoreObject(after, target);
      before = recordObject(target);
      const groups = lineageOf(object).slice(1);
      if (changes.delete) groups[0]._objects = groups[0]._objects?.filter((child) => child !== object);
      else change(scene, object, changes);
      markChanged(object);
      groups.forEach(refit);
      after = recordObject(target);
    },
    revert: () => before && restoreObject(before, target),
  };
}
