import browser from 'webextension-polyfill';
import { attempt } from '../protocol/errors';
import type { Credentials } from '../protocol/handshake';
import type { AgentInfo, PopupState } from '../protocol/popup';
import type { TabEvent } from '../protocol/tab';
import { GrantBook, type SavedGrants } from './grant-book';
import { HubConnection } from './hub-connection';
import { SharedTabs } from './shared-tabs';

/** Activity is only shown, so it is saved at leisure. Grants are saved at once. */
const SAVE_ACTIVITY_MS = 1000;
/** A hub that was down when the last grant ended should still hear of it soon after it returns. */
const EAGER_AFTER_CHANGE_MS = 60_000;

/** The state of one run of the background worker: it joins the shared tabs to the hub. */
export class Worker {
  readonly tabs: SharedTabs;
  readonly hub: HubConnection;
  /** The popup and first-run pages that are open, each waiting to hear of a change. */
  readonly watchers = new Set<() => void>();
  private agents: AgentInfo[] = [];
  /** Starts at random, so that a page never mistakes a new worker's state for one it has seen. */
  private version = Math.floor(Math.random() * 2 ** 40);
  private eagerUntil = 0;
  private saving?: ReturnType<typeof setTimeout>;

  static async load(): Promise<Worker> {
    const [{ hub }, { grants }] = await Promise.all([
      browser.storage.local.get('hub'),
      browser.storage.session.get('grants'),
    ]);
    return new Worker(hub as Credentials | undefined, new GrantBook(grants as SavedGrants | undefined));
  }

  private constructor(
    credentials: Credentials | undefined,
    private readonly book: GrantBook,
  ) {
    this.tabs = new SharedTabs(book, (forHub) => {
      if (!forHub) return this.activityChanged();
      this.eagerUntil = Date.now() + EAGER_AFTER_CHANGE_MS;
      this.grantsChanged();
    });
    this.hub = new HubConnection(credentials, {
      isEager: () => book.saved.live.length > 0 || Date.now() < this.eagerUntil || this.watchers.size > 0,
      changed: () => {
        this.agents = [];
        this.tabs.setConnected(this.hub.status === 'connected');
        this.grantsChanged();
      },
      handlers: {
        agents: ({ agents }) => {
          this.agents = agents;
          this.publish();
        },
        tab: ({ route, ...args }) => this.tabs.run(route, args),
        activities: ({ grantId, activities }) => this.tabs.record(grantId, activities),
        // Socket traffic keeps Chrome's worker alive. Firefox counts only calls to the extension API.
        ping: () => void browser.runtime.getPlatformInfo(),
      },
    });
    void this.hub.connect();
  }

  get state(): PopupState & { version: number } {
    const shared = this.book.saved.live.map(({ tabId, title, origin, agent, recent }) => {
      return { tabId, title, origin, agent, recent };
    });
    return { version: this.version, hub: this.hub.status, agents: this.agents, shared };
  }

  /** Which tab and document speak is taken from `sender`, never from the message. */
  async hear(event: TabEvent, sender: browser.Runtime.MessageSender & { documentId?: string }): Promise<unknown> {
    const { grantId } = event;
    const grant = this.tabs.heldBy(grantId, { ...sender, tabId: sender.tab?.id });
    // A tab that missed the end of its grant learns of it now.
    if (!grant) return event.type === 'wake' ? this.book.endReason(grantId) : undefined;
    if (event.type === 'ended') this.tabs.end(grantId, event.reason);
    if (event.type === 'picture') this.tabs.setPicture(grant, event.pictureId);
    if (event.type === 'subject') return attempt(() => this.hub.peer.call('subject', { grantId, point: event.point }));
    return undefined;
  }

  private grantsChanged(): void {
    this.save();
    if (this.hub.status === 'connected') {
      this.hub.peer.notify('report', { ...this.book.report(), browserName: navigator.userAgent });
    }
    this.publish();
  }

  private activityChanged(): void {
    this.saving ??= setTimeout(() => this.save(), SAVE_ACTIVITY_MS);
    this.publish();
  }

  private save(): void {
    clearTimeout(this.saving);
    this.saving = undefined;
    void browser.storage.session.set({ grants: this.book.saved });
  }

  private publish(): void {
    this.version++;
    for (const watcher of this.watchers) watcher();
  }
}
