import browser from 'webextension-polyfill';
import { fail, failureOf } from '../protocol/errors';
import { PROTOCOL_VERSION, type Credentials } from '../protocol/handshake';
import type { BrowserToHub, HubToBrowser } from '../protocol/hub';
import { readPairingCode } from '../protocol/pairing-code';
import type { Handlers, Peer } from '../protocol/peer';
import type { HubStatus, PairResult } from '../protocol/popup';
import { openHubSocket, type HubSocket } from './hub-socket';

const RETRY_MS = 500;

interface Owner {
  handlers: Handlers<HubToBrowser>;
  changed(): void;
  /** Whether someone is waiting for the hub. If not, the alarm's pace is enough. */
  isEager(): boolean;
}

type Trouble = Extract<HubStatus, 'offline' | 'refused' | 'hub_outdated' | 'extension_outdated'>;

async function dial(credentials: Credentials): Promise<HubSocket | Trouble> {
  try {
    const socket = await openHubSocket(credentials);
    if (socket.version === PROTOCOL_VERSION) return socket;
    socket.close();
    return socket.version < PROTOCOL_VERSION ? 'hub_outdated' : 'extension_outdated';
  } catch (error) {
    return failureOf(error).reason === 'refused' ? 'refused' : 'offline';
  }
}

/** Pairs with a hub, and keeps one connection to it. */
export class HubConnection {
  status: HubStatus;
  private socket?: HubSocket;
  private dialling = false;
  private retry?: ReturnType<typeof setTimeout>;

  constructor(
    private credentials: Credentials | undefined,
    private readonly owner: Owner,
  ) {
    this.status = credentials ? 'connecting' : 'unpaired';
  }

  get peer(): Peer<BrowserToHub> {
    if (!this.socket) throw fail('hub_unavailable', 'The TabBrush hub is not running.');
    return this.socket.peer;
  }

  async connect(): Promise<void> {
    if (!this.credentials || this.socket || this.dialling) return;
    clearTimeout(this.retry);
    this.dialling = true;
    const result = await dial(this.credentials);
    this.dialling = false;
    // Pairing may have made a connection meanwhile.
    if (typeof result === 'string') this.lose(result);
    else if (this.socket) result.close();
    else this.adopt(result);
  }

  async pair(code: string): Promise<PairResult> {
    const once = await readPairingCode(code);
    if (!once) return 'malformed';
    const result = await dial(once);
    if (typeof result === 'string') return result === 'offline' ? 'unreachable' : result;
    this.credentials = result.lasting;
    this.adopt(result);
    await browser.storage.local.set({ hub: result.lasting });
    return 'paired';
  }

  private adopt(socket: HubSocket): void {
    const before = this.socket;
    this.socket = socket;
    before?.close();
    socket.peer.serve<HubToBrowser>(this.owner.handlers);
    socket.peer.closed.addEventListener('abort', () => {
      if (this.socket !== socket) return;
      this.socket = undefined;
      this.lose('offline');
    });
    this.status = 'connected';
    this.owner.changed();
    // Wakes a stopped worker to look for the hub again.
    void browser.alarms.create('reconnect', { periodInMinutes: 0.5 });
  }

  private lose(trouble: Trouble): void {
    if (this.socket) return;
    if (this.status !== trouble) {
      this.status = trouble;
      this.owner.changed();
    }
    if (!this.owner.isEager()) return;
    // Any extension call resets the worker's idle timer, which would otherwise end these retries.
    void browser.runtime.getPlatformInfo();
    this.retry = setTimeout(() => void this.connect(), trouble === 'offline' ? RETRY_MS : 10 * RETRY_MS);
  }
}
