import { expose } from 'comlink';
import browser from 'webextension-polyfill';
import { attempt } from '../protocol/errors';
import { portEndpoint } from '../protocol/port-endpoint';
import { endedError, type TabApi } from '../protocol/tab';
import { PageLink } from './page-link';
import { Share } from './share';
import { outlineCanvas } from './ui/canvas-outline';

/** Answers the background worker, for as long as this document lives. */
export function serveTab(): void {
  const page = new PageLink();
  let share: Share | undefined;
  const shareOf = (grantId: string): Share | undefined => (share?.grantId === grantId ? share : undefined);

  browser.runtime.onConnect.addListener((port) => {
    const connection = new AbortController();
    let served: Share | undefined;
    port.onDisconnect.addListener(() => {
      connection.abort();
      served?.wakeWorker();
    });
    const api: TabApi = {
      probe: () => attempt(() => page.call('probe', {})),
      async highlight(canvasId) {
        const canvas = (await page.call('probe', {})).canvases.find((found) => found.canvasId === canvasId);
        if (canvas && !connection.signal.aborted) outlineCanvas(canvas.clientRect, connection.signal);
      },
      share: (grantId, agentName, canvasId) =>
        attempt(async () => {
          share?.end('taken_over');
          share?.remove();
          served = share = new Share(grantId, agentName, page, await page.call('attach', { canvasId }));
          return { pictureId: share.pictureId };
        }),
      check(grantId) {
        served = shareOf(grantId);
        return served && !served.ended ? { pictureId: served.pictureId } : { ended: served?.ended ?? 'closed' };
      },
      run: (route, args) =>
        attempt(() => shareOf(route.grantId)?.run(route, args) ?? Promise.reject(endedError('closed'))),
      show: (grantId, status) => shareOf(grantId)?.show(status),
      paint: (grantId) => shareOf(grantId)?.paint(),
      end: (grantId, reason) => shareOf(grantId)?.end(reason),
    };
    expose(api, portEndpoint(port));
  });
}
