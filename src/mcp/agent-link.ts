import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import { connectHub, findHub, type HubClient } from '../home/hub-client';
import { STOPPED_ON_PURPOSE } from '../protocol/hub';

const RETRY_MS = 1000;
const PING_MS = 5000;
const PINGS_MISSED = 4;

/** A hub that hangs must not hang its calls. Pings are counted, not timed, so that a machine's sleep drops nothing. */
function dropWhenSilent(socket: WebSocket): void {
  let unanswered = 0;
  const pings = setInterval(() => (unanswered++ < PINGS_MISSED ? socket.ping() : socket.terminate()), PING_MS);
  socket.on('pong', () => (unanswered = 0)).once('close', () => clearInterval(pings));
}

/** Keeps this agent registered with the hub, so that the popup offers it between calls too. */
export class AgentLink {
  private connection?: Promise<HubClient>;
  private slot?: number;

  constructor(
    private readonly home: string,
    private readonly name: string,
  ) {}

  connect(): Promise<HubClient> {
    this.connection ??= this.register().catch((error: unknown) => {
      this.connection = undefined;
      throw error;
    });
    return this.connection;
  }

  private async register(): Promise<HubClient> {
    const hub = await connectHub(this.home);
    dropWhenSilent(hub.socket);
    const registration = { name: this.name, folder: process.cwd(), slot: this.slot, pid: process.pid };
    this.slot = (await hub.peer.call('register', registration)).slot;
    hub.socket.once('close', (code) => {
      this.connection = undefined;
      this.reconnect(code === STOPPED_ON_PURPOSE).catch(() => undefined);
    });
    return hub;
  }

  /** A hub that died is started again. One that the user stopped stays stopped until something else starts it. */
  private async reconnect(wasStopped: boolean): Promise<void> {
    await sleep(RETRY_MS);
    while (wasStopped && !this.connection) {
      const hub = await findHub(this.home);
      hub?.socket.close();
      if (hub) break;
      await sleep(RETRY_MS);
    }
    await this.connect();
  }
}
