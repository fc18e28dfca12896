import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { WebSocketServer } from 'ws';
import { ensureFolder } from '../home/paths';
import { ifPossible, openStore } from '../projects/store';
import { STOPPED_ON_PURPOSE } from '../protocol/hub';
import { CODE_LIFETIME_MS } from '../protocol/pairing-code';
import { Agents } from './agents';
import { Browsers } from './browsers';
import { openSession } from './changes';
import type { Hub } from './context';
import { Edits } from './edits';
import { Access } from './file-center/access';
import { createApp } from './http';
import { listen } from './listen';
import { takeHubLock } from './lock';
import { Pairing } from './pairing';
import { Seats } from './seats';
import { SessionLog } from './session-log';
import { Sessions } from './sessions';
import { acceptSockets } from './sockets';

/** Long enough for a pairing code, which lives in this process, to be used. */
const IDLE_MS = CODE_LIFETIME_MS;
const GOODBYE_MS = 100;
const TIDY_MS = 3000;
/** More than the pings of a connection at rest. */
const TIDY_BYTES = 4096;

function whenUnused(server: Server, act: () => void): void {
  let connections = 0;
  let timer = setTimeout(act, IDLE_MS);
  server.on('connection', (socket) => {
    connections++;
    clearTimeout(timer);
    socket.once('close', () => --connections === 0 && (timer = setTimeout(act, IDLE_MS)));
  });
}

/** Pixel buffers lie outside V8's heap, and a quiet hub gives it no reason to collect them. */
function tidyAfterWork(sockets: WebSocketServer): void {
  let received = 0;
  const timer = setTimeout(() => {
    if (received > TIDY_BYTES) globalThis.gc?.();
    received = 0;
  }, TIDY_MS).unref();
  sockets.on('connection', (socket) => {
    socket.on('message', ({ length }: Buffer) => {
      received += length;
      timer.refresh();
    });
  });
}

/** Makes this process the hub of `home`, unless another is. */
export async function startHub(home: string): Promise<boolean> {
  const lock = takeHubLock(ensureFolder(home));
  if (!lock) return false;
  const store = openStore(home);
  ifPossible(() => store.journal.prune());
  const server = createServer();
  const { port, key } = await listen(server, home);

  function stop(): void {
    // A command that comes now must start the next hub, not join this one.
    server.close();
    for (const socket of sockets.clients) socket.close(STOPPED_ON_PURPOSE);
    setTimeout(() => {
      store.database.close();
      lock?.close();
      process.exit();
    }, GOODBYE_MS);
  }
  const hub: Hub = {
    ...{ home, port, key, store, stop },
    agents: new Agents(new Seats(home), () => hub.browsers.announce(hub.agents.list)),
    browsers: new Browsers(),
    pairing: new Pairing(store.database, port),
    sessions: new Sessions(new SessionLog(store.database), (session) => openSession(hub, session)),
    edits: new Edits(),
    access: new Access(),
  };
  const sockets = acceptSockets(server, hub);
  server.on('request', getRequestListener(createApp(hub).fetch, { overrideGlobalObjects: false }));
  whenUnused(server, stop);
  tidyAfterWork(sockets);
  process.once('SIGTERM', stop);
  return true;
}
