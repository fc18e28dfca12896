// The two packages named fabric-history, which put `undo` on the canvas itself.
import type { FabricCanvas } from '../fabric/types';
import type { Editor, Step } from './editor';

interface PatchedCanvas extends FabricCanvas {
  historyUndo: string[];
  historyRedo: string[];
  historyNextState: string;
  historyProcessing?: boolean;
  _historyNext(): string;
  undo(done: () => void): void;
}

interface CanvasWithHistory extends FabricCanvas {
  _historyProcessing: boolean;
  _historySaveAction(): void;
  canUndo(): boolean;
  undo(): Promise<void>;
}

/**
 * Undo loads the top of the stack, but version 2 pushes the state after each change, so its first undo does nothing.
 * Pushing the state before the step makes one press take it back, in every version.
 */
function commitBefore(canvas: PatchedCanvas, step: Step): void {
  const stack = canvas.historyUndo;
  const before = canvas._historyNext();
  canvas.historyProcessing = true;
  try {
    step.apply();
  } finally {
    canvas.historyProcessing = false;
  }
  if (stack.at(-1) !== before) stack.push(before);
  const after = (canvas.historyNextState = canvas._historyNext());
  canvas.historyRedo = [];
  canvas.fire('history:append', { json: before });
  // Version 2 would then go from the user's next change straight back to `before`.
  const keepAfter = (): void => {
    canvas.off('history:append', keepAfter);
    if (stack.at(-2) === before && stack.at(-1) !== after && canvas.historyNextState === stack.at(-1)) {
      if (canvas.historyRedo.length === 0) stack.splice(-1, 0, after);
    }
  };
  canvas.on('history:append', keepAfter);
}

export function fabricHistory(base: FabricCanvas): Editor | undefined {
  const canvas = base as PatchedCanvas;
  // A stack that is filled but switched off belongs to an app that keeps a history of its own.
  if (!Array.isArray(canvas.historyUndo) || !canvas._historyNext || canvas.historyProcessing) return undefined;
  return {
    isBusy: () => !!canvas.historyProcessing,
    history: {
      reloads: true,
      commit: (step) => commitBefore(canvas, step),
      canUndo: () => canvas.historyUndo.length > 0,
      undo: () => new Promise<void>((resolve) => canvas.undo(resolve)),
    },
  };
}

export function canvasWithHistory(base: FabricCanvas): Editor | undefined {
  const canvas = base as CanvasWithHistory;
  if (!('_historyCurrentState' in canvas)) return undefined;
  return {
    isBusy: () => canvas._historyProcessing,
    history: {
      reloads: true,
      commit(step): void {
        // It skips a state that it already has, so these two calls save only what no event announced.
        canvas._historySaveAction();
        step.apply();
        canvas._historySaveAction();
      },
      canUndo: () => canvas.canUndo(),
      undo: () => canvas.undo(),
    },
  };
}
