import type { Rect } from '../../protocol/geometry';
import type { FabricImage, FabricObject } from '../fabric/types';

/** One change to the document. It can be made, taken back and made again. */
export interface Step {
  kind: 'add' | 'modify' | 'remove';
  /** The top-level object, or the background image. */
  target: FabricObject;
  apply(): void;
  revert(): void;
}

/** A way into an editor's own history. */
export interface EditorHistory {
  /** Calls `step.apply()` before it returns, and stores exactly one step. */
  commit(step: Step): unknown;
  canUndo(): boolean;
  /** One step back. The promise settles once the canvas shows it. */
  undo(): unknown;
  /** It reloads saved JSON, which rounds numbers, drops properties and can hold the same state twice. */
  reloads?: boolean;
  /** The picture that undo would put in the present one's place, or null for none at all. */
  pictureBefore?(): FabricImage | null | undefined;
}

/** What the general rules cannot know about one editor. */
export interface Editor {
  history?: EditorHistory;
  /** Its undo shortcut is known to work, so that need not be seen first. */
  undoesByKey?: boolean;
  /** The document, in Fabric's coordinates at zoom 1. One unit is one pixel of the export. */
  artboard?(): Rect | undefined;
  /** Whether the editor draws this object for the user only, and leaves it out of its export. */
  isGuide?(object: FabricObject): boolean;
  isBusy?(): boolean;
  /** It never saves its document as JSON, so an image's source can be a canvas that is painted in place. */
  neverSerializes?: boolean;
}
