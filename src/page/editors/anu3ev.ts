// @anu3ev/fabric-image-editor saves late after a change, and draws a chequerboard where its export is transparent.
import type { FabricCanvas } from '../fabric/types';
import type { Editor } from './editor';

interface HistoryManager {
  currentIndex: number;
  skipHistory: boolean;
  flushPendingSave?(): unknown;
  suspendHistory(): void;
  resumeHistory(): void;
  saveState(): void;
  undo(): Promise<void>;
}

export function anu3ev(canvas: FabricCanvas): Editor | undefined {
  const containerId = canvas.lowerCanvasEl.id.replace(/-canvas$/, '');
  const app = Reflect.get(window, containerId) as { canvas?: unknown; historyManager?: HistoryManager } | undefined;
  const manager = app?.canvas === canvas ? app.historyManager : undefined;
  if (!manager?.suspendHistory) return undefined;
  return {
    isGuide: ({ id }) => id === 'montage-area' || id === 'overlay-mask',
    isBusy: () => manager.skipHistory,
    history: {
      reloads: true,
      commit(step): void {
        manager.flushPendingSave?.();
        manager.suspendHistory();
        try {
          step.apply();
        } finally {
          manager.resumeHistory();
        }
        manager.saveState();
      },
      canUndo(): boolean {
        manager.flushPendingSave?.();
        return manager.currentIndex > 0;
      },
      undo: () => manager.undo(),
    },
  };
}
