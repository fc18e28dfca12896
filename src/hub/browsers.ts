import { EventEmitter, once } from 'node:events';
import type { WebSocket } from 'ws';
import { ifPossible } from '../projects/store';
import { within } from '../protocol/abort';
import type { BrowserToHub, HubToBrowser } from '../protocol/hub';
import type { HandshakeMethods } from '../protocol/handshake';
import type { Peer } from '../protocol/peer';
import type { AgentInfo } from '../protocol/popup';
import { endedError } from '../protocol/tab';
import type { Hub } from './context';
import { fileCenterUrl } from './http';
import { findSubject } from './subject';

/** Under the 30 s after which an idle service worker is stopped. */
const PING_MS = 20_000;
const PING_ANSWER_MS = 30_000;
/** A browser that holds a grant looks for the hub twice a second. */
const RETURN_MS = 3000;

/** The connected browser profiles. */
export class Browsers {
  /** The protocol version of the last extension to come, if it was turned away for it. */
  otherVersion?: number;
  private readonly connected = new Map<string, { socket: WebSocket; peer: Peer<HubToBrowser> }>();
  /** When each was last connected. One that is absent here was, at most, until this hub started. */
  private readonly leftAt = new Map<string, number>();
  /** Every open socket, also one that has not reported yet. */
  private readonly admitted = new Map<WebSocket, string>();
  private readonly startedAt = Date.now();
  private readonly arrivals = new EventEmitter().setMaxListeners(0);

  get count(): number {
    return this.connected.size;
  }

  has(browserId: string): boolean {
    return this.connected.has(browserId);
  }

  /** Gives browsers that have only just dropped the moment they need to come back. */
  async awaitReturn(browserIds: string[]): Promise<void> {
    const absent = [...new Set(browserIds)].filter((browserId) => !this.has(browserId));
    const waits = absent.map(async (browserId) => {
      const remaining = (this.leftAt.get(browserId) ?? this.startedAt) + RETURN_MS - Date.now();
      if (remaining > 0) await once(this.arrivals, browserId, { signal: AbortSignal.timeout(remaining) });
    });
    await Promise.allSettled(waits);
  }

  announce(agents: AgentInfo[]): void {
    for (const { peer } of this.connected.values()) peer.notify('agents', { agents });
  }

  drop(browserId: string): void {
    const browser = this.connected.get(browserId);
    if (!browser) return;
    this.connected.delete(browserId);
    this.leftAt.set(browserId, Date.now());
    browser.peer.close(endedError('disconnected'));
    browser.socket.terminate();
  }

  /** For a browser that is no longer paired. */
  expel(browserId: string): void {
    this.drop(browserId);
    for (const [socket, owner] of this.admitted) if (owner === browserId) socket.terminate();
  }

  serve(hub: Hub, browserId: string, socket: WebSocket, peer: Peer<HubToBrowser>): void {
    this.admitted.set(socket, browserId);
    const isCurrent = (): boolean => this.connected.get(browserId)?.peer === peer;
    const pings = setInterval(() => {
      within(PING_ANSWER_MS, peer.call('ping', {}), () => socket.terminate()).catch(() => undefined);
    }, PING_MS);
    peer.closed.addEventListener('abort', () => {
      clearInterval(pings);
      this.admitted.delete(socket);
      if (isCurrent()) this.drop(browserId);
    });
    peer.serve<Omit<BrowserToHub, keyof HandshakeMethods>>({
      report: (report) => {
        if (!isCurrent()) {
          this.drop(browserId);
          this.connected.set(browserId, { socket, peer });
          peer.closed.addEventListener('abort', () => hub.sessions.disconnect(browserId));
          peer.notify('agents', { agents: hub.agents.list });
          ifPossible(() => hub.pairing.rename(browserId, report.browserName));
        }
        hub.sessions.sync(browserId, peer, report);
        this.arrivals.emit(browserId);
      },
      subject: async ({ grantId, point }, { signal }) => {
        const session = hub.sessions.all.find(
          ({ entry }) => entry.grantId === grantId && entry.browserId === browserId,
        );
        if (!session) throw endedError('closed');
        return (await findSubject(hub, session, { point }, undefined, signal)).mask;
      },
      fileCenter: () => ({ url: fileCenterUrl(hub, browserId) }),
    });
  }
}
