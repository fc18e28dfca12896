import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import writeFile from 'write-file-atomic';
import { hubFilePath, readHubFile, type HubFile } from '../home/hub-file';
import { randomId } from '../protocol/handshake';

/** Below the ranges from which systems pick ports for outgoing connections. */
const PORTS = [20_000, 32_000] as const;
const TRIES = 20;

/** Listens on loopback, on the port of last time unless another program has it. That program is left alone. */
export async function listen(server: Server, home: string): Promise<HubFile> {
  const last = readHubFile(home);
  for (let tries = 1, port = last?.port ?? randomInt(...PORTS); ; tries++, port = randomInt(...PORTS)) {
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
    } catch (error) {
      if (tries === TRIES) throw error;
      continue;
    }
    const file = { port, key: last?.key ?? randomId() };
    if (port !== last?.port) writeFile.sync(hubFilePath(home), JSON.stringify(file), { mode: 0o600 });
    return file;
  }
}
