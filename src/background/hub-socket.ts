import { within } from '../protocol/abort';
import { binaryOf } from '../protocol/binary';
import { fail } from '../protocol/errors';
import { greetHub, type Credentials } from '../protocol/handshake';
import type { BrowserToHub } from '../protocol/hub';
import { Peer } from '../protocol/peer';

export interface HubSocket {
  peer: Peer<BrowserToHub>;
  version: number;
  lasting: Credentials;
  close(): void;
}

const HANDSHAKE_MS = 5000;
/** The hub pings every 20 s, so one that says nothing for this long hangs. */
const SILENCE_MS = 30_000;

/** Resolves once the other side has proved to be the hub that `credentials` are for. */
export async function openHubSocket(credentials: Credentials): Promise<HubSocket> {
  const address = `127.0.0.1:${credentials.port}`;
  // Browsers slow down a WebSocket that keeps failing, but not a fetch.
  await fetch(`http://${address}/alive`, {
    mode: 'no-cors',
    credentials: 'omit',
    signal: AbortSignal.timeout(HANDSHAKE_MS),
  });
  const socket = new WebSocket(`ws://${address}/browser`);
  socket.binaryType = 'arraybuffer';
  const peer = new Peer<BrowserToHub>({
    send: (head, blob) => socket.send(blob ? binaryOf([head, blob]) : head),
    wrap: (bytes) => binaryOf([bytes]),
  });
  const lost = fail('hub_unavailable', 'The TabBrush hub is not running.');
  let isSilent = false;
  const watch = setInterval(() => (isSilent ? close() : (isSilent = true)), SILENCE_MS);
  const close = (): void => {
    clearInterval(watch);
    socket.close();
    peer.close(lost);
  };
  socket.onclose = close;
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
    isSilent = false;
    try {
      peer.receive(new Uint8Array(data));
    } catch {
      close();
    }
  };
  const opened = new Promise((resolve) => (socket.onopen = socket.onerror = resolve));
  try {
    const greeted = opened.then(() => greetHub(peer, credentials));
    return { peer, close, ...(await within(HANDSHAKE_MS, greeted, () => Promise.reject(lost))) };
  } catch (error) {
    close();
    throw error;
  }
}
