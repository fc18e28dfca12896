import type { FabricCanvas } from '../fabric/types';
import type { Editor, EditorHistory } from './editor';

type Hook = Partial<Pick<EditorHistory, 'commit' | 'canUndo' | 'undo'>> & Pick<Editor, 'artboard' | 'isBusy'>;

/** An editor whose authors set `canvas.tabbrush`, as docs/editors.md describes. */
export function hookedEditor(canvas: FabricCanvas): Editor | undefined {
  const hook = (canvas as { tabbrush?: Hook }).tabbrush;
  if (!hook) return undefined;
  const { commit, canUndo, undo } = hook;
  return {
    artboard: hook.artboard?.bind(hook),
    isBusy: hook.isBusy?.bind(hook),
    history: commit &&
      canUndo &&
      undo && { commit: commit.bind(hook), canUndo: canUndo.bind(hook), undo: undo.bind(hook) },
  };
}
