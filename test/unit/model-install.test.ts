import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { beforeEach, expect, test, vi } from 'vitest';
import { MODELS } from '../../src/engines/models/catalog';
import { installModel } from '../../src/engines/models/install';
import { installedModels, runtimeFolder, weightsPath } from '../../src/engines/models/installed';
import { removeEngine } from '../../src/engines/settings';
import { failureFrom, tempFolder } from '../support/edits';
import { listen } from '../support/services';

const WEIGHTS = Buffer.alloc(200_000, 'weights');
let home, answer;

// A small model, on a local hub that is also an npm registry with no packages.
beforeEach(async () => {
  home = tempFolder();
  answer = (c) => c.body(WEIGHTS);
  Object.assign(MODELS.sam, { bytes: WEIGHTS.length, sha256: createHash('sha256').update(WEIGHTS).digest('hex') });
  const url = await listen(new Hono().get('/facebook/*', (c) => answer(c)));
  vi.stubEnv('HF_ENDPOINT', url);
  vi.stubEnv('npm_config_registry', url);
  vi.stubEnv('npm_config_cache', tempFolder());
  return () => vi.unstubAllEnvs();
});

const withRuntime = () => mkdirSync(runtimeFolder(home), { recursive: true });

test('a model is downloaded with progress, and removed with the runtime', async () => {
  withRuntime();
  const progress = [];
  await installModel(home, 'sam', { onProgress: (_step, fraction) => progress.push(fraction) });
  expect(progress.at(-1)).toBe(1);
  expect(installedModels(home)).toEqual(['sam']);
  expect(readFileSync(weightsPath(home, 'sam')).equals(WEIGHTS)).toBe(true);
  await removeEngine(home, 'sam');
  expect(readdirSync(join(home, 'models'))).toEqual([]);
});

test('a model comes from a folder, with no hub', async () => {
  withRuntime();
  answer = (c) => c.notFound();
  const from = tempFolder();
  expect((await failureFrom(installModel(home, 'sam', { from }))).message).toMatch(/no model.safetensors in/);
  writeFileSync(join(from, MODELS.sam.file), WEIGHTS);
  await installModel(home, 'sam', { from });
  expect(installedModels(home)).toEqual(['sam']);
});

function breakOff({ env: { outgoing } }) {
  outgoing.writeHead(200, { 'content-length': WEIGHTS.length });
  outgoing.write(WEIGHTS.subarray(0, 1000), () => outgoing.destroy());
  return new Promise(() => {});
}

test.each([
  ['a refusal', (c) => c.text('no', 403), /HTTP 403.*--from/],
  ['other bytes', (c) => c.body(Buffer.alloc(WEIGHTS.length)), /checksum/],
  ['too many bytes', (c) => c.body(Buffer.concat([WEIGHTS, WEIGHTS])), /checksum/],
  ['a broken connection', breakOff, /broke off/],
  ['a runtime that cannot be had', (c) => c.body(WEIGHTS), /npm could not install/],
])('%s leaves nothing behind', async (_name, reply, message) => {
  answer = reply;
  expect((await failureFrom(installModel(home, 'sam'))).message).toMatch(message);
  expect(readdirSync(join(home, 'models'))).toEqual([]);
});

test('cancelling leaves nothing behind', async () => {
  const cancel = new AbortController();
  const install = installModel(home, 'sam', { signal: cancel.signal, onProgress: () => cancel.abort() });
  expect((await failureFrom(install)).code).toBe('cancelled');
  expect(readdirSync(join(home, 'models'))).toEqual([]);
});
