import { Brush, GripVertical, Hand, Redo2, SquareX, Undo2, X } from 'lucide';
import { activityText, uploadsTag } from '../../ui/activity-text';
import { button, h, icon, iconButton, setText } from '../../ui/dom';
import { t } from '../../ui/i18n';
import type { PageUiActions, PageUiModel } from './model';
import { makeMovable, moveToFreeSpot } from './movable';

function statusOf({ agentName, connected, activity }: PageUiModel): { text: string; tone: string } {
  if (agentName === undefined) return { text: t('barEnded'), tone: '' };
  if (!connected) return { text: t('barOffline'), tone: 'warn' };
  if (!activity) return { text: t('barIdle'), tone: 'good' };
  return { text: activityText(activity), tone: { running: 'busy', done: 'good', failed: 'warn' }[activity.state] };
}

export interface PageBar {
  /** The room that the bar moves in. */
  element: HTMLElement;
  /** Holds the painting tools while the user paints. */
  tools: HTMLElement;
  show(model: PageUiModel, isPainting: boolean): void;
  /** Moves the bar off the editor's controls. */
  settle(): void;
}

/** Built once and then changed in place, so that Take over never misses a click while the agent works. */
export function createPageBar(actions: PageUiActions, startPainting: () => void): PageBar {
  const [dot, name] = [h('span', { class: 'dot' }), h('bdi', { class: 'name clip' })];
  const [status, uploads] = [h('span', { class: 'muted' }), uploadsTag()];
  const handle = h(
    'div',
    { class: 'handle' },
    button({ class: 'quiet grip', 'aria-label': t('moveBar'), title: t('moveBar') }, () => {}, icon(GripVertical)),
    h(
      'div',
      { class: 'who', role: 'status' },
      h('div', { class: 'line' }, dot, name),
      h('div', { class: 'line doing' }, status, uploads),
    ),
  );
  const undo = iconButton(t('undo'), Undo2, () => actions.undo());
  const redo = iconButton(t('redo'), Redo2, () => actions.redo());
  const clear = iconButton(t('clearSelection'), SquareX, () => actions.clearSelection());
  const paintButton = iconButton(t('paintSelection'), Brush, startPainting);
  const takeOver = button({ class: 'primary' }, () => actions.takeOver(), icon(Hand), t('takeOver'));
  const close = iconButton(t('close'), X, () => actions.dismiss());
  const offer = h(
    'div',
    { class: 'shelf offer', role: 'status' },
    h('span', {}, t('selectionReplaced')),
    button({}, () => actions.restoreSelection(), t('restoreSelection')),
  );
  const tools = h('div');
  const progress = h('progress', { 'aria-label': t('running_edit') });
  const buttons = h('div', { class: 'buttons' }, undo, redo, paintButton, clear, takeOver, close);
  const main = h('div', { class: 'main' }, handle, buttons, progress);
  const panel = h('section', { class: 'bar', 'aria-label': 'TabBrush' }, offer, tools, main);
  makeMovable(panel, handle);

  function show(model: PageUiModel, isPainting: boolean): void {
    const { agentName, activity, page } = model;
    const isShared = agentName !== undefined;
    const current = isShared && model.connected ? activity : undefined;
    const { text, tone } = statusOf(model);
    setText(name, agentName ?? 'TabBrush');
    setText(status, text);
    dot.dataset.tone = tone;
    uploads.hidden = !current?.uploads;
    progress.hidden = current?.state !== 'running' || current.progress === undefined;
    progress.value = current?.progress ?? 0;
    undo.hidden = redo.hidden = page.history !== 'bridge';
    panel.classList.toggle('with-history', !undo.hidden);
    undo.ariaDisabled = String(!page.canUndo);
    redo.ariaDisabled = String(!page.canRedo);
    clear.ariaDisabled = String(model.owner === 'none');
    paintButton.ariaPressed = String(isPainting);
    paintButton.hidden = clear.hidden = takeOver.hidden = !isShared;
    close.hidden = isShared;
    offer.hidden = !isShared || !model.canRestore;
  }

  return { element: h('div', { class: 'room' }, panel), tools, show, settle: () => moveToFreeSpot(panel) };
}
