import { h, onUser } from '../../ui/dom';
import { t } from '../../ui/i18n';
import { adoptStyles } from './styles';

interface ShieldOptions {
  /** The first takes the focus. */
  content: HTMLElement[];
  onKey(event: KeyboardEvent): void;
  /** The page took the frame out of the document, which empties it. */
  onLost(): void;
  signal: AbortSignal;
}

/**
 * Covers the viewport with a transparent, blank frame that holds `content`. Stopping events would be too late for
 * listeners that the editor put on its window before us; events in another document never reach them at all.
 */
export function raiseShield(layer: HTMLElement, { content, onKey, onLost, signal }: ShieldOptions): void {
  const frame = h('iframe', { class: 'shield', title: t('paintSelection') });
  layer.append(frame);
  const view = frame.contentWindow!;
  const { documentElement, body } = view.document;
  adoptStyles(view.document, view);
  Object.assign(documentElement, { className: 'theme', lang: t('language') });

  const focus = (): void => content[0].focus({ preventScroll: true });
  // Tab goes round within the frame, where the editor cannot hear it.
  const [before, after] = [h('span', { tabindex: '0' }), h('span', { tabindex: '0' })];
  after.addEventListener('focus', focus);
  before.addEventListener('focus', () => [...body.querySelectorAll('button')].findLast((b) => !b.hidden)?.focus());
  body.append(before, ...content, after);
  focus();

  view.addEventListener('pagehide', onLost, { signal });
  for (const type of ['keydown', 'keypress', 'keyup'] as const) {
    onUser(view, type, onKey, { signal });
    // An editor's focus trap may take the focus back, and keys then arrive in its own document.
    const divert = (event: KeyboardEvent): void => {
      event.stopImmediatePropagation();
      event.preventDefault();
      focus();
      onKey(event);
    };
    onUser(window, type, divert, { capture: true, signal });
  }
  signal.addEventListener('abort', () => frame.remove());
}
