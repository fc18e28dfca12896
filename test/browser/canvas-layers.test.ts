import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { exactly, FILL, inApp, MAGENTA, objectsOf, pixelRegion, serve, shareFabric } from '../pages/open';
import { useHarness } from '../support/harness';
import { difference, photo, pixelAt, readPixels } from '../support/pixels';

const harness = useHarness();

const PAGE = { width: 800, height: 600 };
const SPOT = { x: 370, y: 280, width: 60, height: 40 };
const SELECTION = pixelRegion(PAGE, SPOT);

/** A photograph in the middle of a white page, under a headline, with a logo of two shapes. */
async function poster(app, url, { filter, shadow, ...options } = {}) {
  app.mount();
  app.add(
    app.make('Rect', { id: 'workspace', width: 800, height: 600, fill: 'white', strokeWidth: 0, selectable: false }),
  );
  app.photo = await app.image(url, { originX: 'center', originY: 'center', left: 400, top: 300, ...options });
  if (shadow) app.photo.shadow = new app.fabric.Shadow(shadow);
  if (filter) {
    app.photo.filters = [new (app.fabric.filters ?? app.fabric.Image.filters)[filter]({ blur: 0.2 })];
    app.photo.applyFilters();
  }
  const shapes = [
    app.make('Rect', { width: 40, height: 40, fill: 'blue' }),
    app.make('Circle', { left: 50, radius: 20 }),
  ];
  app.add(
    app.photo,
    app.make('IText', 'Sumer', { left: 200, top: 40, fontSize: 60 }),
    app.make('Group', shapes, { left: 20, top: 500 }),
  );
}

async function sharePoster(version, options?) {
  // Chrome draws a JPEG whose sides are multiples of 16 by shortcuts that the edited PNG does not get.
  const jpeg = await sharp(await photo(512, 400))
    .jpeg()
    .toBuffer();
  return shareFabric(harness, version, poster, serve(harness, jpeg, 'image/jpeg'), options);
}

const find = async (tab, type) => (await objectsOf(tab)).find((object) => object.type === type);

function expectWithin({ count, bounds }, rect) {
  expect(count).toBeGreaterThan(0.7 * rect.width * rect.height);
  expect(Math.min(bounds.x - rect.x, bounds.y - rect.y)).toBeGreaterThanOrEqual(0);
  expect(bounds.x + bounds.width).toBeLessThanOrEqual(rect.x + rect.width);
  expect(bounds.y + bounds.height).toBeLessThanOrEqual(rect.y + rect.height);
}

describe('an edit to an image lands in the selection only, and moves with the image after a reload', () => {
  test.each([
    ['stretched and turned', 1, { width: 700, angle: 20 }],
    ['scaled down and flipped', 2, { scaleX: 0.37, scaleY: 0.37, flipX: true }],
    ['small, with a shadow', 6, { scaleX: 0.3, scaleY: 0.3, shadow: 'red 5px 5px 9px' }],
    ['cropped and filtered', 4, { cropX: 120, cropY: 50, width: 300, height: 250, filter: 'Grayscale' }],
    ['translucent and skewed', 5, { opacity: 0.6, skewX: 15, flipY: true }],
    ['enlarged and turned', 7, { scaleX: 1.6, scaleY: 1.3, angle: -33 }],
  ])('%s, Fabric %i', async (_, version, options) => {
    const tab = await sharePoster(version, options);
    const moveBy = (shift) =>
      inApp(
        tab.page,
        async (app, shift) => {
          await app.load(app.save());
          app.modify(app.canvas.item(1), { left: 400 + shift });
        },
        shift,
      );
    await moveBy(90);
    const movedBefore = await tab.exportPixels();
    await moveBy(0);
    const before = await tab.exportPixels();
    await tab.edit(SELECTION, { ...FILL, target: (await find(tab, 'image')).objectId });
    expectWithin(difference(before, await tab.exportPixels()), SPOT);

    await moveBy(90);
    expectWithin(difference(movedBefore, await tab.exportPixels()), { ...SPOT, x: SPOT.x + 90 });
  });
});

test('a blur of all that shows stays with a photograph that the user then moves', async () => {
  const tab = await sharePoster(6);
  await tab.edit(SELECTION, FILL);
  await inApp(tab.page, (app) => app.modify(app.photo, { left: 500 }));
  const pixels = await tab.exportPixels();
  expect(pixelAt(pixels, 500, 300)).toEqual(MAGENTA);
  expect(pixelAt(pixels, 400, 300)).not.toEqual(MAGENTA);
});

test.each(['a movable photograph', 'a background'])(
  'a blemish under a headline on %s goes, and the headline stays live',
  async (kind) => {
    const setUp = async (app, url, isBackground) => {
      app.mount();
      if (isBackground) await app.setPhoto(url);
      else app.add(await app.image(url));
      app.add(app.make('IText', '████', { left: 400, top: 270, fontSize: 50, fill: '#0000ff' }));
    };
    const blemish = {
      input: { create: { width: 40, height: 20, channels: 3, background: '#f0f' } },
      left: 380,
      top: 290,
    };
    const file = await sharp(await photo())
      .composite([blemish])
      .toBuffer();
    const tab = await shareFabric(harness, 5, setUp, serve(harness, file, 'image/png'), kind === 'a background');
    const { above } = await tab.edit(SELECTION, { operation: 'remove' });
    expect(above).toMatchObject([{ type: 'i-text' }]);
    expect(pixelAt(await tab.exportPixels(), 410, 300)).toEqual([0, 0, 255, 255]);

    await tab.call('edit_object', { objectId: above[0].objectId, y: 0.05 });
    const pixels = await tab.exportPixels();
    for (const x of [390, 410]) expect([MAGENTA, [0, 0, 255, 255]]).not.toContainEqual(pixelAt(pixels, x, 300));
  },
);

test('a clipped image that the editor draws straight on its group does not erase the page', async () => {
  const tab = await sharePoster(5);
  await inApp(tab.page, (app) => {
    app.fabric.Image.prototype.needsItsOwnCache = () => false;
    app.canvas.remove(app.photo);
    app.photo.clipPath = app.make('Circle', { radius: 100 });
    app.add(app.make('Group', [app.photo], {}));
  });
  expect(pixelAt(await tab.exportPixels(), 790, 10)).toEqual([255, 255, 255, 255]);
});

test('target all covers text too, to the pixel', async () => {
  const tab = await sharePoster(3);
  const before = await tab.exportPixels();
  const rect = { x: 190, y: 40, width: 200, height: 100 };
  expect((await tab.edit(pixelRegion(PAGE, rect), FILL)).above).toEqual([]);
  expect(difference(before, await tab.exportPixels())).toEqual(exactly(rect));
});

test('a blurred image refuses new pixels, which would spread, and nothing changes', async () => {
  const tab = await sharePoster(7, { filter: 'Blur' });
  const before = await tab.exportPixels();
  await tab.call('select_region', SELECTION);
  expect(await tab.failure('request_edit', { operation: 'remove' })).toMatchObject({ reason: 'cannot_composite' });
  expect(difference(before, await tab.exportPixels()).count).toBe(0);
});

test.each([0, 20])('an image turned %i° that its class draws twice refuses new pixels', async (angle) => {
  const tab = await sharePoster(6, { angle });
  await inApp(tab.page, ({ photo }) => {
    const draw = photo._render;
    photo._render = function (context) {
      context.translate(-250, 0);
      draw.call(this, context);
      context.translate(250, 0);
      context.clip(new Path2D('M-100 -200h356v400h-356z'));
      draw.call(this, context);
    };
  });
  const before = await tab.exportPixels();
  await tab.call('select_region', SELECTION);
  expect(await tab.failure('request_edit', FILL)).toMatchObject({ reason: 'cannot_composite', applied: false });
  expect(difference(before, await tab.exportPixels()).count).toBe(0);
});

test('an edit of all that shows works on the shadow of an object that lies far away', async () => {
  const tab = await sharePoster(6);
  await inApp(tab.page, (app) => {
    const shadow = new app.fabric.Shadow({ color: 'blue', offsetX: 350, offsetY: 260 });
    app.add(app.make('Rect', { left: 10, top: 10, width: 80, height: 60, shadow }));
    app.add(app.make('Rect', { left: 372, top: 282, width: 2, height: 2 }));
  });
  await tab.edit(SELECTION, { operation: 'adjust', brightness: 0.01, target: 'all' });
  const [red, , blue] = pixelAt(await tab.exportPixels(), 410, 300);
  expect(blue - red).toBeGreaterThan(240);
});

test('each view shows only what is there now, and transparency as a chequer', async () => {
  const tab = await shareFabric(harness, 7, (app) => {
    app.mount();
    app.add(app.make('Rect', { width: 800, height: 600, fill: 'red' }));
  });
  const view = async (args) => {
    const { content } = await tab.agent.answer('view', { sessionId: tab.sessionId, ...args });
    return readPixels(Buffer.from(content[1].data, 'base64'));
  };
  await inApp(tab.page, (app) => app.modify(app.canvas.item(0), { left: 400 }));
  const first = await view();
  expect([6, 18].map((x) => Math.round(pixelAt(first, x, 6)[1] / 17))).toEqual([13, 15]);
  await inApp(tab.page, (app) => app.modify(app.canvas.item(0), { left: 0 }));
  await tab.call('select_region', SELECTION);
  expect(pixelAt(await view({ grid: true }), 30, 30)[1]).toBeLessThan(10);
  await tab.call('select_region', { ...SELECTION, mode: 'subtract' });
  await inApp(tab.page, (app) => app.modify(app.canvas.item(0), { left: 400 }));
  expect(difference(first, await view()).count).toBe(0);
});

test('a translucent background keeps its alpha', async () => {
  const file = await sharp(await photo())
    .ensureAlpha(0.5)
    .toBuffer();
  const setUp = (app, url) => app.mount() && app.setPhoto(url);
  const tab = await shareFabric(harness, 6, setUp, serve(harness, file, 'image/png'));
  const before = await tab.exportPixels();
  await tab.edit(SELECTION, { operation: 'pixelate' });
  const after = await tab.exportPixels();
  expectWithin(difference(before, after), SPOT);
  expect(Math.abs(pixelAt(after, 400, 300)[3] - pixelAt(before, 400, 300)[3])).toBeLessThan(2);
});

describe.each([1, 5, 7])('objects in Fabric %i', (version) => {
  test('they are listed with group children, and their IDs last through the editor’s undo', async () => {
    const tab = await sharePoster(version);
    await inApp(tab.page, (app) => app.addHistory('everything'));
    const objects = await objectsOf(tab);
    expect(objects.map(({ type }) => type)).toEqual(['image', 'i-text', 'group', 'rect', 'circle']);
    await tab.call('edit_object', { objectId: objects[1].objectId, text: 'Summer', color: 'red', x: 0.5 });
    expect(await inApp(tab.page, (app) => [app.stack.length, app.canvas.item(2).text])).toEqual([2, 'Summer']);

    await inApp(tab.page, (app) => app.undo());
    const names = (list) => list.map(({ objectId, type, text }) => [objectId, type, text]);
    expect(names(await objectsOf(tab))).toEqual(names(objects));
  });

  test('a child of a group is selected, changed and deleted, each as one step', async () => {
    const tab = await sharePoster(version);
    const before = await tab.exportPixels();
    const { objectId } = await find(tab, 'rect');
    await tab.edit({ objectId }, FILL);
    expectWithin(difference(before, await tab.exportPixels()), { x: 20, y: 500, width: 42, height: 42 });
    await tab.call('undo');

    await tab.call('edit_object', { objectId, scale: 3, angle: 90, color: '#ff00ff' });
    expect(pixelAt(await tab.exportPixels(), 40, 470)).toEqual(MAGENTA);
    await tab.call('edit_object', { objectId, delete: true });
    expect(pixelAt(await tab.exportPixels(), 40, 520)).toEqual([255, 255, 255, 255]);
    await tab.call('undo');
    await tab.call('undo');
    expect(difference(before, await tab.exportPixels()).count).toBe(0);
  });
});

test('a change that an object cannot take is refused', async () => {
  const tab = await sharePoster(7);
  const { objectId } = await find(tab, 'image');
  for (const changes of [
    { objectId, text: 'Hi' },
    { objectId, color: 'red' },
    { objectId: 'none', scale: 2 },
  ]) {
    expect(await tab.failure('edit_object', changes)).toMatchObject({ next: 'fix_arguments', applied: false });
  }
});
