import type { FabricCanvas } from '../fabric/types';
import { anu3ev } from './anu3ev';
import type { Editor } from './editor';
import { canvasWithHistory, fabricHistory } from './fabric-history';
import { hookedEditor } from './hook';
import { keyUndoEditor } from './key-undo';
import { toastUi } from './toast-ui';
import { yftDesign } from './yft-design';

const RECOGNIZERS = [hookedEditor, toastUi, anu3ev, yftDesign, keyUndoEditor, canvasWithHistory, fabricHistory];

export function recognizeEditor(canvas: FabricCanvas): Editor {
  for (const recognize of RECOGNIZERS) {
    const editor = recognize(canvas);
    if (editor) return editor;
  }
  return {};
}
