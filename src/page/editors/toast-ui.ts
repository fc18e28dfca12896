// TOAST UI Image Editor keeps a stack of commands, and takes one of ours like one of its own.
import { interceptCalls } from '../fabric/reach';
import type { FabricCanvas, FabricImage } from '../fabric/types';
import { withOverrides } from '../overrides';
import type { Editor } from './editor';

interface Command {
  name: string;
  args: unknown[];
  undoData: { image?: FabricImage | null };
  execute(): Promise<void>;
  undo(): Promise<void>;
}

interface ImageEditor {
  _graphics: { getCanvas(): FabricCanvas };
  _invoker: {
    _isLocked: boolean;
    _undoStack: Command[];
    pushUndoStack(command: Command): void;
    fire(name: string, title: string): void;
  };
  clearRedoStack(): void;
  undo(): Promise<unknown>;
}

/** Nothing leads from the canvas to the editor, but it passes `selection:cleared` on, with itself as the receiver. */
function reachEditor(canvas: FabricCanvas): ImageEditor | undefined {
  const listener = canvas.__eventListeners?.['selection:cleared']?.[0];
  if (!listener || !canvas.lowerCanvasEl.closest('.tui-image-editor-canvas-container')) return undefined;
  let found: ImageEditor | undefined;
  withOverrides((overrides) => {
    interceptCalls(overrides, 'apply', (receiver) => {
      const editor = receiver as Partial<ImageEditor> | undefined;
      if (!editor?._invoker || editor._graphics?.getCanvas() !== canvas) return false;
      found = editor as ImageEditor;
      return true;
    });
    listener();
  });
  return found;
}

export function toastUi(canvas: FabricCanvas): Editor | undefined {
  const editor = reachEditor(canvas);
  if (!editor) return undefined;
  const invoker = editor._invoker;
  // A turned picture gives the canvas a fractional size, which its element cuts off.
  const whole = (length: number): number => Math.floor(length + 0.001);
  return {
    neverSerializes: true,
    artboard: () => ({ x: 0, y: 0, width: whole(canvas.width), height: whole(canvas.height) }),
    isGuide: (object) => object.type === 'cropzone',
    isBusy: () => invoker._isLocked,
    history: {
      commit(step): void {
        const run = (action: () => void) => async (): Promise<void> => {
          action();
          canvas.renderAll();
        };
        step.apply();
        invoker.fire('executeCommand', 'TabBrush');
        invoker.pushUndoStack({
          name: 'TabBrush',
          args: [],
          undoData: {},
          execute: run(step.apply),
          undo: run(step.revert),
        });
        editor.clearRedoStack();
      },
      canUndo: () => invoker._undoStack.length > 0,
      undo: () => editor.undo(),
      pictureBefore(): FabricImage | null | undefined {
        const last = invoker._undoStack.at(-1);
        return last?.name === 'loadImage' ? (last.undoData.image ?? null) : undefined;
      },
    },
  };
}
