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
  private retry?: NodeJS.Timeout;

  constructor(
    private readonly home: string,
    private readonly name: string,
  ) {}

  connect(): Promise<HubClient> {
    this.connection ??= this.register().catch((error: unknown) => {
      this.connection = undefined;
      this.rejoinSoon({ mayStartHub: false });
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
      // A hub that died is started again. One that the user stopped stays stopped until something else starts it.
      this.rejoinSoon({ mayStartHub: code !== STOPPED_ON_PURPOSE });
    });
    return hub;
  }

  private rejoinSoon({ mayStartHub }: { mayStartHub: boolean }): void {
    clearTimeout(this.retry);
    this.retry = setTimeout(async () => {
      if (this.connection) return;
      const hub = mayStartHub ? undefined : await findHub(this.home);
      hub?.socket.close();
      if (mayStartHub || hub) this.connect().catch(() => undefined);
      else this.rejoinSoon({ mayStartHub });
    }, RETRY_MS);
  }
}
