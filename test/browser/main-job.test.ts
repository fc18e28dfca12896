import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { useHarness } from '../support/harness';
import { difference, photo, pixelAt, readPixels } from '../support/pixels';

const harness = useHarness();

const LEFT = { region: { x: 0.1, y: 0.2, width: 0.25, height: 0.5 } };
const LEFT_PIXELS = { x: 80, y: 120, width: 200, height: 300 };
const RIGHT = { region: { x: 0.6, y: 0.1, width: 0.2, height: 0.2 } };
const RIGHT_PIXELS = { x: 480, y: 60, width: 160, height: 120 };
const BLUE = { operation: 'fill', color: '#0000ff' };

async function shareEditor() {
  const file = await photo();
  const tab = await harness.share(await harness.openEditor(file));
  return { tab, original: await readPixels(file) };
}

const changes = async (tab, original) => difference(original, await tab.exportPixels());

async function download(page) {
  // Without FileSaver on its page, the editor shows the picture in a new tab instead.
  const shown = page.browser().waitForTarget((target) => target.opener() === page.target());
  await page.click('.tui-image-editor-header-buttons .tui-image-editor-download-btn');
  const image = await (await (await shown).page()).waitForSelector('img');
  const source = await image.evaluate(({ src }) => src);
  return readPixels(Buffer.from(source.split(',')[1], 'base64'));
}

describe('sessions', () => {
  test('nothing is listed before a grant, and the hint says how to share', async () => {
    await harness.openEditor();
    const { sessions, hint, engines } = await harness.agent.call('list_sessions');
    expect(sessions).toEqual([]);
    expect(hint).toContain('Share with Tester');
    expect(engines[0]).toMatchObject({ operations: expect.arrayContaining(['remove']), uploads: false, bills: false });
  });

  test('a shared editor is listed, with its picture kept as the first revision', async () => {
    const { tab, original } = await shareEditor();
    expect(tab.info).toMatchObject({ width: 800, height: 600, selection: 'none', history: 'editor' });
    expect(tab.info).toMatchObject({ origin: harness.site.origin, title: await tab.page.title() });
    const { assetUrl, imageKey } = await tab.call('export');
    const first = await fetch(assetUrl.replace(imageKey, tab.info.fileKey));
    expect(difference(original, await readPixels(await first.arrayBuffer())).count).toBe(0);
  });

  test('the same pixels continue their project, and other pixels start a new one', async () => {
    const file = await photo();
    const first = await harness.share(await harness.openEditor(file));
    const again = await harness.share(await harness.openEditor(file));
    const other = await harness.share(await harness.openEditor(await photo()));
    expect(again.info.projectId).toBe(first.info.projectId);
    expect(other.info.projectId).not.toBe(first.info.projectId);
  });

  test.each([
    ['closing', (page) => page.close()],
    ['reloading', (page) => page.reload()],
    ['navigating', (page) => page.goto(harness.site.put('/elsewhere', '<p>Elsewhere', 'text/html'))],
    ['pushing another URL in', (page) => page.evaluate(() => history.pushState(null, '', '/another'))],
  ])('%s the tab ends the session', async (_, leave) => {
    const { tab } = await shareEditor();
    await leave(tab.page);
    await expect.poll(() => tab.listed()).toBeUndefined();
    const failure = await tab.failure('export');
    expect(failure).toMatchObject({ code: 'not_found', next: 'list_sessions' });
    expect(failure.message).toContain('session is not open');
  });

  test('replaceState alone ends nothing', async () => {
    const { tab } = await shareEditor();
    await tab.page.evaluate(() => history.replaceState(null, '', '/saved/1'));
    expect(await tab.call('export')).toMatchObject({ revision: 2 });
  });
});

describe('editing', () => {
  test('a second selection replaces the first, and the edit changes exactly its pixels', async () => {
    const { tab, original } = await shareEditor();
    expect(await tab.call('select_region', LEFT)).toMatchObject({
      selected: true,
      replaced: 'none',
      bounds: LEFT.region,
    });
    expect(await tab.call('select_region', RIGHT)).toMatchObject({ replaced: 'agent', pixelBounds: RIGHT_PIXELS });
    expect(await tab.listed()).toMatchObject({ selection: 'agent' });
    expect(await tab.call('request_edit', BLUE)).toMatchObject({
      edited: true,
      operation: 'fill',
      bounds: RIGHT.region,
    });
    const after = await tab.exportPixels();
    expect(difference(original, after)).toEqual({ count: 160 * 120, bounds: RIGHT_PIXELS });
    expect(pixelAt(after, 480, 60)).toEqual([0, 0, 255, 255]);
    expect(await tab.listed()).toMatchObject({ selection: 'none' });
  });

  test.each(['remove', 'blur', 'pixelate'])('%s changes the selection and nothing else', async (operation) => {
    const { tab, original } = await shareEditor();
    await tab.edit(LEFT, { operation });
    const { count, bounds } = await changes(tab, original);
    expect(count).toBeGreaterThan(0.9 * 200 * 300);
    expect(bounds).toEqual(LEFT_PIXELS);
  });

  test("the editor's own Download shows the edit, and no selection", async () => {
    const { tab, original } = await shareEditor();
    await tab.edit(LEFT, BLUE);
    await tab.call('select_region', RIGHT);
    expect(difference(original, await download(tab.page))).toEqual({ count: 200 * 300, bounds: LEFT_PIXELS });
  });

  test("the editor's own Undo and Redo treat an edit of two areas as one step", async () => {
    const { tab, original } = await shareEditor();
    await tab.call('select_region', LEFT);
    await tab.edit({ ...RIGHT, mode: 'add' }, BLUE);
    const edited = await tab.exportPixels();
    expect(difference(original, edited).count).toBe(200 * 300 + 160 * 120);
    await tab.page.click('.tie-btn-undo');
    await expect.poll(async () => (await changes(tab, original)).count).toBe(0);
    expect(await tab.page.$('.tie-btn-undo.enabled')).toBeNull();
    await tab.page.click('.tie-btn-redo');
    await expect.poll(async () => (await changes(tab, edited)).count).toBe(0);
  });

  test("the agent's undo takes back the user's latest operation, then its own, then nothing", async () => {
    const { tab, original } = await shareEditor();
    await tab.edit(LEFT, BLUE);
    const edited = await tab.exportPixels();
    await tab.page.click('.tie-btn-draw');
    const { x, y } = await (await tab.page.$('.upper-canvas')).boundingBox();
    await tab.page.mouse.move(x + 400, y + 100);
    await tab.page.mouse.down();
    await tab.page.mouse.move(x + 500, y + 200, { steps: 4 });
    await tab.page.mouse.up();
    expect((await changes(tab, edited)).count).toBeGreaterThan(100);

    expect(await tab.call('undo')).toEqual({ undone: true, changed: true, undid: 'user' });
    expect((await changes(tab, edited)).count).toBe(0);
    expect(await tab.call('undo')).toEqual({ undone: true, changed: true, undid: 'agent' });
    expect((await changes(tab, original)).count).toBe(0);
    expect(await tab.call('undo')).toMatchObject({ undone: true, changed: false });
    expect((await changes(tab, original)).count).toBe(0);
  });

  test('an edit and an export each advance the revision, undo does not, and assetUrl serves the PNG', async () => {
    const { tab, original } = await shareEditor();
    const edit = await tab.edit(LEFT, BLUE);
    expect(edit.revision).toBe(2);
    await tab.call('undo');
    expect(await tab.listed()).toMatchObject({ fileKey: edit.fileKey });
    const exported = await tab.call('export');
    expect(exported).toMatchObject({ revision: 3, width: 800, height: 600 });
    expect(await tab.listed()).toMatchObject({ fileKey: exported.imageKey });

    const response = await fetch(exported.assetUrl);
    expect(response.headers.get('content-type')).toBe('image/png');
    expect(Buffer.from(await response.arrayBuffer()).equals(await readFile(exported.path))).toBe(true);
    const kept = await fetch(exported.assetUrl.replace(exported.imageKey, edit.fileKey));
    expect(difference(original, await readPixels(await kept.arrayBuffer())).bounds).toEqual(LEFT_PIXELS);
  });

  test('view shows the picture with the selection outlined, and its viewId gives coordinates', async () => {
    const { tab, original } = await shareEditor();
    await tab.call('select_region', LEFT);
    const region = { x: 0, y: 0, width: 0.5, height: 0.5 };
    const { json, content } = await tab.agent.answer('view', { sessionId: tab.sessionId, region });
    expect(json).toMatchObject({ width: 400, height: 300, selection: 'agent' });
    const seen = await readPixels(Buffer.from(content[1].data, 'base64'));
    const [red, green, blue] = pixelAt(seen, 180, 120);
    expect(Math.min(red, blue) - green).toBeGreaterThan(80);
    pixelAt(seen, 30, 250).forEach((value, channel) => {
      expect(Math.abs(value - pixelAt(original, 30, 250)[channel])).toBeLessThan(12);
    });
    const { pixelBounds } = await tab.call('select_region', { region, viewId: json.viewId });
    expect(pixelBounds).toEqual({ x: 0, y: 0, width: 200, height: 150 });
  });

  test('the whole flow works with the tab hidden', async () => {
    const { tab, original } = await shareEditor();
    await harness.hide(tab.page);
    await tab.edit(RIGHT, { operation: 'blur' });
    await tab.call('view');
    expect(await tab.call('undo')).toMatchObject({ changed: true });
    await tab.edit(LEFT, BLUE);
    expect(await changes(tab, original)).toEqual({ count: 200 * 300, bounds: LEFT_PIXELS });
  });

  test('the prompt is nowhere on disk, and never reaches the page', async () => {
    const { tab } = await shareEditor();
    const secret = 'zanzibar-quokka-7731';
    await tab.edit(LEFT, { operation: 'remove', prompt: secret });
    await tab.call('select_region', RIGHT);
    expect(JSON.stringify(await tab.failure('request_edit', { prompt: `paint ${secret}` }))).not.toContain(secret);
    expect(await tab.page.content()).not.toContain(secret);

    const profile = harness.browser.process().spawnargs.find((flag) => flag.startsWith('--user-data-dir='));
    const folders = [harness.home, profile.split('=')[1]];
    const entries = await Promise.all(folders.map((path) => readdir(path, { recursive: true, withFileTypes: true })));
    const paths = entries
      .flat()
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    const files = await Promise.all(paths.map((path) => readFile(path).catch(() => Buffer.alloc(0))));
    expect(files.filter((file) => file.includes(secret) || file.includes(secret, 0, 'utf16le'))).toEqual([]);
    expect(files.some((file) => file.includes('"prompt":"[redacted]"'))).toBe(true);
  });
});

test('bad arguments say what to change, and the selection and the picture stay', async () => {
  const { tab, original } = await shareEditor();
  expect(await tab.failure('request_edit', BLUE)).toMatchObject({
    code: 'browser_rejected',
    reason: 'selection_required',
    applied: false,
    next: 'fix_arguments',
  });
  await tab.call('select_region', LEFT);
  const corner = { x: 0, y: 0 };
  const cases = [
    ['select_region', {}, 'missing_region', /region/],
    ['select_region', LEFT.region, 'missing_region', /region \{x, y/],
    ['select_region', { region: { x: 80, y: 120, width: 200, height: 300 } }, 'invalid_region', /look like pixels/],
    ['select_region', { region: { x: 0.9, y: 0, width: 0.2, height: 0.1 } }, 'invalid_region', /passes 1/],
    ['select_region', { region: { x: -0.1, y: 0, width: 0.2, height: 0.1 } }, 'invalid_region', /region\.x/],
    ['select_region', { region: { ...corner, width: 1e-5, height: 1e-5 } }, 'invalid_region', /no pixel/],
    ['select_region', { polygon: [corner, corner] }, 'invalid_region', /polygon.*3/],
    ['select_region', { polygon: Array(10_001).fill(corner) }, 'invalid_region', /10000/],
    ['select_region', { ...LEFT, previous: true }, 'invalid_region', /only one/],
    ['select_region', { ...LEFT, mode: 'xor' }, 'invalid_arguments', /mode.*replace/],
    ['request_edit', {}, 'invalid_arguments', /operation/],
    ['request_edit', { operation: 'sharpen' }, 'invalid_arguments', /operation.*blur/],
    ['request_edit', { operation: 'fill' }, 'invalid_arguments', /color/],
    ['request_edit', { operation: 'fill', colour: 'red' }, 'invalid_arguments', /colour.*color/],
    ['request_edit', { prompt: 'x'.repeat(32_001) }, 'invalid_arguments', /prompt.*32000/],
    ['edit_object', { objectId: 'any' }, 'invalid_arguments', /text, color/],
    ['export', { sessionId: undefined }, 'invalid_arguments', /sessionId/],
  ];
  for (const [tool, args, kind, message] of cases) {
    const { code, reason = code, ...failure } = await tab.failure(tool, args);
    expect({ reason, ...failure }).toMatchObject({
      reason: kind,
      next: 'fix_arguments',
      message: expect.stringMatching(message),
    });
  }
  expect(await tab.failure('request_edit', { prompt: 'add a red balloon' })).toMatchObject({
    code: 'engine_unavailable',
    applied: false,
  });
  await tab.call('request_edit', BLUE);
  expect((await changes(tab, original)).bounds).toEqual(LEFT_PIXELS);
});

test('a box around a thing selects its outline, and grow widens it', async () => {
  const disc =
    '<svg xmlns="http://www.w3.org/2000/svg" width="800" height="600"><circle cx="400" cy="300" r="80" fill="#d0f"/></svg>';
  const file = await sharp(await photo())
    .composite([{ input: Buffer.from(disc) }])
    .toBuffer();
  const tab = await harness.share(await harness.openEditor(file));
  const subject = { box: { x: 0.35, y: 0.3, width: 0.3, height: 0.4 } };
  expect(await tab.call('select_region', { subject, grow: 10 })).toMatchObject({ selected: true, method: 'graph-cut' });
  await tab.call('request_edit', BLUE);
  const { count } = await changes(tab, await readPixels(file));
  expect(count / (Math.PI * 90 ** 2)).toBeCloseTo(1, 1);
});
