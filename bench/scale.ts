// Whether cost grows no faster than the job: other layouts, many objects, a long history, many agents, many edits, and none at all.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import { Agent } from '../scripts/stage/agent';
import { hubStatus } from '../scripts/stage/faults';
import { medianOf, medianTime, restedTime, Table, time } from './support/measure';
import { colourOf, photograph, regionOf, type Megapixels } from './support/photographs';
import { share, withStudio, type Studio, type Tools } from './support/studio';

const RUNS = 5;
const IDLE_MS = 20_000;
let pictures = 0;

/** `address` is that of a page in bench/pages, with its query. */
async function openPage({ site, browser }: Studio, address: string, megapixels: Megapixels): Promise<Page> {
  const photo = site.put(`/picture-${++pictures}.jpg`, await photograph(megapixels, pictures), 'image/jpeg');
  const page = await browser.newPage();
  await page.goto(`${site.origin}/bench/pages/${address}&photo=${photo}`);
  await page.waitForSelector('.ready');
  return page;
}

async function fill(tools: Tools, run: number): Promise<number> {
  await tools('select_region', { region: regionOf(run) });
  return time(() => tools('request_edit', { operation: 'fill', color: colourOf(run) }));
}

async function layoutCosts(studio: Studio): Promise<void> {
  const table = new Table('Select, fill and export at 12 MP, ms');
  for (const layout of ['background', 'headline', 'movable']) {
    const page = await openPage(studio, `photo.html?layout=${layout}`, 12);
    const tools = await share(page, studio.agent);
    const job = (run: number): Promise<unknown> => fill(tools, run).then(() => tools('export'));
    await sleep(1500);
    table.set(layout, 'First', await time(() => job(RUNS + 1)));
    table.set(layout, 'Median of later ones', await restedTime(RUNS, job));
    await page.close();
  }
  table.print();
}

async function posterCosts(studio: Studio): Promise<void> {
  const table = new Table('Poster with a JSON history, median ms');
  const cases = [
    ['200 objects', 200, 0],
    ['2,000 objects', 2000, 0],
    ['200 objects, after 50 edits', 200, 50],
  ] as const;
  for (const [column, objects, edits] of cases) {
    const page = await openPage(studio, `poster.html?objects=${objects}`, 1);
    const tools = await share(page, studio.agent);
    for (let run = 0; run < edits; run++) await fill(tools, run);
    const seen = await tools<{ objects: { objectId: string; text?: string }[] }>('view');
    const { objectId } = seen.objects.find(({ text }) => text)!;
    const set = (row: string, value: number): void => table.set(row, column, value);
    set('list_sessions', await medianTime(RUNS, () => tools('list_sessions')));
    set('view', await medianTime(RUNS, () => tools('view')));
    set('select_region: objectId', await medianTime(RUNS, () => tools('select_region', { objectId })));
    set('request_edit: fill', await medianOf(RUNS, (run) => fill(tools, run)));
    set('edit_object', await medianTime(RUNS, (run) => tools('edit_object', { objectId, text: `Edit ${run}` })));
    set('export', await medianTime(RUNS, () => tools('export')));
    set('undo', await medianTime(RUNS, () => tools('undo')));
    await page.close();
  }
  table.print();
}

async function agentCosts(studio: Studio): Promise<void> {
  const table = new Table('Agents at once, 1 MP');
  const agents = await Promise.all(Array.from({ length: 10 }, (_, n) => Agent.start(`Agent ${n}`, studio.env)));
  const [pages, tabs]: [Page[], Tools[]] = [[], []];
  for (const agent of agents) {
    pages.push(await studio.openEditor(await photograph(1, ++pictures)));
    tabs.push(await share(pages.at(-1)!, agent));
  }
  for (const count of [1, 10]) {
    const job = (run: number) => (tools: Tools) => fill(tools, run).then(() => tools('export'));
    const took = await medianTime(RUNS, (run) => Promise.all(tabs.slice(0, count).map(job(run))));
    table.set('All select, fill and export, median ms', String(count), took);
  }
  await Promise.all([...agents, ...pages].map((part) => part.close()));
  table.print();
}

async function memoryCosts(studio: Studio): Promise<void> {
  const table = new Table('Memory and rest');
  const pid = String((await hubStatus(studio.env.TABBRUSH_HOME))!.pid);
  const resident = (): number => Number(execFileSync('ps', ['-o', 'rss=', '-p', pid], { encoding: 'utf8' })) / 1024;
  const set = (row: string, value: number): void => table.set(row, 'Measured', value);
  set('Hub before any tab is shared, MB', resident());

  let peak = 0;
  const sampling = setInterval(() => (peak = Math.max(peak, resident())), 50);
  const large = await studio.openEditor(await photograph(12));
  const tools = await share(large, studio.agent);
  for (let run = 0; run < 10; run++) await fill(tools, run).then(() => tools('export'));
  set('Hub at its peak, 12 MP (46 MB raw), MB', peak);
  await tools('select_region', { region: regionOf(10) });
  await tools('request_edit', { operation: 'remove' });
  clearInterval(sampling);
  set('Hub at its peak with a remove, MB', peak);

  await sleep(IDLE_MS / 2);
  const before = await large.metrics();
  await sleep(IDLE_MS);
  const busy = (await large.metrics()).ScriptDuration! - before.ScriptDuration!;
  set('Hub at rest afterwards, MB', resident());
  set(`Script time in a shared tab at rest for ${IDLE_MS / 1000} s, ms`, busy * 1000);
  await large.close();

  const small = await studio.openEditor(await photograph(1));
  const smallTools = await share(small, studio.agent);
  for (let run = 1; run <= 500; run++) {
    await fill(smallTools, run);
    if ([100, 300, 500].includes(run)) set(`Hub after ${run} edits at 1 MP, MB`, resident());
  }
  await small.close();
  table.print();
}

// Each has a hub of its own, so that one's memory is not another's.
for (const costs of [layoutCosts, posterCosts, agentCosts, memoryCosts]) {
  if (process.argv.length === 2 || costs.name.startsWith(process.argv[2])) await withStudio(costs);
}
