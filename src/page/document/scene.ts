import { invert, type Matrix } from '../../protocol/geometry';
import type { Editor } from '../editors/editor';
import { isImage } from '../fabric/images';
import type { FabricCanvas, FabricObject } from '../fabric/types';
import type { Artboard, ArtboardFinder } from './artboard';

/** The document as it is now. It is read afresh for each command, and never kept across a wait. */
export interface Scene {
  canvas: FabricCanvas;
  editor: Editor;
  artboard: Artboard;
  toScene: Matrix;
  /** The top-level objects of the picture, bottom first, starting with the background image. */
  layers: FabricObject[];
}

/** Editors keep images out of their JSON to save space, but other objects because they are guides. */
export function contentOf(canvas: FabricCanvas, editor: Editor): FabricObject[] {
  return canvas._objects.filter(
    (object) => !editor.isGuide?.(object) && (!object.excludeFromExport || isImage(object)),
  );
}

export function readDocument(canvas: FabricCanvas, editor: Editor, finder: ArtboardFinder): Scene {
  const layers = contentOf(canvas, editor);
  const artboard = finder.find(canvas, editor, layers);
  const { workspace } = artboard;
  if (workspace?.excludeFromExport && workspace !== canvas.backgroundImage && !editor.isGuide?.(workspace))
    layers.unshift(workspace);
  if (canvas.backgroundImage) layers.unshift(canvas.backgroundImage);
  return { canvas, editor, artboard, toScene: invert(artboard.fromScene), layers };
}
