// Works an unknown editor's undo as its user would: by its button, or else by the shortcut.
import { upperCanvases } from '../fabric/find';
import { usesPromises } from '../fabric/objects';
import type { FabricCanvas } from '../fabric/types';
import { Overrides } from '../overrides';
import { sleep, until } from '../wait';

/** The word alone, or with its shortcut. "Undo send" and its like are about something else. */
const UNDO_LABEL =
  /^\W*(undo|撤销|撤銷|撤回|復原|元に戻す|실행 취소|rückgängig|deshacer|desfazer|отменить)\s*(\(?\s*(ctrl|cmd|⌘).*)?$/i;
const UNDO_NAME = /^((btn|button|tool|toolbar|action|history)[-_]?)?undo([-_]?(btn|button))?$/i;
/** How long an editor may take to show any sign of an undo. */
const REACTION_MS = 400;
const LOAD_MS = 15_000;
/** Editors finish up in callbacks after the load itself. */
const AFTERMATH_MS = 20;

/** The largest part of the page that holds this canvas and no other, so that no other canvas is undone. */
function scopeOf(canvas: FabricCanvas): Element {
  const others = upperCanvases().filter((upper) => upper !== canvas.upperCanvasEl);
  let scope: Element = canvas.lowerCanvasEl;
  while (scope.parentElement && !others.some((other) => scope.parentElement?.contains(other)))
    scope = scope.parentElement;
  return scope;
}

export function findUndoButton(canvas: FabricCanvas): HTMLElement | undefined {
  const candidates = scopeOf(canvas).querySelectorAll<HTMLElement>(
    'button, [role=button], [title], [id*=undo i], input[type=button]',
  );
  const buttons = [...candidates].filter((element) => {
    const labels = [element.ariaLabel, element.title, element.getAttribute('value'), element.textContent];
    if (!labels.some((label) => label && UNDO_LABEL.test(label.trim())) && !UNDO_NAME.test(element.id)) return false;
    const leaves = element.matches('a[href]:not([href^="#"], [href^="javascript:"]), form button:not([type=button])');
    return !leaves && element.checkVisibility();
  });
  const outermost = buttons.filter((button) => !buttons.some((other) => other !== button && other.contains(button)));
  // Of two, one belongs to something else on the page, such as a text editor.
  return outermost.length === 1 ? buttons.at(-1) : undefined;
}

function pressUndoKey(canvas: FabricCanvas): void {
  const modifier = /Mac/.test(navigator.platform) ? 'metaKey' : 'ctrlKey';
  const scope = scopeOf(canvas);
  const isShared = upperCanvases().length > 1;
  for (const type of ['keydown', 'keyup']) {
    const init = { key: 'z', code: 'KeyZ', keyCode: 90, which: 90, bubbles: true, composed: true, cancelable: true };
    const stop = (event: Event): void => event.stopPropagation();
    if (isShared) scope.addEventListener(type, stop);
    canvas.upperCanvasEl?.dispatchEvent(new KeyboardEvent(type, { ...init, [modifier]: true }));
    scope.removeEventListener(type, stop);
  }
}

/** Asks for one undo, and waits for any load that it starts. Returns whether the editor did anything. */
export async function requestUndo(canvas: FabricCanvas, byKey: boolean, hasChanged: () => boolean): Promise<boolean> {
  let [loads, finished] = [0, 0];
  const spies = new Overrides();
  const { loadFromJSON } = canvas;
  spies.set(canvas, {
    loadFromJSON(this: FabricCanvas, json: unknown, ...rest: unknown[]): unknown {
      loads++;
      if (usesPromises(canvas))
        return (loadFromJSON.call(this, json, ...rest) as Promise<unknown>).finally(() => finished++);
      const [done, ...more] = rest;
      const finish = (...args: unknown[]): unknown => {
        finished++;
        return typeof done === 'function' && done(...args);
      };
      return loadFromJSON.call(this, json, finish, ...more);
    },
  });
  try {
    const button = byKey ? undefined : findUndoButton(canvas);
    if (button) button.click();
    else pressUndoKey(canvas);
    if (!(await until(() => loads > 0 || hasChanged(), REACTION_MS, 20))) return false;
    await until(() => finished >= loads, LOAD_MS);
    await sleep(AFTERMATH_MS);
    return true;
  } finally {
    spies.restore();
  }
}
