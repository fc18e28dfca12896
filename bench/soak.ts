// Mixed calls from two agents on hidden tabs, while the hub and the worker are killed at random.
// It fails if an answer lies, a call hangs, a revision is lost or torn, or memory keeps growing.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import type { Browser } from 'puppeteer-core';
import sharp from 'sharp';
import { Agent, tabbrush } from '../scripts/stage/agent';
import { launchBrowser, pairBrowser, shareTab } from '../scripts/stage/browser';
import { hubStatus, killHub, stopWorker, workerOf } from '../scripts/stage/faults';
import { ROOT } from '../scripts/stage/paths';
import { serveSite } from '../scripts/stage/site';
import { SoakTab, type Wish } from './soak-tab';

const options = { calls: { type: 'string', default: '2000' }, seed: { type: 'string', default: '1' } } as const;
const { values } = parseArgs({ options });
const [CALLS, seed] = [Number(values.calls), Number(values.seed)];
const SIZE = { width: 800, height: 600 };
const SAMPLES = 20;
/**
 * From the third quarter to the last. What is held after a collection is exact, and one picture is 2 MB of it. Resident
 * memory also covers threads and native code, but swings by some 50 MB with the allocator and the collector.
 */
const MOST_GROWTH_MB = { held: 2, resident: 64 };

const fraction = (min: number, max: number): fc.Arbitrary<number> => fc.integer({ min, max }).map((n) => n / 100);
const wish: fc.Arbitrary<Wish> = fc.record({
  tool: fc.constantFrom(
    ...['request_edit', 'request_edit', 'request_edit', 'undo', 'undo', 'edit_object'],
    ...['select_region', 'export', 'view', 'list_sessions'],
  ),
  region: fc.record({ x: fraction(0, 70), y: fraction(0, 70), width: fraction(2, 20), height: fraction(2, 20) }),
  operation: fc.constantFrom('fill', 'blur', 'pixelate', 'remove'),
  angle: fc.integer({ min: 1, max: 359 }),
});
const kill = fc.record({ calls: fc.integer({ min: 10, max: 70 }), ms: fc.nat(60), isHub: fc.boolean() });
const draw = <T>(arbitrary: fc.Arbitrary<T>, stream: number): T[] =>
  fc.sample(arbitrary, { seed: seed * 10 + stream, numRuns: CALLS, unbiased: true });

const home = await mkdtemp(join(tmpdir(), 'tabbrush-soak-'));
const probe = new URL('support/heap-probe.js', import.meta.url);
const env = { TABBRUSH_HOME: home, NODE_OPTIONS: `--expose-gc --import ${probe}` };
const site = await serveSite();
const tabs: SoakTab[] = [];
const callsMade = (): number => tabs.reduce((sum, tab) => sum + tab.calls, 0);
let isOver = false;

async function afterCalls(count: number): Promise<boolean> {
  while (!isOver && callsMade() < count) await sleep(5);
  return !isOver;
}

async function addTab(browser: Browser, name: string, hue: number): Promise<void> {
  const photo = sharp(join(ROOT, 'assets/demo/dandelions.jpg')).resize(SIZE).modulate({ hue });
  const url = site.put(`/${name}.png`, await photo.png().toBuffer(), 'image/png');
  const tab = new SoakTab(await Agent.start(name, env), await browser.newPage());
  tabs.push(tab);
  await tab.page.goto(`${site.origin}/test/pages/small-editor.html?photo=${url}`);
  await tab.page.evaluate('ready');
  await shareTab(tab.page, name);
}

/** The hub is spared in the second half, since a new process would hide what the last one leaked. */
async function killAtRandom(browser: Browser): Promise<{ hub: number; worker: number }> {
  const kills = { hub: 0, worker: 0 };
  for (const { calls, ms, isHub } of draw(kill, 0)) {
    if (!(await afterCalls(callsMade() + calls))) break;
    await sleep(ms);
    if (isHub && callsMade() < CALLS * 0.45) {
      if (await hubStatus(home)) await killHub(home).then(() => kills.hub++);
    } else if (await workerOf(browser)) await stopWorker(browser).then(() => kills.worker++);
  }
  return kills;
}

function residentMb(pid: number): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}

async function heldMb(pid: number): Promise<number> {
  const path = join(home, `held-${pid}`);
  await rm(path, { force: true });
  process.kill(pid, 'SIGUSR2');
  while (!existsSync(path)) await sleep(5);
  return Number(await readFile(path, 'utf8')) / 2 ** 20;
}

/** Megabytes of each part, through the second half. */
async function watchMemory(): Promise<Record<string, number>[]> {
  const [{ agent, page }] = tabs;
  const session = await page.createCDPSession();
  const samples = [];
  while (await afterCalls((CALLS / 2) * (1 + samples.length / SAMPLES))) {
    await session.send('HeapProfiler.collectGarbage');
    const { usedSize, embedderHeapUsedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
    const [hub, server] = [(await hubStatus(home))!.pid, agent.transport.pid!];
    samples.push({
      'hub, held': await heldMb(hub),
      'hub, resident': residentMb(hub),
      'MCP server, held': await heldMb(server),
      'MCP server, resident': residentMb(server),
      'tab, held': (usedSize + embedderHeapUsedSize + backingStorageSize) / 2 ** 20,
    });
  }
  return samples;
}

async function work(tab: SoakTab, index: number): Promise<void> {
  for (const next of draw(wish, index + 1)) if (!isOver && callsMade() < CALLS) await tab.step(next);
}

/** Kills the hub once more, then decodes every revision that an agent was told of. */
async function checkRevisions(): Promise<number> {
  await killHub(home);
  await tabbrush(['pair'], env);
  const { port } = (await hubStatus(home))!;
  const fileKeys = tabs.flatMap((tab) => tab.fileKeys);
  for (const fileKey of fileKeys) {
    const response = await fetch(`http://127.0.0.1:${port}/assets/${fileKey}.png`);
    assert.equal(response.status, 200, 'A revision is missing.');
    const pixels = await sharp(await response.arrayBuffer())
      .ensureAlpha()
      .raw()
      .toBuffer();
    assert.equal(pixels.length, SIZE.width * SIZE.height * 4, 'A revision is torn.');
  }
  return fileKeys.length;
}

/** Compares the least of each quarter, which leaves out what a running call happened to be using. */
function checkMemory(samples: Record<string, number>[]): void {
  const growing = Object.keys(samples[0]).filter((part) => {
    const series = samples.map((sample) => sample[part]);
    const [before, after] = [series.slice(0, SAMPLES / 2), series.slice(SAMPLES / 2)].map((half) => Math.min(...half));
    const figures = [before, after, Math.max(...series)].map((megabytes) => megabytes.toFixed(1));
    console.log(`${part}: ${figures[0]} MB in the third quarter, ${figures[1]} in the last, ${figures[2]} at most`);
    return after - before > MOST_GROWTH_MB[part.endsWith('held') ? 'held' : 'resident'];
  });
  assert.deepEqual(growing, [], 'Memory keeps growing.');
}

const browser = await launchBrowser();
try {
  const [blank] = await browser.pages();
  await pairBrowser(blank, await tabbrush(['pair'], env));
  await addTab(browser, 'First', 0);
  await addTab(browser, 'Second', 90);
  await blank.bringToFront();

  const working = Promise.all(tabs.map(work)).finally(() => (isOver = true));
  const [kills, samples] = await Promise.all([killAtRandom(browser), watchMemory(), working]);
  console.log(`${callsMade()} calls with seed ${seed}; hub killed ${kills.hub} times, worker stopped ${kills.worker}`);
  for (const { agent, outcomes, longestMs } of tabs) {
    const counts = [...outcomes].map(([outcome, count]) => `${count} ${outcome}`);
    console.log(`${agent.name}: ${counts.join(', ')}; longest call ${(longestMs / 1000).toFixed(1)} s`);
  }
  console.log(`${await checkRevisions()} acknowledged revisions, all whole`);
  checkMemory(samples);
} finally {
  isOver = true;
  await Promise.allSettled([browser.close(), ...tabs.map(({ agent }) => agent.close())]);
  site.close();
  await tabbrush(['stop'], env);
  await rm(home, { recursive: true, force: true, maxRetries: 5 });
}
