// yft-design records a step only through its Pinia stores, which save it to IndexedDB a moment later.
import type { FabricCanvas, FabricObject } from '../fabric/types';
import { sleep, until } from '../wait';
import type { Editor } from './editor';

interface Templates {
  addElement(target: FabricObject): void;
  /** Its own spelling. It saves the object as it is before the change. */
  modifedElement(target: FabricObject, changes: object): void;
  deleteElement(target: FabricObject): void;
}

interface Snapshots {
  canUndo: boolean;
  unDo(): Promise<void>;
  $onAction(listener: (action: { name: string; after(done: () => void): void }) => void, detached: true): () => void;
}

interface VueRoot {
  __vue_app__?: { config: { globalProperties: { $pinia?: { _s: Map<string, unknown> } } } };
}

const SAVE_MS = 3000;
/** Undoing a deletion loads the object again without waiting for it. */
const RELOAD_MS = 150;

export function yftDesign(canvas: FabricCanvas): Editor | undefined {
  if (!canvas._objects.some(({ id }) => id === 'WorkSpaceDrawType')) return undefined;
  const root = canvas.lowerCanvasEl.closest('[data-v-app]') as VueRoot | null;
  const stores = root?.__vue_app__?.config.globalProperties.$pinia?._s;
  const templates = stores?.get('Templates') as Templates | undefined;
  const snapshots = stores?.get('snapshot') as Snapshots | undefined;
  if (!templates?.modifedElement || !snapshots) return undefined;
  let isSaving = false;
  return {
    isGuide: ({ id, type }) => /^WorkSpace(?!Draw)/.test(String(id)) || /referenceline/i.test(type),
    isBusy: () => isSaving,
    history: {
      reloads: true,
      commit({ kind, target, apply }): void {
        isSaving = true;
        const stop = snapshots.$onAction(({ name, after }) => {
          if (name === 'addSnapshot') after(() => (isSaving = false));
        }, true);
        void until(() => !isSaving, SAVE_MS).then(() => {
          isSaving = false;
          stop();
        });
        if (kind === 'modify') templates.modifedElement(target, {});
        if (kind === 'remove') templates.deleteElement(target);
        apply();
        if (kind === 'add') templates.addElement(target);
      },
      canUndo: () => snapshots.canUndo,
      async undo(): Promise<void> {
        const count = canvas._objects.length;
        await snapshots.unDo();
        if (canvas._objects.length === count) await sleep(RELOAD_MS);
      },
    },
  };
}
