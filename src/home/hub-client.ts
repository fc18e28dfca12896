// How a command reaches the hub of its home folder, and starts one when there is none.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { within } from '../protocol/abort';
import { fail, unwrap, type Outcome } from '../protocol/errors';
import { greetHub, LOCAL_KEY_ID, PROTOCOL_VERSION } from '../protocol/handshake';
import type { LocalToHub } from '../protocol/hub';
import type { Peer } from '../protocol/peer';
import { readHubFile } from './hub-file';
import { ensureFolder } from './paths';
import { socketPeer } from './socket-peer';

export interface HubClient {
  peer: Peer<LocalToHub>;
  socket: WebSocket;
  version: number;
}

const HANDSHAKE_MS = 3000;
const START_MS = 30_000;
const POLL_MS = 100;

/** The running hub, of whatever version. A stranger on its port is no hub. */
export async function findHub(home: string): Promise<HubClient | undefined> {
  const file = readHubFile(home);
  if (!file) return undefined;
  const socket = new WebSocket(`ws://127.0.0.1:${file.port}/local`, { perMessageDeflate: false });
  const lost = fail('disconnected', 'The TabBrush hub disconnected. Call list_sessions, which starts it again.');
  const peer = socketPeer<LocalToHub>(socket, lost);
  const greeted = once(socket, 'open').then(() => greetHub(peer, { ...file, keyId: LOCAL_KEY_ID }));
  const hub = await within(HANDSHAKE_MS, greeted, () => undefined).catch(() => undefined);
  if (hub) return { peer, socket, version: hub.version };
  socket.terminate();
  return undefined;
}

/** Resolves with whether the new process became the hub. It does not when another holds the lock. */
async function spawnHub(home: string): Promise<boolean> {
  const logPath = join(ensureFolder(home), 'hub.log');
  const log = openSync(logPath, 'a', 0o600);
  const child = fork(new URL('./hub.js', import.meta.url), {
    cwd: home,
    detached: true,
    // After a burst of requests, V8 would otherwise keep some 25 MB of room for young objects.
    execArgv: ['--max-semi-space-size=1', '--expose-gc'],
    // Left to itself, glibc raises this threshold and then never gives a picture's buffers back to the system.
    env: { ...process.env, TABBRUSH_HOME: home, MALLOC_MMAP_THRESHOLD_: String(2 ** 18 + 2 ** 14) },
    stdio: ['ignore', log, log, 'ipc'],
  });
  closeSync(log);
  child.unref();
  const died = fail('hub_unavailable', `The TabBrush hub could not start. ${logPath} says why.`);
  return unwrap(
    await new Promise<Outcome<boolean>>((resolve, reject) => {
      child.once('message', resolve).once('error', reject);
      child.once('disconnect', () => reject(died));
    }),
  );
}

function checkVersion(hub: HubClient): HubClient {
  if (hub.version === PROTOCOL_VERSION) return hub;
  hub.socket.close();
  const cure =
    hub.version < PROTOCOL_VERSION
      ? 'older than this program. Run "tabbrush stop", and try again.'
      : 'newer than this program. Restart the agent, or update the TabBrush that it runs.';
  throw fail('hub_unavailable', `The running TabBrush hub is ${cure}`);
}

export async function connectHub(home: string): Promise<HubClient> {
  for (let tries = 0, end = Date.now() + START_MS; Date.now() < end; tries++) {
    const hub = await findHub(home);
    if (hub) return checkVersion(hub);
    // After losing the race to start one, give the winner time to listen.
    if (tries % 20 !== 0 || !(await spawnHub(home))) await sleep(POLL_MS);
  }
  throw fail('hub_unavailable', 'The TabBrush hub does not answer. Run "tabbrush doctor".');
}
