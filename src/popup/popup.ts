import { BookOpen, FolderOpen } from 'lucide';
import browser from 'webextension-polyfill';
import type { PopupState, SharedTab } from '../protocol/popup';
import { button, h, icon } from '../ui/dom';
import { failureText } from '../ui/failure-text';
import { t } from '../ui/i18n';
import { hubView, needsPairing } from './hub-status';
import { SharePanel } from './share-panel';
import { sharedCard, type Run, type SharedCard } from './shared-card';
import { askWorker, watchState } from './worker-link';

export async function showPopup(): Promise<void> {
  const [{ id: currentId = browser.tabs.TAB_ID_NONE } = {}] = await browser.tabs.query({
    active: true,
    currentWindow: true,
  });
  const problem = h('p', { class: 'error', role: 'alert' });
  const run: Run = (work) => {
    problem.textContent = '';
    work().catch((error: unknown) => (problem.textContent = failureText(error)));
  };

  const hub = hubView();
  hub.help.classList.add('card');
  const sharePanel = new SharePanel(currentId, run);
  const others = h('section', { class: 'stack', hidden: '' }, h('h2', {}, t('otherTabs')));
  const openFiles = (): void => run(() => askWorker((api) => api.openFileCenter()));
  const fileCenter = button({ class: 'quiet' }, openFiles, icon(FolderOpen), t('fileCenter'));
  const openGuide = (): void => run(() => browser.tabs.create({ url: '/welcome.html' }));

  document.documentElement.lang = t('language');
  document.body.append(
    h('header', { class: 'row' }, h('img', { src: '/icon.svg', alt: '' }), h('h1', {}, 'TabBrush'), hub.pill),
    h('main', { class: 'stack' }, problem, hub.help, sharePanel.element, others),
    h('footer', { class: 'row' }, fileCenter, button({ class: 'quiet' }, openGuide, icon(BookOpen), t('guide'))),
  );

  const cards = new Map<number, SharedCard>();
  function showShared(shared: SharedTab[]): void {
    for (const [tabId, card] of cards) {
      if (shared.some((tab) => tab.tabId === tabId)) continue;
      card.element.remove();
      cards.delete(tabId);
    }
    for (const tab of shared) {
      const card = cards.get(tab.tabId) ?? sharedCard(tab.tabId, tab.tabId === currentId, run);
      cards.set(tab.tabId, card);
      card.show(tab);
      if (card.element.isConnected) continue;
      if (tab.tabId === currentId) sharePanel.element.before(card.element);
      else others.append(card.element);
    }
    others.hidden = shared.every(({ tabId }) => tabId === currentId);
  }

  await watchState((state: PopupState) => {
    hub.show(state.hub);
    sharePanel.show(state);
    showShared(state.shared);
    fileCenter.ariaDisabled = String(state.hub !== 'connected');
    if (needsPairing(state.hub) && document.activeElement === document.body) hub.help.querySelector('input')?.focus();
  });
}
