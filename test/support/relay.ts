// A proxy between the browser and the hub that can hold, drop or cut what passes. A proof is bound to its port, so the
// relay pairs with the hub itself, and the browser pairs with the relay.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { WebSocket, WebSocketServer } from 'ws';
import { socketPeer } from '../../src/home/socket-peer';
import { greetHub, randomId, secretsOf } from '../../src/protocol/handshake';
import { makePairingCode, readPairingCode } from '../../src/protocol/pairing-code';
import { endedError } from '../../src/protocol/tab';

/** A wire message, without its pixels. */
export const readMessage = (bytes) => JSON.parse(bytes.subarray(4, 4 + bytes.readUInt32BE(0)).toString());

/** Opens a socket to the hub as an extension would. */
export function dialAsBrowser(credentials) {
  const socket = new WebSocket(`ws://127.0.0.1:${credentials.port}/browser`, { origin: 'chrome-extension://test' });
  const peer = socketPeer(socket, endedError('disconnected'));
  return { socket, peer, greeted: once(socket, 'open').then(() => greetHub(peer, credentials)) };
}

export class Relay {
  /** What the browser pairs with. */
  code;
  /** The protocol version that the browser is told, when not the hub's. */
  version;
  private server = createServer((_, response) => response.end());
  private sockets = new WebSocketServer({ server: this.server });
  private traps = [];
  private keys = new Map();
  private upstream;

  async start(hubCode) {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.upstream = await readPairingCode(hubCode);
    this.code = makePairingCode(this.server.address().port);
    const { keyId, key } = await readPairingCode(this.code);
    this.keys.set(keyId, key);
    this.sockets.on('connection', (browser) => this.greet(browser));
    return this;
  }

  /** Holds the next `command` on its way to the tab, or its `reply`. Resolves with the function that lets it go on. */
  hold(way, command) {
    return new Promise((caught) => this.traps.push({ way, command, caught }));
  }

  cut() {
    for (const socket of this.sockets.clients) socket.terminate();
  }

  close() {
    this.cut();
    this.server.close().closeAllConnections();
  }

  private greet(browser) {
    const peer = socketPeer(browser, endedError('disconnected'));
    let secrets;
    peer.serve({
      hello: async (client) => {
        const nonce = randomId();
        secrets = await secretsOf(this.keys.get(client.keyId), this.server.address().port, client.nonce, nonce);
        return { nonce, proof: secrets.hubProof };
      },
      prove: async () => {
        if (this.version !== undefined) return { version: this.version };
        const { socket: hub, greeted } = dialAsBrowser(this.upstream);
        const { version, lasting } = await greeted;
        if (this.keys.size === 1) this.upstream = lasting;
        this.keys.set(secrets.lasting.keyId, secrets.lasting.key);
        this.join(browser, hub);
        return { version };
      },
    });
  }

  private join(browser, hub) {
    const commands = new Map();
    const forward = (way, from, to) => {
      from.on('close', () => to.terminate());
      from.removeAllListeners('message').on('message', (bytes) => {
        const { type, id, body } = readMessage(bytes);
        if (way === 'command' && body?.route) commands.set(id, body.route.command);
        const command = (type === 'call') === (way === 'command') && commands.get(id);
        const index = this.traps.findIndex((trap) => trap.way === way && trap.command === command);
        if (index < 0) to.send(bytes);
        else this.traps.splice(index, 1)[0].caught(() => to.send(bytes));
      });
    };
    forward('command', hub, browser);
    forward('reply', browser, hub);
  }
}
