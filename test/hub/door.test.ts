// Who gets what from the hub's port.
import { once } from 'node:events';
import { readdir, stat } from 'node:fs/promises';
import { get } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { hubStatus } from '../../scripts/stage/faults';
import { findHub } from '../../src/home/hub-client';
import { readHubFile } from '../../src/home/hub-file';
import { socketPeer } from '../../src/home/socket-peer';
import { Agent } from '../../src/hub/agents';
import { Pairing } from '../../src/hub/pairing';
import { Database } from '../../src/projects/database';
import { LOCAL_KEY_ID, PROTOCOL_VERSION, secretsOf } from '../../src/protocol/handshake';
import { LIMITS } from '../../src/protocol/limits';
import { CODE_LIFETIME_MS, makePairingCode, readPairingCode } from '../../src/protocol/pairing-code';
import { endedError } from '../../src/protocol/tab';
import { useHarness } from '../support/harness';
import { dialAsBrowser } from '../support/relay';

const harness = useHarness({ browser: false });
const EXTENSION = { origin: 'chrome-extension://test' };
const REFUSED = { failure: { reason: 'refused' } };
let port, key;

beforeAll(async () => {
  await harness.agent.call('list_sessions');
  ({ port, key } = readHubFile(harness.home));
});

async function open(path, options = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, options);
  const peer = socketPeer(socket, endedError('disconnected'));
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  return { socket, peer };
}

const newCode = async () => readPairingCode(await harness.cli('pair'));

function stopClock() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
}

test.each([
  ['a web page', '/browser', { origin: 'https://editor.example' }],
  ['a sandboxed page', '/browser', { origin: 'null' }],
  ['a page named like an extension', '/browser', { origin: 'https://chrome-extension.example' }],
  ['an extension posing as a command', '/local', EXTENSION],
  ['another Host', '/local', { headers: { host: 'editor.example' } }],
  ['another path', '/other', {}],
])('a socket from %s is refused', async (_, path, options) => {
  await expect(open(path, options)).rejects.toThrow('403');
});

test('a request is answered only under a loopback Host', async () => {
  const statusUnder = async (host, path = '/alive') => {
    const [response] = await once(get({ host: '127.0.0.1', port, path, headers: { host } }), 'response');
    return response.resume().statusCode;
  };
  expect(await statusUnder(`localhost:${port}`)).toBe(204);
  expect(await statusUnder(`editor.example:${port}`)).toBe(403);
  expect(await statusUnder(`127.0.0.1:${port}`, '/assets/../hub.json')).toBe(404);
  expect(await statusUnder(`127.0.0.1:${port}`, `/assets/${'0'.repeat(32)}.png`)).toBe(404);
});

describe('without the key', () => {
  test('no call is served, before or after a wrong proof', async () => {
    const { peer } = await open('/local');
    await expect(peer.call('prove', { proof: '', version: PROTOCOL_VERSION })).rejects.toMatchObject(REFUSED);
    const { proof } = await peer.call('hello', { keyId: LOCAL_KEY_ID, nonce: '1' });
    await expect(peer.call('prove', { proof, version: PROTOCOL_VERSION })).rejects.toMatchObject(REFUSED);
    for (const method of ['pairingCode', 'fileCenter', 'status', 'stop', 'constructor']) {
      await expect(peer.call(method, {})).rejects.toThrow('not allowed');
    }
  });

  test('an extension is not admitted, with a made-up code or as a command', async () => {
    await expect(dialAsBrowser(await readPairingCode(makePairingCode(port))).greeted).rejects.toMatchObject(REFUSED);
    await expect(dialAsBrowser({ port, key, keyId: LOCAL_KEY_ID }).greeted).rejects.toMatchObject(REFUSED);
  });

  test.each([
    ['bytes that are no message', Buffer.from('hello')],
    ['a large message', Buffer.alloc(2 ** 20)],
  ])('%s ends the socket, and the hub goes on', async (_, bytes) => {
    const { pid } = await hubStatus(harness.home);
    const { socket } = await open('/browser', EXTENSION);
    socket.send(bytes);
    await once(socket, 'close');
    expect(await hubStatus(harness.home)).toMatchObject({ pid });
  });
});

describe('a pairing code', () => {
  test('works once, even when two use it at the same moment, and leaves a lasting key', async () => {
    const code = await newCode();
    const tries = await Promise.allSettled([dialAsBrowser(code).greeted, dialAsBrowser(code).greeted]);
    expect(tries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await expect(dialAsBrowser(code).greeted).rejects.toMatchObject(REFUSED);
    const { peer, greeted } = dialAsBrowser(tries.find(({ value }) => value).value.lasting);
    await greeted;
    await expect(peer.call('tool', { name: 'list_sessions' })).rejects.toThrow('not allowed');
  });

  test('expires', async () => {
    stopClock();
    const pairing = new Pairing(new Database(':memory:'), port);
    const { keyId, key } = await readPairingCode(await pairing.newCode());
    vi.setSystemTime(Date.now() + CODE_LIFETIME_MS - 1);
    expect(pairing.keyOf(keyId)).toBe(key);
    vi.setSystemTime(Date.now() + 1);
    expect(pairing.keyOf(keyId)).toBeUndefined();
  });

  test('is not spent by an extension of another version, which is told the version and served nothing', async () => {
    const code = await newCode();
    const { peer } = await open('/browser', EXTENSION);
    const { nonce } = await peer.call('hello', { keyId: code.keyId, nonce: '1' });
    const { clientProof: proof } = await secretsOf(code.key, port, '1', nonce);
    expect(await peer.call('prove', { proof, version: PROTOCOL_VERSION + 1 })).toEqual({ version: PROTOCOL_VERSION });
    await expect(peer.call('fileCenter', {})).rejects.toThrow('not allowed');
    expect((await harness.agent.call('list_sessions')).hint).toContain('update the program');
    await dialAsBrowser(code).greeted;
  });
});

describe('limits', () => {
  test('calls past the rate are refused until the next second', () => {
    stopClock();
    const agent = new Agent({}, 1);
    for (let call = 0; call < LIMITS.callsPerSecond; call++) agent.countCall();
    expect(() => agent.countCall()).toThrow('Slow down');
    vi.setSystemTime(Date.now() + 1000);
    expect(() => agent.countCall()).not.toThrow();
  });

  test('a message that announces more than the limit is refused before its bytes come', async () => {
    const { socket } = await findHub(harness.home);
    const head = Buffer.from([0x82, 0xff, ...Array(12).fill(0)]);
    head.writeBigUInt64BE(BigInt(LIMITS.messageBytes + 1), 2);
    socket._socket.write(head);
    await once(socket, 'close');
    expect(await harness.agent.call('list_sessions')).toMatchObject({ sessions: [] });
  });
});

test.skipIf(process.platform === 'win32')('all in the home folder is for its owner alone', async () => {
  for (const name of await readdir(harness.home, { recursive: true })) {
    expect((await stat(join(harness.home, name))).mode & 0o077, name).toBe(0);
  }
});
