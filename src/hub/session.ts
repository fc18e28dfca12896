import { setMaxListeners } from 'node:events';
import QuickLru from 'quick-lru';
import { abortable, within } from '../protocol/abort';
import type { Binary } from '../protocol/binary';
import { fail, type TabBrushError } from '../protocol/errors';
import type { GrantInfo, HubToBrowser } from '../protocol/hub';
import type { Peer } from '../protocol/peer';
import type { Activity } from '../protocol/popup';
import type { Mapping, TabArguments, TabCommand, TabResult } from '../protocol/tab';
import type { Base } from './base';
import { LastSource } from './last-source';
import type { SessionEntry } from './session-log';

/** Blobs reach Node as bytes. */
type InNode<T> = { [K in keyof T]: T[K] extends Binary ? Uint8Array : T[K] };

export type BrowserPeer = Pick<Peer<HubToBrowser>, 'call' | 'notify'>;

export const PAGE_TIMEOUT_MS = 15_000;
const VIEWS_KEPT = 100;
const SHOW_MS = 80;

export function pageTimeout(): TabBrushError {
  return fail(
    'action_timeout',
    'The page did not answer in time. Its tab may be frozen, or show a dialog: ask the user to open the tab.',
  );
}

/** A grant, a live connection and one picture. */
export class Session {
  private readonly lifetime = new AbortController();
  readonly ended = this.lifetime.signal;
  /** The last frame stored, whose strips the next can reuse. */
  base?: Base;
  readonly lastSource = new LastSource();
  /** What the page last said, for when it is frozen. */
  lastState?: TabResult<'state'>;
  /** Resolves once the first attempt to store the picture is over, with what went wrong if it failed. */
  opened: Promise<string | undefined> = Promise.resolve(undefined);
  /** The ID of the `request_edit` that is running. */
  runningEdit?: string;
  readonly views = new QuickLru<string, Mapping>({ maxSize: VIEWS_KEPT });
  private readonly unshown: Activity[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly entry: SessionEntry,
    readonly grant: GrantInfo,
    private readonly browser: BrowserPeer,
  ) {
    // Each waiting command listens to it.
    setMaxListeners(0, this.ended);
  }

  async call<C extends TabCommand>(
    command: C,
    args: InNode<TabArguments<C>>,
    timeout = PAGE_TIMEOUT_MS,
  ): Promise<InNode<TabResult<C>>> {
    this.ended.throwIfAborted();
    const { grantId, pictureId } = this.grant;
    const route = { grantId, pictureId, command, deadline: Date.now() + timeout };
    const answer = abortable(this.browser.call('tab', { ...args, route }), this.ended);
    return (await within(timeout, answer, () => Promise.reject(pageTimeout()))) as InNode<TabResult<C>>;
  }

  /** Runs `work` after all earlier work. If `signal` aborts first, it never starts. */
  inOrder<T>(work: () => Promise<T>, signal: AbortSignal = this.ended): Promise<T> {
    const earlier = this.queue;
    const result = abortable(earlier, signal).then(work);
    this.queue = Promise.allSettled([earlier, result]).then(() => undefined);
    return result;
  }

  show(activity: Omit<Activity, 'at'>): void {
    // An agent's calls come in bursts, and the news of one would hold up the next. News of an upload does not wait.
    if (this.unshown.push({ ...activity, at: Date.now() }) === 1) setTimeout(() => this.sendActivities(), SHOW_MS);
    if (activity.uploads) this.sendActivities();
  }

  /** Tells the user what is being done while it lasts, and how it went. */
  async showing<T>(activity: Omit<Activity, 'at' | 'state'>, work: () => Promise<T>): Promise<T> {
    const running = setTimeout(() => this.show({ ...activity, state: 'running' }), activity.uploads ? 0 : 300);
    let state: Activity['state'] = 'failed';
    try {
      const result = await work();
      state = 'done';
      return result;
    } finally {
      clearTimeout(running);
      this.show({ ...activity, state });
    }
  }

  end(reason: TabBrushError): void {
    this.lastSource.forget();
    this.lifetime.abort(reason);
  }

  private sendActivities(): void {
    const activities = this.unshown.splice(0);
    if (activities.length > 0) this.browser.notify('activities', { grantId: this.grant.grantId, activities });
  }
}
