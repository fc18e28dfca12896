// What browsers do to tabs, and what happens to browsers.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { freeze, hubStatus, stopWorker } from '../../scripts/stage/faults';
import { useHarness } from '../support/harness';
import { SlowService } from '../support/slow-service';
import { AREA, AREA_PIXELS, BLUE, changedBetween, editsOn, openSmall, outcome } from '../support/small-editor';
import { shareSmall } from '../support/small-editor';

const harness = useHarness();

/** A page of the extension, for the browser's own calls on tabs. */
async function extensionPage() {
  const [{ id }] = (await harness.browser.extensions()).values();
  return harness.open(`chrome-extension://${id}/welcome.html`);
}

async function expectClosed(tab) {
  await expect.poll(() => outcome(tab, 'view')).toMatchObject({ code: 'not_found', next: 'list_sessions' });
  expect((await tab.agent.call('list_sessions')).sessions).toEqual([]);
}

test('hidden tabs are throttled here as they are in everyday use', async () => {
  const page = await openSmall(harness);
  await harness.hide(page);
  const frames = await page.evaluate(async () => {
    let count = 0;
    requestAnimationFrame(() => count++);
    await new Promise((resolve) => setTimeout(resolve, 300));
    return count;
  });
  expect(frames).toBe(0);
  expect(await page.evaluate(() => document.hasFocus())).toBe(false);
  expect(harness.browser.process().spawnargs.join(' ')).not.toMatch(/throttling|backgrounding|forward-cache/);
});

test('a page that comes back from the back/forward cache is no longer shared', async () => {
  const tab = await shareSmall(harness);
  await tab.edit(AREA, BLUE);
  await tab.page.evaluate(() => addEventListener('pageshow', ({ persisted }) => (window.wasCached = persisted)));
  await tab.page.goto(harness.site.put('/away', '<p>Away', 'text/html'));
  await expectClosed(tab);
  await tab.page.goBack();
  expect(await tab.page.evaluate(() => window.wasCached)).toBe(true);
  await expectClosed(tab);
  expect(await tab.page.$('[data-tabbrush]')).toBeNull();

  const again = await harness.share(tab.page);
  expect(await again.edit(AREA, { operation: 'fill', color: 'red' })).toMatchObject({ revision: 3 });
});

test('a discarded tab ends its session, and its revisions stay', async () => {
  const tab = await shareSmall(harness);
  const { fileKey } = await tab.edit(AREA, BLUE);
  const isDiscarded = await (
    await extensionPage()
  ).evaluate(async () => {
    const { tabs } = window.chrome;
    const { index } = await tabs.getCurrent();
    const [{ id }] = await tabs.query({ index: index - 1 });
    return (await tabs.discard(id)).discarded;
  });
  expect(isDiscarded).toBe(true);
  await expectClosed(tab);
  expect(await changedBetween(harness, tab.info.fileKey, fileKey)).toEqual(AREA_PIXELS);
});

test('a tab that crashes ends its session', async () => {
  const tab = await shareSmall(harness);
  const crashed = new Promise((resolve) => tab.page.once('error', resolve));
  (await tab.page.createCDPSession()).send('Page.crash').catch(() => undefined);
  await crashed;
  await expectClosed(tab);
});

test('a tab closed while frozen, with the worker stopped, is found to be gone', async () => {
  const tab = await shareSmall(harness);
  await freeze(tab.page);
  await stopWorker(harness.browser);
  await tab.page.close();
  await extensionPage();
  await expectClosed(tab);
});

test('a browser killed mid-edit loses no revision, and comes back paired with nothing shared', async () => {
  const userDataDir = await mkdtemp(join(tmpdir(), 'tabbrush-profile-'));
  const service = await new SlowService().start(harness);
  onTestFinished(() => (service.close(), rm(userDataDir, { recursive: true, force: true, maxRetries: 5 })));
  // A clean exit first, so that the profile is on disk.
  await (await harness.addBrowser({ userDataDir })).close();
  const browser = await harness.addBrowser({ userDataDir }, { paired: false });
  const tab = await shareSmall(harness, { browser });
  const { fileKey } = await tab.edit(AREA, BLUE);
  const edit = await service.holdEdit(tab, AREA);
  process.kill(process.platform === 'win32' ? browser.process().pid : -browser.process().pid, 'SIGKILL');
  expect(await edit.result).toMatchObject({ code: 'disconnected', applied: false });
  expect(await tab.failure('export')).toMatchObject({ code: 'disconnected' });
  expect(await changedBetween(harness, tab.info.fileKey, fileKey)).toEqual(AREA_PIXELS);

  const again = await harness.addBrowser({ userDataDir }, { paired: false });
  await expect.poll(() => hubStatus(harness.home)).toMatchObject({ connectedBrowsers: 2, sessions: 0 });
  await expectClosed(tab);
  await again.close();
});

test('a picture of 100 megapixels is shared, edited and exported', { timeout: 300_000 }, async () => {
  const size = { width: 12_000, height: 8400 };
  const file = await sharp({ create: { ...size, channels: 3, background: '#408020' } })
    .png({ compressionLevel: 1 })
    .toBuffer();
  const tab = await shareSmall(harness, { file });
  expect(tab.info).toMatchObject(size);
  const { pixelBounds } = await tab.edit({ ...AREA, space: 'artboard' }, BLUE);
  expect(pixelBounds).toEqual({ x: 1200, y: 1680, width: 3000, height: 4200 });
  expect(await editsOn(tab)).toBe(1);
  const { path, ...exported } = await tab.call('export');
  expect(exported).toMatchObject({ ...size, revision: 3 });
  const lastCorner = await sharp(path)
    .extract({ left: 4199, top: 5879, width: 2, height: 1 })
    .ensureAlpha()
    .raw()
    .toBuffer();
  expect([...lastCorner]).toEqual([0, 0, 255, 255, 0x40, 0x80, 0x20, 255]);
});
