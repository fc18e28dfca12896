import { wrap } from 'comlink';
import browser from 'webextension-polyfill';
import { abortable } from '../protocol/abort';
import { portEndpoint } from '../protocol/port-endpoint';
import { endedError, type TabApi } from '../protocol/tab';
import type { DocumentAddress } from './grant-book';

type RemoteTab = { [K in keyof TabApi]: (...args: Parameters<TabApi[K]>) => Promise<Awaited<ReturnType<TabApi[K]>>> };

/** A Port to the content script of one document. It closes when that document goes away. */
export class TabLink {
  private readonly lifetime = new AbortController();
  readonly closed = this.lifetime.signal;
  private readonly port: browser.Runtime.Port;
  private readonly remote: RemoteTab;

  constructor({ tabId, frameId, documentId }: DocumentAddress) {
    this.port = browser.tabs.connect(tabId, documentId ? ({ documentId } as object) : { frameId });
    this.port.onDisconnect.addListener(() => {
      // Reading the error marks it as handled.
      void browser.runtime.lastError;
      this.lifetime.abort(endedError('closed'));
    });
    this.remote = wrap(portEndpoint(this.port)) as RemoteTab;
  }

  /** comlink never rejects a call whose other end has gone, so this does. */
  async call<T>(use: (tab: RemoteTab) => Promise<T>): Promise<T> {
    this.closed.throwIfAborted();
    return abortable(use(this.remote), this.closed);
  }

  send(use: (tab: RemoteTab) => Promise<unknown>): void {
    this.call(use).catch(() => undefined);
  }

  close(): void {
    this.port.disconnect();
    this.lifetime.abort(endedError('closed'));
  }
}
