// Times File Center on a store of 1,000 projects and 10,000 revisions. Run it after `npm run build`.
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { Page } from 'puppeteer-core';
import { Agent, tabbrush } from '../scripts/stage/agent';
import { button, launchBrowser, openEditor, pairBrowser, shareTab } from '../scripts/stage/browser';
import { ROOT } from '../scripts/stage/paths';
import { EDITOR_PAGE, serveSite } from '../scripts/stage/site';
import { writePicture } from '../scripts/stage/store';
import { sharp } from '../src/engines/sharp';
import { findHub } from '../src/home/hub-client';
import type { StoredPicture } from '../src/projects/pictures';
import { openStore } from '../src/projects/store';

const PROJECTS = 1000;
const REVISIONS = 10_000;
const ROUNDS = 5;
/** The pictures that come on screen have the sample's size, 1600 × 900. The others are small, to spare the disk. */
const FULL_SIZE = 40;

/** Each project has nine revisions, and the newest has all that are left. No two pictures are the same. */
async function seed(home: string): Promise<void> {
  const store = openStore(home);
  const sample = sharp(join(ROOT, 'assets/demo/dandelions.jpg')).ensureAlpha().raw();
  const [large, small] = await Promise.all(
    [sample, sample.clone().resize(64)].map((image) => image.toBuffer({ resolveWithObject: true })),
  );
  const projectOf = (index: number): number => Math.min(PROJECTS - 1, Math.floor(index / 9));
  const write = (_: unknown, index: number): Promise<StoredPicture> => {
    const isSeen =
      index >= REVISIONS - FULL_SIZE ||
      (projectOf(index) >= PROJECTS - FULL_SIZE && projectOf(index + 1) > projectOf(index));
    const { data: pixels, info } = isSeen ? large : small;
    const data = Buffer.from(pixels);
    data.writeUInt16BE(index);
    return writePicture(store, { ...info, data });
  };
  const pictures = await pMap(Array.from({ length: REVISIONS }), write, { concurrency: 8 });
  const run = { agent: 'Bench', operation: 'blur', engine: 'builtin' };
  let projectId = '';
  store.database.transaction(() =>
    pictures.forEach((picture, index) => {
      if (projectOf(index) > projectOf(index - 1)) {
        projectId = store.projects.continueOrStart(picture, `Photo ${projectOf(index)}`, 'https://editor.example');
        return;
      }
      store.projects.addRevision(projectId, picture, { kind: 'edit', ...run });
      store.ledger.add({ ...run, editId: `${index}`, projectId, milliseconds: 50, costs: [], succeeded: true });
    }),
  );
  store.database.close();
}

const times = new Map<string, number[]>();

async function time(name: string, work: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  await work();
  times.set(name, [...(times.get(name) ?? []), performance.now() - start]);
}

function shows(page: Page, selector: string, text = ''): Promise<unknown> {
  const isThere = (selector: string, text: string): unknown =>
    document.querySelector(selector)?.textContent.includes(text);
  return page.waitForFunction(isThere, { polling: 'mutation' }, selector, text);
}

function picturesLoaded(page: Page): Promise<unknown> {
  return page.waitForFunction(() =>
    [...document.images].every((image) => image.naturalWidth > 0 || image.getBoundingClientRect().top > innerHeight),
  );
}

/** Finds the element first, so that the time runs from the click until the page shows `outcome`. */
async function timeClick(page: Page, name: string, selector: string, ...outcome: [string, string?]): Promise<void> {
  const element = (await page.waitForSelector(selector))!;
  await time(name, () => element.evaluate((one) => (one as HTMLElement).click()).then(() => shows(page, ...outcome)));
}

async function round(page: Page, link: string, index: number): Promise<void> {
  const thumbnails = index === 0 ? 'Its thumbnails, when none is made yet' : 'Its thumbnails';
  await page.goto('about:blank');
  await time('Open the page', () =>
    page.goto(link, { waitUntil: 'domcontentloaded' }).then(() => shows(page, '.project')),
  );
  await time(thumbnails, () => picturesLoaded(page));

  await timeClick(page, 'Open a project of 1,000 revisions', '.project', '.revision');
  await picturesLoaded(page);
  await timeClick(
    page,
    'Show another revision',
    '.revision:nth-child(3) input',
    '.revision:nth-child(3):has(:checked)',
  );
  await timeClick(page, 'Make current', button('Make current'), '.revision-card', 'Current');
  await timeClick(page, 'Lock', button('Lock'), '.project-bar', 'Unlock');
  await timeClick(page, 'Unlock', button('Unlock'), '.project-bar .tags:empty');
  await page.locator(button('Rename')).click();
  await page.locator('dialog input').fill(`Renamed ${index}`);
  await timeClick(page, 'Rename', 'dialog .primary', 'h1', `Renamed ${index}`);
  await page.locator(button('Delete revision')).click();
  await timeClick(page, 'Delete a revision', 'dialog .danger', '.revision:first-child .tag');
  await timeClick(page, 'Open Usage', 'a[href="#/usage"]', 'main:has(.disk) td');
  await timeClick(page, 'Open Settings', 'a[href="#/settings"]', '.entries', 'builtin');

  await page.click('a[href="#/projects"]');
  await shows(page, '.project');
  await page.focus('[type=search]');
  const title = `Photo ${500 + index}`;
  await time('Search', () => page.keyboard.sendCharacter(title).then(() => shows(page, '.project', title)));
  await page.click('.project');
  await page.locator(button('Delete project')).click();
  await timeClick(page, 'Delete a project', 'dialog .danger', '.notice', 'Nothing found');
}

const home = await mkdtemp(join(tmpdir(), 'tabbrush-bench-'));
const env = { TABBRUSH_HOME: home };
const newLink = (): Promise<string> => tabbrush(['files', '--no-open'], env);

async function hubMegabytes(): Promise<number> {
  const { peer, socket } = (await findHub(home))!;
  const { pid } = await peer.call('status', {});
  socket.close();
  return Math.round((Number(execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`])) * 1024) / 1e6);
}

await seed(home);
const [browser, site] = await Promise.all([launchBrowser(), serveSite()]);
try {
  await time('tabbrush files, starting the hub', newLink);
  const atStart = await hubMegabytes();
  const page = await browser.newPage();
  for (let index = 0; index < ROUNDS; index++) await round(page, await newLink(), index);
  await sleep(30_000);
  console.log(`The hub holds ${atStart} MB at its start, and ${await hubMegabytes()} MB 30 s after browsing.`);

  const agent = await Agent.start('Bench', env);
  const editor = await openEditor(browser, site.origin + EDITOR_PAGE);
  await pairBrowser(editor, await tabbrush(['pair'], env));
  await shareTab(editor, agent.name);
  const [{ projectId }] = (await agent.call<{ sessions: { projectId: string }[] }>('list_sessions')).sessions;
  await page.bringToFront();
  await page.goto(new URL(`#/projects/${projectId}`, page.url()).href);
  for (let index = 0; index < ROUNDS; index++) {
    await timeClick(page, 'Put back on canvas', button('Put back on canvas'), '.revision', `#${index + 2}`);
    await page.waitForSelector('.revision-card .primary[aria-disabled=false]');
  }
  await agent.close();
} finally {
  await browser.close();
  site.close();
  await tabbrush(['stop'], env);
  await rm(home, { recursive: true, force: true, maxRetries: 5 });
}

console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}. Medians, in ms:`);
for (const [name, runs] of times) {
  const median = runs.toSorted((a, b) => a - b)[runs.length >> 1];
  console.log(name.padEnd(40) + median.toFixed(0).padStart(6));
}
