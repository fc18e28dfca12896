import { expect, test } from 'vitest';
import { useHarness } from '../support/harness';
import { control, drag, findControl, PLAIN_EDITOR, press, startPainting } from '../support/page-ui';
import { difference, photo, pixelAt } from '../support/pixels';

const harness = useHarness();
const BLUE = [0, 0, 255, 255];

async function paintOn(page) {
  const tab = await harness.share(page);
  const original = await tab.exportPixels();
  await startPainting(page);
  /** Has the agent fill the user's selection, and says which pixels that changed. */
  async function selected() {
    await expect.poll(async () => (await tab.listed()).selection).toBe('user');
    await tab.call('request_edit', { operation: 'fill', color: '#0000ff' });
    const pixels = await tab.exportPixels();
    return { ...difference(original, pixels), has: (x, y) => String(pixelAt(pixels, x, y)) === String(BLUE) };
  }
  return { page, tab, selected };
}

const paintPlain = async (query = '') => paintOn(await harness.open(PLAIN_EDITOR + query));

async function type(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test('an agent edits exactly the rectangle that the user drew on a real editor', async () => {
  const { page, selected } = await paintOn(await harness.openEditor(await photo(400, 300)));
  await press(page, 'Rectangle');
  await drag(page, [50, 40], [250, 140]);
  expect(await selected()).toMatchObject({ count: 200 * 100, bounds: { x: 50, y: 40, width: 200, height: 100 } });
});

test('the brush paints at its size, and the eraser and Alt take away', async () => {
  const { page, selected } = await paintPlain();
  await drag(page, [100, 100], [400, 100]);
  await press(page, 'Eraser');
  await drag(page, [200, 50], [200, 150]);
  await press(page, 'Brush');
  await page.keyboard.down('Alt');
  await drag(page, [300, 50], [300, 150]);
  await page.keyboard.up('Alt');
  const { bounds, has } = await selected();
  expect(bounds).toEqual({ x: 84, y: 84, width: 332, height: 32 });
  expect([150, 200, 250, 300, 350].map((x) => has(x, 100))).toEqual([true, false, true, false, true]);
});

test('the size control changes the brush', async () => {
  const { page, selected } = await paintPlain();
  await (await page.frames()[1].$('::-p-aria([name="Brush size"][role="slider"])')).press('End');
  await drag(page, [300, 200]);
  expect((await selected()).bounds).toEqual({ x: 200, y: 100, width: 200, height: 200 });
});

test('the lasso closes itself, and Escape drops only the unfinished one', async () => {
  const { page, selected } = await paintPlain();
  await press(page, 'Lasso');
  await page.mouse.move(400, 50);
  await page.mouse.down();
  await page.mouse.move(500, 50);
  await page.mouse.move(500, 150);
  await type(page, 'Escape');
  await page.mouse.up();
  await drag(page, [100, 100], [300, 100], [100, 300]);
  const { count, has } = await selected();
  expect(count / 20_000).toBeCloseTo(1, 1);
  expect([has(150, 150), has(250, 250), has(480, 60)]).toEqual([true, false, false]);
});

test('a selection is painted by keyboard alone', async () => {
  const { page, selected } = await paintPlain();
  await type(page, 'r', 'Space', 'ArrowRight', 'ArrowRight');
  await page.keyboard.down('Shift');
  await type(page, 'ArrowDown');
  await page.keyboard.up('Shift');
  await type(page, 'Space');
  expect((await selected()).bounds).toEqual({ x: 300, y: 200, width: 8, height: 32 });
});

test('the editor hears nothing while the user paints, even at its window, and all again after Escape', async () => {
  const { page } = await paintPlain();
  await page.evaluate(() => (window.heard.length = 0));
  await drag(page, [100, 100], [200, 200]);
  await page.mouse.click(150, 150, { count: 2 });
  await page.mouse.click(150, 150, { button: 'right' });
  await page.mouse.wheel({ deltaY: 50 });
  await press(page, 'Lasso');
  await type(page, 'Delete', ...Array(16).fill('Tab'), 'z', 'Escape');
  expect(await page.evaluate(() => window.heard)).toEqual([]);
  expect(await findControl(page, 'Brush')).toBeNull();

  await page.evaluate(() => window.canvases[0].on('mouse:down', () => (window.pressed = true)));
  await drag(page, [150, 150]);
  expect(await page.evaluate(() => window.pressed)).toBe(true);
});

test("the editor's shortcuts work straight after painting, also with the focus in the page bar", async () => {
  const { page } = await paintPlain();
  await page.evaluate(() => {
    window.keys = '';
    document.addEventListener('keydown', ({ key }) => (window.keys += key));
  });
  await type(page, 'Escape');
  await expect.poll(() => page.frames().length).toBe(1);
  await type(page, 'Space');
  await press(page, 'Clear selection');
  await type(page, 'Enter', 'z');
  expect(await page.evaluate(() => window.keys)).toBe(' z');
});

test('painting works on an editor in a modal dialog, which Escape leaves open', async () => {
  const { page, selected } = await paintPlain('?modal');
  await type(page, 'r');
  await drag(page, [10, 20], [110, 70]);
  await type(page, 'Escape');
  expect((await selected()).count).toBe(100 * 50);
  expect(await page.$eval('dialog', ({ open }) => open)).toBe(true);
});

test('a selection that the agent replaced is offered back', async () => {
  const { page, tab, selected } = await paintPlain();
  await type(page, 'r');
  await drag(page, [10, 20], [110, 70]);
  await press(page, 'Done');
  expect(await findControl(page, 'Restore my selection')).toBeNull();
  const { replaced } = await tab.call('select_region', { region: { x: 0.5, y: 0.5, width: 0.2, height: 0.2 } });
  expect(replaced).toBe('user');
  await press(page, 'Restore my selection');
  expect((await selected()).bounds).toEqual({ x: 10, y: 20, width: 100, height: 50 });
});

test('the page bar starts painting again, clears the selection, and takes over in the middle of it', async () => {
  const { page, tab } = await paintPlain();
  await press(page, 'Done');
  await press(page, 'Paint selection');
  await control(page, 'Brush');
  await drag(page, [100, 100]);
  await expect.poll(async () => (await tab.listed()).selection).toBe('user');
  await expect.poll(async () => (await control(page, 'Clear selection')).evaluate((b) => b.ariaDisabled)).toBe('false');
  await press(page, 'Clear selection');
  await expect.poll(async () => (await tab.listed()).selection).toBe('none');
  await press(page, 'Take over');
  await expect.poll(() => page.frames().length).toBe(1);
  expect((await tab.failure('view')).code).toBe('taken_over');
});
