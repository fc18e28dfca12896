import browser from 'webextension-polyfill';
import { attempt, rejected } from '../protocol/errors';
import type { PopupApi } from '../protocol/popup';
import { probeTab } from './inject';
import { TabLink } from './tab-link';
import type { Worker } from './worker';

/** What one open popup or first-run page may do. `closed` aborts when it closes. */
export function createPopupApi(loading: Promise<Worker>, closed: AbortSignal): PopupApi {
  let outlined: TabLink | undefined;
  let waiting: (() => void)[] = [];
  const wake = (): void => {
    for (const resolve of waiting) resolve();
    waiting = [];
  };
  void loading.then((worker) => {
    if (closed.aborted) return;
    worker.watchers.add(wake);
    void worker.hub.connect();
    closed.addEventListener('abort', () => {
      worker.watchers.delete(wake);
      outlined?.close();
    });
  });

  return {
    async state(seen) {
      const worker = await loading;
      if (worker.state.version === seen) await new Promise<void>((resolve) => waiting.push(resolve));
      return worker.state;
    },
    pair: async (code) => (await loading).hub.pair(code),
    probe: probeTab,
    async highlight(tabId, canvas) {
      outlined?.close();
      if (!canvas) return;
      outlined = new TabLink({ tabId, frameId: canvas.frameId });
      outlined.send((tab) => tab.highlight(canvas.canvasId));
    },
    share: (tabId, agentId, canvas) =>
      attempt(async () => {
        const worker = await loading;
        const agent = worker.state.agents.find((connected) => connected.agentId === agentId);
        if (!agent) throw rejected('agent_gone', 'That agent is no longer connected.');
        await worker.tabs.share(tabId, agent, canvas);
      }),
    stopSharing: async (tabId) => (await loading).tabs.endInTab(tabId, 'revoked'),
    paintSelection: async (tabId) => (await loading).tabs.paint(tabId),
    async openFileCenter() {
      const { url } = await (await loading).hub.peer.call('fileCenter', {});
      await browser.tabs.create({ url });
    },
  };
}
