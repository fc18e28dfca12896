import browser from 'webextension-polyfill';
import { unwrap } from '../protocol/errors';
import { randomId } from '../protocol/handshake';
import { cutLabel, LIMITS } from '../protocol/limits';
import type { Activity, AgentInfo, CanvasChoice } from '../protocol/popup';
import { endedError, type EndReason, type Route } from '../protocol/tab';
import type { DocumentAddress, Grant, GrantBook } from './grant-book';
import { reachFrames } from './inject';
import { TabLink } from './tab-link';

/** Holds the way in to each shared tab. No command reaches a tab but through a live grant here. */
export class SharedTabs {
  private readonly links = new Map<string, TabLink>();
  private connected = false;
  private pictureReport?: ReturnType<typeof setTimeout>;
  private nextPictureAt = 0;

  /** `changed` is told whether the hub needs to hear of the change. */
  constructor(
    readonly book: GrantBook,
    private readonly changed: (forHub: boolean) => void,
  ) {
    for (const grant of book.saved.live) this.resume(grant);
  }

  async share(tabId: number, agent: AgentInfo, { frameId, canvasId }: CanvasChoice): Promise<void> {
    const [frames, { title = '' }] = await Promise.all([reachFrames(tabId), browser.tabs.get(tabId)]);
    const frame = frames.find((reached) => reached.frameId === frameId);
    if (!frame) throw endedError('closed');
    const grantId = randomId();
    const link = new TabLink(frame);
    this.endInTab(tabId, 'taken_over');
    try {
      const { pictureId } = unwrap(await link.call((tab) => tab.share(grantId, agent.name, canvasId)));
      const { documentId, origin } = frame;
      const shown = cutLabel(title);
      const grant = { grantId, tabId, frameId, documentId, agent, pictureId, title: shown, origin, recent: [] };
      this.endInTab(tabId, 'taken_over');
      this.book.add(grant);
      this.resume(grant, link);
    } catch (error) {
      link.close();
      throw error;
    }
    this.changed(true);
  }

  async run(route: Route, args: object): Promise<unknown> {
    const { grantId } = route;
    try {
      const link = this.links.get(grantId);
      if (!link) throw endedError('closed');
      const result = unwrap(await link.call((tab) => tab.run(route, args)));
      if (!this.book.get(grantId)) throw endedError('closed');
      return result;
    } catch (error) {
      throw this.book.get(grantId) ? error : endedError(this.book.endReason(grantId));
    }
  }

  /** The live grant with this ID, if it belongs to that very document. */
  heldBy(grantId: string, sender: Partial<DocumentAddress>): Grant | undefined {
    const grant = this.book.get(grantId);
    const keys = ['tabId', 'frameId', 'documentId'] as const;
    return grant && keys.every((key) => grant[key] === sender[key]) ? grant : undefined;
  }

  setPicture(grant: Grant, pictureId: string): void {
    if (grant.pictureId === pictureId) return;
    grant.pictureId = pictureId;
    // Each picture costs the hub a session and a project, and a page can claim as many as it likes.
    this.pictureReport ??= setTimeout(
      () => {
        this.pictureReport = undefined;
        this.nextPictureAt = Date.now() + 1000 / LIMITS.picturesPerSecond;
        this.changed(true);
      },
      Math.max(0, this.nextPictureAt - Date.now()),
    );
  }

  record(grantId: string, activities: Activity[]): void {
    const grant = this.book.get(grantId);
    if (!grant) return;
    for (const activity of activities) this.book.record(grant, activity);
    this.show(grant);
    this.changed(false);
  }

  setConnected(connected: boolean): void {
    if (connected === this.connected) return;
    this.connected = connected;
    this.book.interrupt();
    for (const grant of this.book.saved.live) this.show(grant);
  }

  paint(tabId: number): void {
    const grantId = this.book.ofTab(tabId)?.grantId;
    if (grantId) this.links.get(grantId)?.send((tab) => tab.paint(grantId));
  }

  endInTab(tabId: number, reason: EndReason): void {
    const grant = this.book.ofTab(tabId);
    if (grant) this.end(grant.grantId, reason);
  }

  end(grantId: string, reason: EndReason): void {
    const grant = this.book.end(grantId, reason);
    if (!grant) return;
    const link = this.links.get(grantId);
    this.links.delete(grantId);
    link?.send((tab) => tab.end(grantId, reason));
    link?.close();
    setBadge(grant.tabId, '');
    this.changed(true);
  }

  /** A stopped worker saw nothing, so the tab is asked what became of its grant. */
  private resume(grant: Grant, link = new TabLink(grant)): void {
    const { grantId } = grant;
    this.links.set(grantId, link);
    setBadge(grant.tabId, 'AI');
    link.closed.addEventListener('abort', () => this.end(grantId, 'closed'));
    link.send(async (tab) => {
      const now = await tab.check(grantId);
      if ('ended' in now) this.end(grantId, now.ended);
      else this.setPicture(grant, now.pictureId);
    });
    this.show(grant);
    if (link.closed.aborted) this.end(grantId, 'closed');
  }

  private show({ grantId, recent }: Grant): void {
    const activity = recent.find(({ state }) => state === 'running') ?? recent[0];
    this.links.get(grantId)?.send((tab) => tab.show(grantId, { connected: this.connected, activity }));
  }
}

function setBadge(tabId: number, text: string): void {
  // The tab may have closed already.
  browser.action.setBadgeText({ tabId, text }).catch(() => undefined);
}
