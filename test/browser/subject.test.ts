import { symlink } from 'node:fs/promises';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { modelsFolder } from '../../src/engines/folders';
import { useHarness } from '../support/harness';
import { canvasRect, drag, press, spokenText, startPainting } from '../support/page-ui';
import { photo } from '../support/pixels';

const harness = useHarness();
const [WIDTH, HEIGHT] = [2400, 1800];
/** Large enough to be read from the page in several bands, and small. */
const [LARGE, SMALL] = [
  { x: 900, y: 900, radius: 780 },
  { x: 2150, y: 1000, radius: 120 },
];

async function shareBalls() {
  const circles = [LARGE, SMALL].map(
    ({ x, y, radius }) => `<circle cx="${x}" cy="${y}" r="${radius}" fill="#d02060"/>`,
  );
  const input = Buffer.from(`<svg width="${WIDTH}" height="${HEIGHT}">${circles.join('')}</svg>`);
  const file = await sharp(await photo(WIDTH, HEIGHT))
    .composite([{ input }])
    .png({ compressionLevel: 1 })
    .toBuffer();
  return harness.share(await harness.openEditor(file));
}

/** Fills the selection, and compares what that covered with the ball. */
async function expectSelected(tab, { x, y, radius }) {
  await tab.call('request_edit', { operation: 'fill', color: '#0000ff' });
  const { data } = await tab.exportPixels();
  let [both, either] = [0, 0];
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    const isFilled = data[4 * at] === 0 && data[4 * at + 2] === 255;
    const isBall = Math.hypot((at % WIDTH) + 0.5 - x, Math.floor(at / WIDTH) + 0.5 - y) < radius;
    both += Number(isFilled && isBall);
    either += Number(isFilled || isBall);
  }
  expect(both / either).toBeGreaterThan(0.98);
}

test('a click on nothing tells the user what to do, and selects nothing', async () => {
  const blank = sharp({ create: { width: 400, height: 300, channels: 3, background: '#888' } });
  const tab = await harness.share(await harness.openEditor(await blank.png().toBuffer()));
  await startPainting(tab.page);
  await press(tab.page, 'Select subject');
  await drag(tab.page, [200, 150]);
  await expect.poll(() => spokenText(tab.page)).toContain('Nothing stands out there. Click another spot');
  expect((await tab.listed()).selection).toBe('none');
});

// MODELS_HOME names a data folder in which `tabbrush engine add sam` was run.
describe.each([['graph-cut'], ...(process.env.MODELS_HOME ? [['sam', process.env.MODELS_HOME]] : [])])(
  '%s',
  (method, home) => {
    beforeAll(async () => {
      if (home) await symlink(modelsFolder(home), modelsFolder(harness.home), 'junction');
    });

    test('an agent selects the thing in a box, and is told the method', async () => {
      const tab = await shareBalls();
      const box = { x: 80 / WIDTH, y: 80 / HEIGHT, width: 1640 / WIDTH, height: 1640 / HEIGHT };
      expect(await tab.call('select_region', { subject: { box }, space: 'artboard' })).toMatchObject({ method });
      await expectSelected(tab, LARGE);
    });

    test('a click with Select subject takes the thing under it', async () => {
      const tab = await shareBalls();
      await startPainting(tab.page);
      await press(tab.page, 'Select subject');
      const scale = (await canvasRect(tab.page)).width / WIDTH;
      await drag(tab.page, [SMALL.x * scale, SMALL.y * scale]);
      await expect.poll(async () => (await tab.listed()).selection, { timeout: 60_000 }).toBe('user');
      await expectSelected(tab, SMALL);
    });
  },
);
