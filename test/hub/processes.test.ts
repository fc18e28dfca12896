// Starting, finding and stopping the hub, and the life of `tabbrush mcp`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { hubStatus, killHub } from '../../scripts/stage/faults';
import { PROGRAM } from '../../scripts/stage/paths';
import { hubFilePath, readHubFile } from '../../src/home/hub-file';
import { socketPeer } from '../../src/home/socket-peer';
import { PROTOCOL_VERSION, secretsOf } from '../../src/protocol/handshake';
import { readPairingCode } from '../../src/protocol/pairing-code';
import { endedError } from '../../src/protocol/tab';
import { Harness } from '../support/harness';
import { dialAsBrowser } from '../support/relay';

let harness;

beforeEach(async () => {
  harness = await new Harness().start({ browser: false });
  await harness.agent.call('list_sessions');
});
afterEach(() => harness.stop());

const agentNames = async () => (await hubStatus(harness.home))?.agents.map(({ name }) => name).sort();
const pairedPort = async () => (await readPairingCode(await harness.cli('pair'))).port;

/** Leaves no process, and the files of a hub that died. */
async function killAll() {
  await harness.agent.close();
  await killHub(harness.home);
}

/** Puts a program of ours on the hub's port, which answers the handshake with `key`. Returns all that it is sent. */
async function occupyPort(key, version) {
  const { port } = readHubFile(harness.home);
  const [server, heard] = [createServer(), []];
  const sockets = new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', (bytes) => heard.push(String(bytes)));
    socketPeer(socket, endedError('disconnected')).serve({
      hello: async ({ nonce }) => ({ nonce: '1', proof: (await secretsOf(key, port, nonce, '1')).hubProof }),
      prove: () => ({ version }),
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => (sockets.close(), void server.close()));
  return { server, heard };
}

test('ten commands that start at once get one hub', async () => {
  await killAll();
  const codes = await Promise.all(Array.from({ length: 10 }, async () => readPairingCode(await harness.cli('pair'))));
  // A code lives only in the memory of the hub that made it.
  await Promise.all(codes.map((code) => dialAsBrowser(code).greeted));
  expect(await hubStatus(harness.home)).toMatchObject({ pairedBrowsers: 10 });
  expect(await readFile(join(harness.home, 'hub.log'), 'utf8')).toBe('');
});

test('the files of a dead hub are no obstacle, and its port is kept', async () => {
  const { port } = readHubFile(harness.home);
  await killAll();
  expect(await pairedPort()).toBe(port);
});

test('a damaged hub.json and lock are written anew', async () => {
  await killAll();
  await writeFile(hubFilePath(harness.home), '{"port": 2');
  await writeFile(join(harness.home, 'hub.lock'), 'left by something else');
  expect(await pairedPort()).toBe(readHubFile(harness.home).port);
});

test('a stranger on the port is left alone and gets no proof, and the hub takes another', async () => {
  const { port, key } = readHubFile(harness.home);
  await killAll();
  const { server, heard } = await occupyPort('a guess', PROTOCOL_VERSION);
  expect(await pairedPort()).not.toBe(port);
  expect(server.listening).toBe(true);
  expect(new Set(heard.map((text) => text.match(/"method":"(\w+)"/)[1]))).toEqual(new Set(['hello']));
  expect(heard.join()).not.toContain(key);
});

test.each([
  [-1, 'older than this program. Run "tabbrush stop"'],
  [1, 'newer than this program'],
])('a hub whose version differs by %i is not used, and the error says what to update', async (step, advice) => {
  await killAll();
  const { server, heard } = await occupyPort(readHubFile(harness.home).key, PROTOCOL_VERSION + step);
  const { json } = await (await harness.addAgent('Tester')).answer('undo', { sessionId: 'any' });
  expect(json).toMatchObject({ code: 'hub_unavailable', applied: false, message: expect.stringContaining(advice) });
  expect(heard.join()).not.toContain('register');
  server.close();
  await harness.cli('pair');
  await expect.poll(agentNames).toEqual(['Tester']);
});

test('an agent starts a hub that died, and waits for one that was stopped', async () => {
  await killHub(harness.home);
  await expect.poll(agentNames).toEqual(['Tester']);
  await harness.cli('stop');
  await new Promise((resolve) => setTimeout(resolve, 2500));
  expect(await hubStatus(harness.home)).toBeUndefined();
  await harness.cli('pair');
  await expect.poll(agentNames).toEqual(['Tester']);
});

test.skipIf(process.platform === 'win32')(
  'a newcomer does not get the identity of a live agent that has yet to find the new hub',
  async () => {
    const { pid } = harness.agent.transport;
    const [first] = (await hubStatus(harness.home)).agents;
    process.kill(pid, 'SIGSTOP');
    try {
      await killHub(harness.home);
      await (await harness.addAgent('Tester')).call('list_sessions');
      expect(await agentNames()).toEqual(['Tester (2)']);
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    await expect.poll(async () => (await hubStatus(harness.home)).agents).toContainEqual(first);
  },
);

test('the MCP server exits as soon as its input closes, and leaves the list of agents', async () => {
  const server = spawn(process.execPath, [PROGRAM, 'mcp', '--agent', 'Brief'], {
    env: { ...process.env, ...harness.env },
  });
  onTestFinished(() => void server.kill());
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' })}\n`);
  await expect.poll(agentNames).toEqual(['Brief', 'Tester']);
  server.stdin.end();
  expect(await once(server, 'exit')).toEqual([0, null]);
  await expect.poll(agentNames).toEqual(['Tester']);
});
