import type { WebSocket } from 'ws';
import type { TabBrushError } from '../protocol/errors';
import { Peer, type Methods } from '../protocol/peer';

/** A peer on a Node WebSocket. Calls fail with `lost` once the socket ends. */
export function socketPeer<Remote extends Methods<Remote>>(socket: WebSocket, lost: TabBrushError): Peer<Remote> {
  const peer = new Peer<Remote>({
    send(head, blob) {
      socket.send(head, { fin: !blob });
      if (blob) socket.send(blob as Uint8Array);
    },
    wrap: (bytes) => bytes,
  });
  socket.on('message', (data: Buffer<ArrayBuffer>) => {
    try {
      peer.receive(data);
    } catch {
      socket.terminate();
    }
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => peer.close(lost));
  return peer;
}
