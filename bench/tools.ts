// Every tool, operation and selection form through MCP, and the popup and the command line, on TOAST UI Image Editor.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import sharp from 'sharp';
import { tabbrush, type Json } from '../scripts/stage/agent';
import { button, inPopup } from '../scripts/stage/browser';
import { medianOf, medianTime, Table, time } from './support/measure';
import { colourOf, photograph, regionOf, SIZES, type Megapixels } from './support/photographs';
import { toolsOf, withStudio, type Studio, type Tools } from './support/studio';

const RUNS = 5;
const table = new Table('Median ms');

const circle = (count: number): Json[] =>
  Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * i) / count;
    return { x: 0.5 + 0.3 * Math.cos(angle), y: 0.5 + 0.3 * Math.sin(angle) };
  });

const SELECTIONS: Record<string, Json> = {
  region: { region: regionOf(1) },
  ellipse: { region: regionOf(1), shape: 'ellipse' },
  'polygon of 200 points': { polygon: circle(200) },
  'stroke of 200 points': { stroke: { points: circle(200), width: 0.01 } },
  previous: { previous: true },
  'region, grow 20': { region: regionOf(1), grow: 20 },
  'subject in a box': { subject: { box: { x: 0.13, y: 0.1, width: 0.3, height: 0.55 } }, space: 'artboard' },
};

const OPERATIONS: Record<string, (run: number) => Json> = {
  fill: (run) => ({ color: colourOf(run) }),
  blur: () => ({}),
  pixelate: () => ({}),
  recolor: (run) => ({ color: colourOf(run) }),
  adjust: () => ({ brightness: 0.2 }),
  remove: () => ({}),
};

/** Gives the page a promise, `noted`, of the time at which the condition comes true. */
async function noteWhen(page: Page, condition: string): Promise<void> {
  await page.evaluate(`void (window.noted = new Promise((done) => new MutationObserver((_, observer) =>
    ${condition} && (observer.disconnect(), done(Date.now()))).observe(document, { childList: true, subtree: true })))`);
}

async function shareTimed({ agent }: Studio, page: Page, column: string): Promise<Tools> {
  const opening = performance.now();
  await inPopup(page, async (popup) => {
    const share = await popup.waitForSelector(button(`Share with ${agent.name}`));
    table.set('Popup: open and find the canvas', column, performance.now() - opening);
    // Timed inside the pages, so that the driver's own round trips are left out.
    await popup.evaluate("addEventListener('click', () => (window.clicked = Date.now()), true)");
    await noteWhen(popup, '/Stop sharing/.test(document.body.textContent)');
    await noteWhen(page, "document.querySelector('[data-tabbrush]')");
    await share!.click();
    const [attached, confirmed] = [await page.evaluate('noted'), await popup.evaluate('noted')] as number[];
    const clicked = (await popup.evaluate('clicked')) as number;
    table.set('Attach: from the click to the page bar', column, attached - clicked);
    table.set('Popup: from the click to "Stop sharing"', column, confirmed - clicked);
  });
  return toolsOf(agent);
}

/** Chromium hands a page one move for each frame, so about 17 ms means that the brush keeps up. */
async function brushTime(page: Page, tools: Tools): Promise<number> {
  const steps = 60;
  await inPopup(page, (popup) => popup.locator(button('Paint selection')).click());
  await sleep(500);
  await page.mouse.move(400, 200);
  await page.mouse.down();
  const took = await time(() => page.mouse.move(800, 500, { steps }).then(() => page.mouse.up()));
  if ((await tools('view')).selection !== 'user') throw new Error('The brush painted nothing.');
  return took / steps;
}

async function measureTools(studio: Studio, megapixels: Megapixels, isHidden: boolean): Promise<void> {
  const column = `${megapixels} MP${isHidden ? ', hidden' : ''}`;
  const page = await studio.openEditor(await photograph(megapixels, Number(isHidden)));
  await sleep(1000);
  const tools = await shareTimed(studio, page, column);
  const cover = isHidden ? await studio.browser.newPage() : undefined;
  const set = (row: string, value: number): void => table.set(row, column, value);
  const edit = async (run: number, args: Json): Promise<number> => {
    await tools('select_region', { region: regionOf(run) });
    return time(() => tools('request_edit', args));
  };

  set('list_sessions', await medianTime(21, () => tools('list_sessions')));
  set('view', await medianTime(RUNS, () => tools('view')));
  for (const [form, args] of Object.entries(SELECTIONS)) {
    set(`select_region: ${form}`, await medianTime(args.subject ? 1 : 21, () => tools('select_region', args)));
  }
  set('request_edit: the first fill', await edit(9, { operation: 'fill', color: 'red' }));
  for (const [operation, options] of Object.entries(OPERATIONS)) {
    set(`request_edit: ${operation}`, await medianOf(RUNS, (run) => edit(run, { operation, ...options(run) })));
  }
  set('undo', await medianTime(RUNS, () => tools('undo')));
  set('export, after an undo', await medianOf(RUNS, () => tools('undo').then(() => time(() => tools('export')))));
  set('export, nothing changed', await medianTime(RUNS, () => tools('export')));
  if (!isHidden) set('Brush, for each move', await brushTime(page, tools));
  await Promise.all([page.close(), cover?.close()]);
}

async function measureCommands({ env }: Studio, megapixels: Megapixels): Promise<void> {
  const [width, height] = SIZES[megapixels];
  const [photo, mask, out] = ['photo.jpg', 'mask.png', 'out.png'].map((name) => join(env.TABBRUSH_HOME, name));
  const shape = '<rect width="100%" height="100%"/><rect x="40%" y="40%" width="15%" height="15%" fill="#fff"/>';
  await writeFile(photo, await photograph(megapixels));
  await sharp(Buffer.from(`<svg width="${width}" height="${height}">${shape}</svg>`)).toFile(mask);
  for (const operation of ['blur', 'remove']) {
    const args = ['edit', photo, '--mask', mask, '--operation', operation, '-o', out];
    table.set(`tabbrush edit: ${operation}`, `${megapixels} MP`, await medianTime(3, () => tabbrush(args, env)));
  }
}

await withStudio(async (studio) => {
  for (const megapixels of [1, 12] as const) {
    for (const isHidden of [false, true]) await measureTools(studio, megapixels, isHidden);
    await measureCommands(studio, megapixels);
  }
});
table.print();
