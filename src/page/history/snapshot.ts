import { isSameSize, type Size } from '../../protocol/geometry';
import type { ObjectIds } from '../document/object-ids';
import type { Scene } from '../document/scene';
import { isPhoto } from '../fabric/images';
import { dissolveSelection, insertObject } from '../fabric/objects';
import type { FabricObject } from '../fabric/types';
import { isSameRecord, recordObject, restoreObject, SAVED_PRECISION, type ObjectRecord } from './object-record';

/** The whole document at one moment. */
export interface Snapshot {
  /** By object ID, bottom first. */
  layers: Map<string, ObjectRecord>;
  backgroundId?: string;
  backgroundColor: unknown;
  clip?: ObjectRecord;
  size: Size;
}

/** Shares with `previous` the records that have not changed, so a step costs memory for what it changed only. */
export function takeSnapshot({ canvas, layers }: Scene, ids: ObjectIds, previous?: Snapshot): Snapshot {
  ids.sync(layers);
  const entries = layers.map((layer): [string, ObjectRecord] => {
    const [record, old] = [recordObject(layer), previous?.layers.get(ids.idOf(layer))];
    return [ids.idOf(layer), old?.object === layer && isSameRecord(old, record, 0) ? old : record];
  });
  return {
    layers: new Map(entries),
    backgroundId: canvas.backgroundImage ? ids.idOf(canvas.backgroundImage) : undefined,
    backgroundColor: canvas.backgroundColor,
    clip: canvas.clipPath ? recordObject(canvas.clipPath) : undefined,
    size: { width: canvas.width, height: canvas.height },
  };
}

/** Whether they are the same document, give or take what saving and loading it changes. */
export function isSameSnapshot(a: Snapshot, b: Snapshot): boolean {
  const colorOf = ({ backgroundColor: color }: Snapshot): unknown =>
    typeof color === 'object' && color ? 'filler' : color || '';
  if (a.layers.size !== b.layers.size || colorOf(a) !== colorOf(b)) return false;
  const others = [...b.layers.values()];
  return [...a.layers.values()].every(
    (record, index) => record === others[index] || isSameRecord(record, others[index], SAVED_PRECISION),
  );
}

/** Whether the very same objects are as they were, but for the sources of images. */
export function hasSameLayout(before: Snapshot, after: Snapshot): boolean {
  const layers = [...after.layers].map(([id, record]): [string, ObjectRecord] => [
    id,
    { ...record, sourceKey: before.layers.get(id)?.sourceKey },
  ]);
  return !wasReloaded(before, after) && isSameSnapshot(before, { ...after, layers: new Map(layers) });
}

/** Whether the editor built the objects anew in between, as loading saved JSON does. */
export function wasReloaded(before: Snapshot, after: Snapshot): boolean {
  return [...after.layers].some(([id, { object }]) => (before.layers.get(id)?.object ?? object) !== object);
}

/**
 * Takes the document from `now` to `wanted`, on the objects that it has wherever it still has them.
 * Returns the objects that were changed in place, of which Fabric tells the app nothing.
 */
export function restoreSnapshot({ canvas, artboard }: Scene, now: Snapshot, wanted: Snapshot): FabricObject[] {
  dissolveSelection(canvas);
  const changed: FabricObject[] = [];
  const objects: FabricObject[] = [];
  let background: FabricObject | undefined;
  for (const [id, record] of wanted.layers) {
    const present = now.layers.get(id);
    const object = present?.keys === record.keys ? present.object : record.object;
    if (present !== record) restoreObject(record, object);
    if (present && !isSameRecord(present, record, SAVED_PRECISION)) changed.push(object);
    if (id === wanted.backgroundId) background = object;
    else objects.push(object);
  }
  const photoChanged = changed.some(isPhoto) || now.backgroundId !== wanted.backgroundId;
  if (now.backgroundId !== wanted.backgroundId) canvas.backgroundImage = background;
  canvas.backgroundColor = wanted.backgroundColor;
  if (wanted.clip) restoreObject(wanted.clip, (canvas.clipPath ??= wanted.clip.object));
  // The element also changes size with the window. Only a crop or a turn of the photograph makes that part of a step.
  const resized = !isSameSize(now.size, wanted.size);
  if (resized && photoChanged && !artboard.workspace) canvas.setDimensions(wanted.size);

  const kept = new Set(objects);
  for (const [id, { object }] of now.layers) if (id !== now.backgroundId && !kept.has(object)) canvas.remove(object);
  const present = new Set(canvas._objects);
  const staying = objects.filter((object) => present.has(object));
  // Guides keep their places, and the document's own objects take theirs in the wanted order.
  let next = 0;
  canvas._objects.forEach((object, index) => kept.has(object) && (canvas._objects[index] = staying[next++]));
  canvas._onStackOrderChanged?.();
  objects.forEach((object, index) => {
    if (!present.has(object)) insertObject(canvas, object, canvas._objects.indexOf(objects[index - 1]) + 1);
  });
  canvas.renderAll();
  return changed;
}
