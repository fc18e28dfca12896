// Editors that the general rules handle in full. Knowing them only spares waiting to see their undo work.
import { appListens } from '../fabric/events';
import type { FabricCanvas } from '../fabric/types';
import type { Editor } from './editor';

export function keyUndoEditor(canvas: FabricCanvas): Editor | undefined {
  const has = (id: string): boolean => canvas._objects.some((object) => object.id === id);
  const isFabritor = has('fabritor-sketch');
  const isVueFabricEditor = has('workspace') && appListens(canvas, ['history:append']);
  return isFabritor || isVueFabricEditor ? { undoesByKey: true } : undefined;
}
