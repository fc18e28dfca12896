import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { tabbrush } from '../../scripts/stage/agent';
import { useHarness } from '../support/harness';
import { canvasRect, control, findControl, PLAIN_EDITOR, press, spokenText, startPainting } from '../support/page-ui';
import { difference, readPixels } from '../support/pixels';

const harness = useHarness();
const AREA = { region: { x: 0.1, y: 0.25, width: 0.2, height: 0.25 } };
const FILL = { operation: 'fill', color: '#0000ff' };
const MOVE = 'Move this bar (drag, or use the arrow keys)';

const sharePlain = async (query = '') => harness.share(await harness.open(PLAIN_EDITOR + query));
const boxOf = async (page, name) => (await control(page, name)).boundingBox();
const objectCount = (page) => page.evaluate(() => window.canvases[0].getObjects().length);
const isEnabled = async (page, name) => (await control(page, name)).evaluate((b) => b.ariaDisabled !== 'true');

describe('the page bar', () => {
  test('names the agent as text, with what it did and the engine', async () => {
    const agent = await harness.addAgent('<b>Ann</b> $1');
    const tab = await harness.share(await harness.open(PLAIN_EDITOR), agent);
    await tab.edit(AREA, FILL);
    await expect.poll(() => spokenText(tab.page)).toContain('Edited · fill · builtin');
    expect(await spokenText(tab.page)).toContain('<b>Ann</b> $1');
    expect(await spokenText(tab.page)).not.toContain('Uploads');
  });

  test('says that an engine uploads while it works, and never shows the prompt', async ({ onTestFinished }) => {
    // A paid service that knows its model, and never finishes a picture.
    const service = createServer(({ method }, response) => method === 'GET' && response.end('{"id": "model"}'));
    await once(service.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => service.close().closeAllConnections());
    const url = `http://127.0.0.1:${service.address().port}`;
    await tabbrush(['engine', 'add', 'openai', '--url', url, '--key-env', 'KEY'], { ...harness.env, KEY: 'test-key' });

    const tab = await sharePlain();
    await tab.call('select_region', AREA);
    const failure = tab.failure('request_edit', { prompt: 'a secret lighthouse' });
    await expect.poll(() => spokenText(tab.page)).toContain('Editing · generate · openai');
    expect(await spokenText(tab.page)).toContain('Uploads');
    expect(await spokenText(tab.page)).not.toContain('lighthouse');
    await press(tab.page, 'Take over');
    expect((await failure).code).toBe('taken_over');
  });

  test('moves by pointer and by keyboard, and never off the screen', async () => {
    const { page } = await sharePlain();
    const start = await boxOf(page, MOVE);
    await page.mouse.move(start.x + 5, start.y + 5);
    await page.mouse.down();
    await page.mouse.move(start.x - 95, start.y - 295, { steps: 3 });
    await page.mouse.up();
    await page.keyboard.press('ArrowUp');
    const moved = await boxOf(page, MOVE);
    expect([moved.x - start.x, moved.y - start.y].map(Math.round)).toEqual([-100, -324]);

    await page.setViewport({ width: 280, height: 200 });
    for (let i = 0; i < 12; i++) await page.keyboard.press('ArrowDown');
    const { x, y, width, height } = await boxOf(page, 'Take over');
    expect(Math.min(x, y, 280 - x - width, 200 - y - height)).toBeGreaterThanOrEqual(0);
  });

  test('undoes and redoes the bridge history, also after Take over by keyboard', async () => {
    const tab = await sharePlain();
    const { page } = tab;
    await tab.edit(AREA, FILL);
    await (await control(page, 'Take over')).press('Enter');
    await expect.poll(() => spokenText(page)).toContain('Sharing has ended');
    expect((await tab.failure('view')).code).toBe('taken_over');
    for (const [name, count] of [
      ['Undo', 0],
      ['Redo', 1],
    ]) {
      await expect.poll(() => isEnabled(page, name)).toBe(true);
      await press(page, name);
      await expect.poll(() => objectCount(page)).toBe(count);
    }
    await press(page, 'Close');
    expect(await page.$('[data-tabbrush]')).toBeNull();
  });

  test("hides none of a real editor's controls, and has no Undo beside the editor's own", async () => {
    const page = await harness.openEditor();
    const reachable = () =>
      page.$$eval('.tui-image-editor-item, button', (controls) =>
        controls.map((element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }),
      );
    const before = await reachable();
    await harness.share(page);
    expect(before).toContain(true);
    expect(await reachable()).toEqual(before);
    await control(page, 'Take over');
    expect(await findControl(page, 'Undo')).toBeNull();
  });

  test('stays usable above a modal dialog, and returns when the page removes that', async () => {
    const tab = await sharePlain();
    const { page } = tab;
    const hostParent = () => page.evaluate(() => document.querySelector('[data-tabbrush]')?.parentNode.localName);
    await page.evaluate(() => document.body.appendChild(document.createElement('dialog')).showModal());
    await expect.poll(hostParent).toBe('dialog');
    await press(page, 'Paint selection');
    await control(page, 'Brush');
    await page.$eval('dialog', (dialog) => dialog.remove());
    await expect.poll(hostParent).toBe('html');
    await press(page, 'Take over');
    await expect.poll(() => tab.listed()).toBeUndefined();
  });

  test('is closed to the page, whose made-up events press and paint nothing', async () => {
    const tab = await sharePlain();
    await startPainting(tab.page);
    const reach = await tab.page.$eval('[data-tabbrush]', (host) => {
      for (const key of [' ', ' ', 'Escape']) {
        for (const type of ['keydown', 'keyup']) host.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true }));
      }
      host.click();
      return [host.shadowRoot, window.frames.length];
    });
    expect(reach).toEqual([null, 0]);
    expect(await tab.listed()).toMatchObject({ selection: 'none' });
    expect(await findControl(tab.page, 'Brush')).not.toBeNull();
  });

  test('works inside a small frame', async () => {
    const html = `<iframe src="${PLAIN_EDITOR}?sizes=240x120" width="280" height="240"></iframe>`;
    const tab = await harness.share(await harness.open(harness.site.put('/small', html, 'text/html')));
    await startPainting(tab.page);
    await tab.page.mouse.click(60, 50);
    await expect.poll(async () => (await tab.listed()).selection).toBe('user');
    await press(tab.page, 'Take over');
    await expect.poll(() => tab.listed()).toBeUndefined();
  });
});

describe('the overlay', () => {
  /** Where the screen shows anything but the plain canvas, in device pixels from the canvas's top left. */
  async function marks(page, ratio) {
    const { x, y } = await canvasRect(page);
    const scroll = await page.evaluate(() => scrollY);
    const clip = { x, y: y + scroll, width: 600, height: 400 };
    const shot = await readPixels(await page.screenshot({ clip, captureBeyondViewport: false }));
    expect(shot.width).toBe(600 * ratio);
    return difference(shot, { ...shot, data: Buffer.alloc(shot.data.length, '306050ff', 'hex') }).bounds;
  }
  /** A rectangle with the two lines around it. */
  const outlined = (ratio, x, y, width, height) => ({
    x: (x - 2) * ratio,
    y: (y - 2) * ratio,
    width: (width + 4) * ratio,
    height: (height + 4) * ratio,
  });

  test.each([1, 2])('lies on whole device pixels at ratio %i, and follows zoom, pan and scroll', async (ratio) => {
    const tab = await sharePlain();
    const { page } = tab;
    await page.setViewport({ width: 800, height: 700, deviceScaleFactor: ratio });
    await tab.call('select_region', AREA);
    await expect.poll(() => marks(page, ratio)).toEqual(outlined(ratio, 60, 100, 120, 100));

    await page.evaluate(() => {
      window.canvases[0].setViewportTransform([2, 0, 0, 2, -20, -100]);
      document.body.style.cssText = 'padding-top: 100px; height: 2000px';
      scrollTo(0, 60);
    });
    await expect.poll(() => marks(page, ratio)).toEqual(outlined(ratio, 100, 100, 240, 200));
    await press(page, 'Clear selection');
    await expect.poll(() => marks(page, ratio)).toBeNull();
  });

  test('is cut off where a scrolling pane cuts the canvas off', async () => {
    const page = await harness.open(PLAIN_EDITOR);
    await page.$eval('div', ({ style }) => (style.cssText = 'width: 100px; overflow: hidden'));
    await page.$eval('html', ({ style }) => (style.background = '#306050'));
    await (await harness.share(page)).call('select_region', AREA);
    await expect.poll(() => marks(page, 1)).toEqual({ x: 58, y: 98, width: 42, height: 104 });
  });

  test('does no work while nothing happens', async () => {
    const tab = await sharePlain();
    await tab.call('select_region', AREA);
    await startPainting(tab.page);
    const work = async () => {
      const { RecalcStyleCount, LayoutCount, ScriptDuration } = await tab.page.metrics();
      return String([RecalcStyleCount, LayoutCount, ScriptDuration]);
    };
    await expect.poll(async () => (await work()) === (await sleep(1000).then(work))).toBe(true);
  });
});
