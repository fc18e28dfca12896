import { Brush } from 'lucide';
import browser from 'webextension-polyfill';
import type { Activity, SharedTab } from '../protocol/popup';
import { activityText, uploadsTag } from '../ui/activity-text';
import { button, h, icon, setText } from '../ui/dom';
import { t } from '../ui/i18n';
import { redraw } from './redraw';
import { askUntilAnswered } from './worker-link';

export interface SharedCard {
  element: HTMLElement;
  show(tab: SharedTab): void;
}

/** Runs what the user asked for, and shows them why if it fails. */
export type Run = (work: () => Promise<unknown>) => void;

function activityRow(activity: Activity): HTMLElement {
  const time = new Date(activity.at).toLocaleTimeString(t('language'), { timeStyle: 'short' });
  return h(
    'li',
    { class: 'row' },
    h('span', { class: activity.state === 'failed' ? 'error' : '' }, activityText(activity)),
    activity.uploads && uploadsTag(),
    h('time', { class: 'muted' }, time),
  );
}

async function goToTab(tabId: number): Promise<void> {
  const { windowId } = await browser.tabs.update(tabId, { active: true });
  if (windowId !== undefined) await browser.windows.update(windowId, { focused: true });
  window.close();
}

async function paint(tabId: number): Promise<void> {
  await askUntilAnswered((api) => api.paintSelection(tabId));
  window.close();
}

/** One shared tab. Its buttons stay the same elements while the agent works, so Stop sharing never misses a click. */
export function sharedCard(tabId: number, isCurrent: boolean, run: Run): SharedCard {
  const titleId = `title-${tabId}`;
  const title = h('bdi', { id: titleId, class: 'clip' });
  const [agent, origin] = [h('strong', { class: 'clip' }), h('span', { class: 'clip muted' })];
  const recent = h('ul', { class: 'recent', 'aria-label': t('recent') });
  const stop = button(
    { 'aria-describedby': titleId },
    () => run(() => askUntilAnswered((api) => api.stopSharing(tabId))),
    t('stopSharing'),
  );
  const element = h(
    'div',
    { class: 'card stack' },
    h(
      'div',
      { class: 'lines' },
      h('div', { class: 'row' }, h('span', { class: 'dot', 'data-tone': 'busy' }), agent),
      isCurrent ? title : button({ class: 'link' }, () => run(() => goToTab(tabId)), title),
      origin,
    ),
    recent,
    h(
      'div',
      { class: 'row even' },
      isCurrent && button({ class: 'primary' }, () => run(() => paint(tabId)), icon(Brush), t('paintSelection')),
      stop,
    ),
  );

  function show(tab: SharedTab): void {
    setText(agent, t('sharedWith', tab.agent.name));
    setText(title, tab.title || tab.origin);
    setText(origin, tab.origin);
    const latest = tab.recent.slice(0, isCurrent ? 4 : 2);
    redraw(recent, latest, () => latest.map(activityRow));
  }

  return { element, show };
}
