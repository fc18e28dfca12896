import type { FabricCanvas } from '../fabric/types';
import { anu3ev } from './anu3ev';
import type { Editor } from './editor';
import { canvasWithHistory, fabricHistory } from './fabric-history';
import { hookedEditor } from './hook';
import { toastUi } from './toast-ui';

const RECOGNIZERS = [hookedEditor, toastUi, anu3ev, canvasWithHistory, fabricHistory];

export function recognizeEditor(canvas: FabricCanvas): Editor {
  for (const recognize of RECOGNIZERS) {
    const editor = recognize(canvas);
    if (editor) return editor;
  }
  return {};
}
