import { wrap, type Remote } from 'comlink';
import browser from 'webextension-polyfill';
import { POPUP_PORT, type PopupApi, type PopupState } from '../protocol/popup';
import { portEndpoint } from '../protocol/port-endpoint';
import { t } from '../ui/i18n';

const RETRY_MS = 300;

interface Connection {
  api: Remote<PopupApi>;
  /** Comlink leaves calls pending when the other end goes away, so each call also waits on this. */
  waiting: Set<(error: Error) => void>;
}

let connection: Connection | undefined;

function connect(): Connection {
  const port = browser.runtime.connect({ name: POPUP_PORT });
  const opened: Connection = { api: wrap<PopupApi>(portEndpoint(port)), waiting: new Set() };
  port.onDisconnect.addListener(() => {
    connection = undefined;
    for (const reject of opened.waiting) reject(new Error(t('workerStopped')));
  });
  return opened;
}

/** Calls the background worker, which starts again if it had stopped. */
export function askWorker<T>(call: (api: Remote<PopupApi>) => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const { api, waiting } = (connection ??= connect());
    waiting.add(reject);
    call(api)
      .then(resolve, reject)
      .finally(() => waiting.delete(reject));
  });
}

/** Shows the worker's state, now and at each change, for as long as the page lives. */
export async function watchState(show: (state: PopupState) => void): Promise<never> {
  let last: (PopupState & { version: number }) | undefined;
  for (;;) {
    const seen = last;
    last = await askWorker((api) => api.state(seen?.version)).catch(() => undefined);
    // The hub connection dies with the worker, so nothing may go on saying "connected".
    show(last ?? { hub: 'connecting', agents: [], shared: seen?.shared ?? [] });
    if (last) continue;
    // A hidden page gets no frames, so a forgotten tab does not keep waking the worker.
    await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), RETRY_MS));
  }
}
