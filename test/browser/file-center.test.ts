import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { openStore } from '../../src/projects/store';
import { expectText, openFileCenter, press, textsOf } from '../support/file-center';
import { useHarness } from '../support/harness';
import { difference, photo, readPixels } from '../support/pixels';
import { writeShade } from '../support/store';

const harness = useHarness();

const LEFT = { region: { x: 0.1, y: 0.2, width: 0.25, height: 0.5 } };
const BLUE = { operation: 'fill', color: '#0000ff' };
const NAMES = '.revision strong';

async function shareEditor(given?) {
  const file = given ?? (await photo(400, 300));
  const tab = await harness.share(await harness.openEditor(file));
  return { tab, original: await readPixels(file), files: await openFileCenter(harness, tab.info.projectId) };
}

const choose = (files, name) => files.locator(`.revision:has(strong)::-p-text(${name})`).click();
const statusOf = async (url) => (await fetch(url)).status;

test('the timeline follows the agent live, and the keyboard compares, zooms and downloads', async () => {
  const { tab, files, original } = await shareEditor();
  await tab.edit(LEFT, { ...BLUE, prompt: 'hide the secret word' });
  await expect.poll(() => textsOf(files, NAMES)).toEqual(['#2 Edit · fill', '#1 Original']);
  await expectText(files, '.facts', 'AgentTesterEnginebuiltin');
  await expectText(files, '.facts', 'Prompt[redacted]');
  expect(await files.content()).not.toContain('secret word');
  await tab.call('export');
  await expect.poll(() => textsOf(files, '.caption')).toEqual(['After: #3 Export', 'Before: #1 Original']);
  await files.waitForFunction(() => [...document.images].every(({ naturalWidth }) => naturalWidth > 0));

  async function showsBlue() {
    const { x, y, width, height } = await (await files.$('.stage img')).boundingBox();
    const clip = { x: x + width * 0.2, y: y + height * 0.4, width: 1, height: 1 };
    const { data } = await readPixels(await files.screenshot({ clip, captureBeyondViewport: false }));
    return [...data.subarray(0, 3)].join() === '0,0,255';
  }
  expect(await showsBlue()).toBe(false);
  await files.focus('.stage');
  await files.keyboard.press('+');
  await expectText(files, '.scale', '150%');
  const widths = await files.$$eval('.stage img', (images) => images.map(({ width }) => width));
  expect(widths).toEqual([600, 600]);
  for (const key of ['0', 'Tab', 'Home']) await files.keyboard.press(key);
  await expect.poll(showsBlue).toBe(true);

  const { x, y, width, height } = await (await files.$('.stage')).boundingBox();
  await files.mouse.move(x + 5, y + height / 2);
  await files.mouse.down();
  await files.mouse.move(x + width * 0.8, y + height / 2, { steps: 2 });
  await files.mouse.up();
  await expect.poll(showsBlue).toBe(false);

  await files.focus('.revision :checked');
  for (const key of ['ArrowDown', 'ArrowDown']) await files.keyboard.press(key);
  await expectText(files, '#revision', '#1 Original');
  const downloadPath = join(harness.home, 'downloads');
  await (await files.createCDPSession()).send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
  await files.focus('a[download]');
  await files.keyboard.press('Enter');
  const saved = join(downloadPath, `${tab.info.title}-1.png`);
  await expect.poll(() => existsSync(saved)).toBe(true);
  expect(difference(original, await readPixels(await readFile(saved))).count).toBe(0);
});

test('a revision is made current, and put back on the canvas as one step that undo takes off', async () => {
  const clearEdge = { top: 40, background: '#0000' };
  const { tab, files, original } = await shareEditor(
    await sharp(await photo(400, 260))
      .extend(clearEdge)
      .toBuffer(),
  );
  await tab.edit({ region: { x: 0.1, y: 0, width: 0.3, height: 0.5 } }, BLUE);
  const edited = await tab.exportPixels();
  expect(difference(original, edited).count).toBeGreaterThan(0);

  // A row that arrives later would push the one to be clicked from under the pointer.
  await expectText(files, NAMES, '#3 Export');
  await choose(files, 'Original');
  await expectText(files, '#revision', '#1 Original');
  await press(files, 'Make current');
  await expect.poll(async () => (await tab.listed()).fileKey).toBe(tab.info.fileKey);

  await press(files, 'Put back on canvas');
  await expectText(files, '.news', 'It is back on the canvas');
  await expectText(files, NAMES, '#4 Edit · put back');
  expect(difference(original, await tab.exportPixels()).count).toBe(0);
  await tab.call('undo');
  expect(difference(edited, await tab.exportPixels()).count).toBe(0);

  for (const control of ['.tie-btn-rotate', '.tie-rotate-button .clockwise']) {
    await tab.page.$eval(control, (element) => element.click());
  }
  await expect.poll(async () => (await tab.listed()).height).not.toBe(300);
  await press(files, 'Put back on canvas');
  await expectText(files, '.news', 'This revision is 400 × 300, and the canvas now has another size');

  await tab.page.close();
  await expect.poll(() => textsOf(files, '.project-bar .tag')).toEqual([]);
  await press(files, 'Put back on canvas');
  await expectText(files, '.news', 'No tab shares this project');
});

test('a project is renamed, found by search, and locked against its agent', async () => {
  const { tab, files } = await shareEditor();
  const title = '<img src=x> Été 100%';
  await press(files, 'Rename');
  await files.waitForSelector('dialog[open]');
  await files.keyboard.type(`${title}\n`);
  await expectText(files, 'h1', title);

  await press(files, 'Lock');
  await expectText(files, '.project-bar', 'Locked');
  expect(await tab.listed()).toBeUndefined();
  expect(await tab.failure('export')).toMatchObject({ code: 'write_denied' });
  await press(files, 'Unlock');
  await expect.poll(() => tab.listed()).toBeDefined();

  await files.click('a[aria-label="All projects"]');
  await files.locator('input[type=search]').fill('été 100%');
  await expect.poll(() => textsOf(files, '.project strong')).toEqual([title]);
  await files.keyboard.type('x');
  await expectText(files, 'main', 'Nothing found');
});

test('deleting asks first, kills files and URLs, and leaves the shared tab working', async () => {
  const { tab, files } = await shareEditor();
  const { fileKey } = await tab.edit(LEFT, BLUE);
  const { assetUrl, imageKey, path } = await tab.call('export');
  const thumbnailUrl = new URL(`/thumbnails/${imageKey}.webp`, assetUrl);
  const thumbnail = join(harness.home, 'thumbnails', basename(path).replace('png', 'webp'));
  expect([await statusOf(thumbnailUrl), existsSync(thumbnail)]).toEqual([200, true]);

  await expectText(files, '#revision', '#3 Export');
  await press(files, 'Delete revision');
  await files.waitForSelector('dialog[open]');
  await files.keyboard.press('Enter');
  await files.waitForSelector('dialog', { hidden: true });
  expect(await statusOf(assetUrl)).toBe(200);

  await press(files, 'Delete revision');
  await press(files, 'Delete', 'dialog');
  await expect.poll(() => textsOf(files, NAMES)).toEqual(['#2 Edit · fill', '#1 Original']);
  expect([await statusOf(assetUrl), await statusOf(thumbnailUrl)]).toEqual([404, 404]);
  // The edit has the same pixels as its export.
  expect(existsSync(path)).toBe(true);
  expect((await tab.listed()).fileKey).toBe(fileKey);

  await press(files, 'Delete project');
  await press(files, 'Delete', 'dialog');
  await expectText(files, 'h1', 'Projects');
  expect([existsSync(path), existsSync(thumbnail)]).toEqual([false, false]);
  expect(await statusOf(assetUrl.replace(imageKey, fileKey))).toBe(404);

  const again = await tab.call('export');
  expect([again.revision, await statusOf(again.assetUrl)]).toEqual([2, 200]);
  expect((await tab.listed()).projectId).not.toBe(tab.info.projectId);
});

test('long lists grow as they are scrolled, and the original stays within reach', async () => {
  const store = openStore(harness.home);
  const pictures = await Promise.all(Array.from({ length: 70 }, (_, shade) => writeShade(store, shade)));
  const projectId = store.database.transaction(() => {
    const newest = pictures.map((picture) => store.projects.continueOrStart(picture, 'Swatch', '')).at(-1);
    for (const picture of pictures) store.projects.addRevision(newest, picture, { kind: 'export' });
    return newest;
  });
  store.database.close();
  const files = await openFileCenter(harness, projectId);
  expect(await textsOf(files, NAMES)).not.toContain('#1 Original');
  expect(await textsOf(files, 'option')).toContain('#1 Original');
  await files.$eval('.more', (end) => end.scrollIntoView());
  await expect.poll(() => textsOf(files, NAMES)).toHaveLength(71);

  await files.click('a[aria-label="All projects"]');
  await (await files.waitForSelector('.page .more')).scrollIntoView();
  await expect.poll(() => textsOf(files, '.project strong::-p-text(Swatch)')).toHaveLength(70);
});

test('it speaks Traditional Chinese to a browser that does, and follows a dark theme', async () => {
  const page = await harness.browser.newPage();
  const emulation = { userAgent: await harness.browser.userAgent(), acceptLanguage: 'fr,zh-HK,en' };
  await (await page.createCDPSession()).send('Emulation.setUserAgentOverride', emulation);
  await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'dark' }]);
  await page.goto(await harness.cli('files', '--no-open'));
  await expectText(page, 'h1', '專案');
  const ground = await page.$eval('body', (body) => getComputedStyle(body).backgroundColor);
  expect(Math.max(...ground.match(/\d+/g).map(Number))).toBeLessThan(60);
});
