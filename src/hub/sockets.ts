// The hub's door: who may open a WebSocket, and the handshake that must come before anything else.
import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, Server } from 'node:http';
import { WebSocketServer, type WebSocket } from 'ws';
import { socketPeer } from '../home/socket-peer';
import { LOCAL_KEY_ID, PROTOCOL_VERSION, randomId, refusal, secretsOf } from '../protocol/handshake';
import type { HandshakeMethods, Secrets } from '../protocol/handshake';
import type { HubToBrowser } from '../protocol/hub';
import { LIMITS } from '../protocol/limits';
import { endedError } from '../protocol/tab';
import type { Hub } from './context';
import { isOwnHost } from './http';
import { localHandlers } from './local-clients';

const HANDSHAKE_MS = 10_000;
const HANDSHAKE_BYTES = 16 * 1024;

/** A page cannot open a socket without its own Origin, and a local command sends none. */
function mayConnect({ url, headers: { origin, host } }: IncomingMessage, hub: Hub): boolean {
  if (!isOwnHost(hub, host)) return false;
  if (url === '/local') return origin === undefined;
  return url === '/browser' && /^(chrome|moz)-extension:\/\/[\w-]+$/.test(origin ?? '');
}

function isSame(given: unknown, expected: string): boolean {
  const [a, b] = [Buffer.from(String(given)), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function greet(hub: Hub, socket: WebSocket, { url, socket: tcp }: IncomingMessage): void {
  const isLocal = url === '/local';
  const peer = socketPeer<HubToBrowser>(socket, endedError('disconnected'));
  const keyOf = (keyId: string): string | undefined =>
    isLocal ? (keyId === LOCAL_KEY_ID ? hub.key : undefined) : hub.pairing.keyOf(keyId);
  const timer = setTimeout(() => socket.terminate(), HANDSHAKE_MS);
  const limitStranger = (): void => void (tcp.bytesRead > HANDSHAKE_BYTES && socket.terminate());
  tcp.on('data', limitStranger);
  let greeted: (Secrets & { keyId: string }) | undefined;

  peer.serve<HandshakeMethods>({
    async hello(client) {
      const keyId = String(client.keyId);
      const [key, nonce] = [keyOf(keyId), randomId()];
      if (!key) throw refusal();
      greeted = { keyId, ...(await secretsOf(key, hub.port, client.nonce, nonce)) };
      return { nonce, proof: greeted.hubProof };
    },
    prove({ proof, version }) {
      // The key is looked up again, since another socket may have spent the same code meanwhile.
      if (!greeted || !isSame(proof, greeted.clientProof) || !keyOf(greeted.keyId)) throw refusal();
      clearTimeout(timer);
      tcp.off('data', limitStranger);
      if (!isLocal) hub.browsers.otherVersion = version === PROTOCOL_VERSION ? undefined : version;
      if (version !== PROTOCOL_VERSION) peer.serve<object>(isLocal ? { stop: () => hub.stop() } : {});
      else if (isLocal) peer.serve(localHandlers(hub, peer.closed));
      else hub.browsers.serve(hub, hub.pairing.admit(greeted.keyId, greeted.lasting), socket, peer);
      return { version: PROTOCOL_VERSION };
    },
  });
}

export function acceptSockets(server: Server, hub: Hub): WebSocketServer {
  const sockets = new WebSocketServer({
    server,
    maxPayload: LIMITS.messageBytes,
    verifyClient: ({ req }, answer) => answer(mayConnect(req, hub), 403),
  });
  return sockets.on('connection', (socket, request) => greet(hub, socket, request));
}
