import { wrap, type Remote } from 'comlink';
import browser from 'webextension-polyfill';
import { abortable } from '../protocol/abort';
import { POPUP_PORT, type PopupApi, type PopupState } from '../protocol/popup';
import { portEndpoint } from '../protocol/port-endpoint';
import { t } from '../ui/i18n';

const RETRY_MS = 300;

type Call<T> = (api: Remote<PopupApi>) => Promise<T>;

interface Connection {
  api: Remote<PopupApi>;
  /** Comlink leaves calls pending when the other end goes away, so each call also waits on this. */
  closed: AbortSignal;
}

class WorkerStopped extends Error {}

let connection: Connection | undefined;

function connect(): Connection {
  const port = browser.runtime.connect({ name: POPUP_PORT });
  const lifetime = new AbortController();
  port.onDisconnect.addListener(() => {
    connection = undefined;
    lifetime.abort(new WorkerStopped(t('workerStopped')));
  });
  return { api: wrap<PopupApi>(portEndpoint(port)), closed: lifetime.signal };
}

/** Calls the background worker, which starts again if it had stopped. */
export async function askWorker<T>(call: Call<T>): Promise<T> {
  const { api, closed } = (connection ??= connect());
  return abortable(call(api), closed);
}

/** For a call that does no harm twice: if the worker stops before it answers, the next one is asked. */
export async function askUntilAnswered<T>(call: Call<T>): Promise<T> {
  for (;;) {
    try {
      return await askWorker(call);
    } catch (error) {
      if (!(error instanceof WorkerStopped)) throw error;
      await pause();
    }
  }
}

/** A hidden page gets no frames, so a forgotten tab does not keep waking the worker. */
function pause(): Promise<unknown> {
  return new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), RETRY_MS));
}

/** Shows the worker's state, now and at each change, for as long as the page lives. */
export async function watchState(show: (state: PopupState) => void): Promise<never> {
  let last: (PopupState & { version: number }) | undefined;
  for (;;) {
    const seen = last;
    last = await askWorker((api) => api.state(seen?.version)).catch(() => undefined);
    // The hub connection dies with the worker, so nothing may go on saying "connected".
    show(last ?? { hub: 'connecting', agents: [], shared: seen?.shared ?? [] });
    if (!last) await pause();
  }
}
