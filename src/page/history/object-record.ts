// An object's state, kept by reference and put back on the object itself. Nothing is serialized or reloaded.
import { mapPoint } from '../../protocol/geometry';
import { isImage, setSource, sourceKey } from '../fabric/images';
import { childrenOf, isText, markChanged, parentOf } from '../fabric/objects';
import type { FabricObject, Source } from '../fabric/types';

const words = (list: string): string[] => list.split(/\s+/);

const COMMON = words(`left top width height scaleX scaleY angle skewX skewY flipX flipY originX originY opacity visible
  fill stroke strokeWidth strokeDashArray strokeLineCap strokeLineJoin strokeUniform backgroundColor shadow
  globalCompositeOperation`);
const SHAPE = [...COMMON, ...words('rx ry radius startAngle endAngle points')];
const IMAGE = [...COMMON, ...words('cropX cropY filters')];
const TEXT = [
  ...COMMON,
  ...words(`text fontFamily fontSize fontWeight fontStyle underline overline linethrough textDecoration textAlign
    lineHeight charSpacing textBackgroundColor styles`),
];
/** Put back but not compared: editors change these with their tools, and lose them in their own undo. */
const MARKS = words('id name selectable evented');
/** Saving a document rounds its numbers to two decimals. */
export const SAVED_PRECISION = 0.0051;

export interface ObjectRecord {
  object: FabricObject;
  keys: string[];
  values: unknown[];
  /** `values` in a form that can be compared, and that later changes in place do not reach. */
  prints: unknown[];
  marks: unknown[];
  source?: Source;
  sourceKey?: string;
  clip?: ObjectRecord;
  children: ObjectRecord[];
}

function printOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value ?? '';
  const text = JSON.stringify({ ...value }, (key, each: unknown) => {
    if (key === 'id' || each instanceof Node) return undefined;
    if (typeof each === 'number') return Math.round(each * 10);
    // A filter can hold a whole Fabric image.
    return each && typeof each === 'object' && 'canvas' in each ? undefined : each;
  });
  return text === '{}' ? '' : text;
}

function copyOf(key: string, value: unknown): unknown {
  if (key === 'styles') return JSON.parse(JSON.stringify(value ?? {}));
  if (Array.isArray(value)) return value.map((each) => copyOf('', each));
  if (typeof value !== 'object' || value === null) return value;
  return Object.assign(Object.create(Object.getPrototypeOf(value)), value);
}

/** In a selection of several, an object's properties are relative to it. These are the ones it will have after. */
function placeOutsideSelection(object: FabricObject): Record<string, unknown> {
  const matrix = object.calcTransformMatrix();
  const { flipX, flipY } = object as unknown as Record<string, boolean>;
  const [a, b, c, d] = matrix.map((value, index) => ((index < 2 ? flipX : flipY) ? -value : value));
  const scaleX = Math.hypot(a, b);
  const scaleY = (a * d - b * c) / scaleX;
  const share = (origin: string | number): number =>
    typeof origin === 'number' ? origin - 0.5 : ({ left: -0.5, top: -0.5, right: 0.5, bottom: 0.5 }[origin] ?? 0);
  const { x: left, y: top } = mapPoint([a, b, c, d, matrix[4], matrix[5]], {
    x: share(object.originX) * (object.width + object.strokeWidth),
    y: share(object.originY) * (object.height + object.strokeWidth),
  });
  const turn = (Math.atan2(b, a) * 180) / Math.PI - object.angle;
  return {
    left,
    top,
    scaleX,
    scaleY: Math.abs(scaleY),
    flipY: flipY !== scaleY < 0,
    angle: object.angle + turn - 360 * Math.round(turn / 360),
    skewX: (Math.atan2(a * c + b * d, scaleX ** 2) * 180) / Math.PI,
    skewY: 0,
  };
}

export function recordObject(object: FabricObject): ObjectRecord {
  const image = isImage(object) ? object : undefined;
  const keys = image ? IMAGE : isText(object) ? TEXT : SHAPE;
  const place = object.group && !parentOf(object) ? placeOutsideSelection(object) : undefined;
  const values = keys.map((key) => place?.[key] ?? Reflect.get(object, key));
  return {
    object,
    keys,
    values: values.map((value, index) => copyOf(keys[index], value)),
    prints: values.map(printOf),
    marks: MARKS.map((key) => Reflect.get(object, key)),
    source: image?._originalElement,
    sourceKey: image && sourceKey(image._originalElement),
    clip: object.clipPath ? recordObject(object.clipPath) : undefined,
    children: childrenOf(object).map(recordObject),
  };
}

function isSameValue(a: unknown, b: unknown, tolerance: number): boolean {
  return Object.is(a, b) || (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= tolerance);
}

export function isSameRecord(a: ObjectRecord | undefined, b: ObjectRecord | undefined, tolerance: number): boolean {
  if (!a || !b) return a === b;
  return (
    a.keys === b.keys &&
    a.sourceKey === b.sourceKey &&
    a.prints.every((print, index) => isSameValue(print, b.prints[index], tolerance)) &&
    isSameRecord(a.clip, b.clip, tolerance) &&
    a.children.length === b.children.length &&
    a.children.every((child, index) => isSameRecord(child, b.children[index], tolerance))
  );
}

/** Puts the recorded state on `object`: the recorded one, or the one that an editor's undo built in its place. */
export function restoreObject(record: ObjectRecord, object: FabricObject = record.object): void {
  const now = recordObject(object);
  MARKS.forEach((key, index) => {
    if (object !== record.object && record.marks[index] !== undefined) Reflect.set(object, key, record.marks[index]);
  });
  if (isSameRecord(record, now, 0)) return;
  const changed = record.keys.filter((_, index) => !Object.is(record.prints[index], now.prints[index]));
  const valueOf = (key: string): unknown => copyOf(key, record.values[record.keys.indexOf(key)]);
  // Set one by one, a group hands some values down to its children, and text measures itself anew.
  const values = Object.fromEntries(changed.map((key) => [key, valueOf(key)]));
  if (isText(object)) object.set(values);
  Object.assign(object, values);
  if (record.source && (record.sourceKey !== now.sourceKey || changed.includes('filters'))) {
    if (isImage(object)) setSource(object, record.source);
  }
  if (record.clip) restoreObject(record.clip, now.clip?.keys === record.clip.keys ? object.clipPath : undefined);
  if (!record.clip || now.clip?.keys !== record.clip.keys) object.clipPath = record.clip?.object;
  if (object._objects) {
    const isRebuilt = object !== record.object && now.children.length === record.children.length;
    if (!isRebuilt) object._objects = record.children.map((child) => Object.assign(child.object, { group: object }));
    record.children.forEach((child, index) => restoreObject(child, childrenOf(object)[index]));
  }
  markChanged(object);
}
