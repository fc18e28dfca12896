import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import {
  exactly,
  FILL,
  inApp,
  MAGENTA,
  openFabric,
  pixelRegion,
  serve,
  servePhoto,
  shareFabric,
  VERSIONS,
} from '../pages/open';
import { useHarness } from '../support/harness';
import { difference, photo, pixelAt, readPixels } from '../support/pixels';

const harness = useHarness();

const MIDDLE = { region: { x: 0.25, y: 0.25, width: 0.5, height: 0.5 } };
const SPOT = { x: 80, y: 60, width: 120, height: 90 };

async function withPhoto(app, url, options) {
  app.mount();
  await app.setPhoto(url, options);
}

async function served(width?, height?) {
  const file = await photo(width, height);
  return { url: serve(harness, file, 'image/png'), original: await readPixels(file) };
}

test.each(VERSIONS)(
  'Fabric %i, zoomed and panned: the whole artboard is exported and the view stays',
  async (version) => {
    const { url, original } = await served();
    const tab = await shareFabric(harness, version, withPhoto, url);
    const view = [2, 0, 0, 2, -200, -100];
    await inApp(tab.page, (app, view) => void app.canvas.setViewportTransform(view), view);
    await harness.hide(tab.page);
    expect(difference(original, await tab.exportPixels()).count).toBe(0);

    await tab.edit(MIDDLE, FILL);
    expect(difference(original, await tab.exportPixels())).toEqual(
      exactly({ x: 200, y: 125, width: 200, height: 150 }),
    );
    expect(await inApp(tab.page, (app) => [app.canvas.viewportTransform, app.shown(400, 300)])).toEqual([
      view,
      MAGENTA,
    ]);

    expect(await tab.call('undo')).toMatchObject({ changed: true, undid: 'agent' });
    expect(difference(original, await tab.exportPixels()).count).toBe(0);
  },
);

test.each([1, 1.25, 2])(
  'at pixel ratio %d, scaled by CSS and scrolled, the same pixels are selected',
  async (ratio) => {
    const { url, original } = await served();
    const page = await openFabric(harness, 7, () => {});
    await page.setViewport({ width: 1000, height: 700, deviceScaleFactor: ratio });
    await page.reload();
    await inApp(page, withPhoto, url);
    await inApp(page, (app) => {
      app.canvas.setDimensions({ width: '400px', height: '300px' }, { cssOnly: true });
      document.body.style.cssText = 'padding: 900px 0; transform: scale(0.9)';
      scrollTo(0, 800);
    });
    expect(await inApp(page, (app) => app.canvas.lowerCanvasEl.width)).toBe(800 * ratio);
    const tab = await harness.share(page);
    await tab.edit(MIDDLE, FILL);
    expect(difference(original, await tab.exportPixels())).toEqual(
      exactly({ x: 200, y: 150, width: 400, height: 300 }),
    );
  },
);

describe('the artboard', () => {
  test.each([1, 5, 7])(
    'Fabric %i: a photograph scaled to fit keeps its natural size, also once reloaded',
    async (version) => {
      const { url, original } = await served(1700, 1100);
      const fitted = { scaleX: 800 / 1700, scaleY: 800 / 1700, top: 41.2 };
      const tab = await shareFabric(harness, version, withPhoto, url, fitted);
      const far = { x: 1501, y: 903, width: 120, height: 91 };
      await tab.edit(pixelRegion(original, far), FILL);
      expect(difference(original, await tab.exportPixels())).toEqual(exactly(far));

      await inApp(tab.page, (app) => app.load(app.save()));
      expect(difference(original, await tab.exportPixels())).toEqual(exactly(far));
    },
  );

  test('a movable photograph, fitted and centred, is the artboard', async () => {
    const { url, original } = await served(1200, 1500);
    const setUp = async (app, url) => {
      app.mount({ backgroundColor: '#333' });
      app.add(await app.image(url, { scaleX: 0.36, scaleY: 0.36, left: 184, top: 30 }));
    };
    const tab = await shareFabric(harness, 6, setUp, url);
    await tab.edit(pixelRegion(original, SPOT), FILL);
    expect(difference(original, await tab.exportPixels())).toEqual(exactly(SPOT));
  });

  test('a workspace is exported without its surround and guides, also after undo drops ids and locks', async () => {
    const setUp = (app) => {
      const canvas = app.mount({ backgroundColor: 'gray' });
      app.add(app.make('Rect', { id: 'workspace', width: 900, height: 1200, fill: 'white', selectable: false }));
      app.add(app.make('Line', [0, 50, 900, 50], { stroke: 'red', excludeFromExport: true }));
      canvas.setViewportTransform([0.4, 0, 0, 0.4, 220, 60]);
      canvas.on('after:render', ({ ctx }) => ctx?.fillRect(0, 0, 2000, 20));
      app.addHistory('everything');
    };
    const tab = await shareFabric(harness, 5, setUp);
    const white = { width: 900, height: 1200, data: Buffer.alloc(900 * 1200 * 4, 255) };
    expect(difference(white, await tab.exportPixels()).count).toBe(0);

    await tab.edit(pixelRegion(white, SPOT), FILL);
    await inApp(tab.page, (app) => app.undo());
    expect(await inApp(tab.page, (app) => app.canvas.item(0).id)).toBeUndefined();
    expect(difference(white, await tab.exportPixels()).count).toBe(0);
  });

  test('a rectangle set as the background is the page', async () => {
    const setUp = (app) => {
      app.mount().backgroundImage = app.make('Rect', { width: 1000, height: 900, fill: 'white' });
      app.canvas.setViewportTransform([0.5, 0, 0, 0.5, 150, 75]);
    };
    expect((await shareFabric(harness, 7, setUp)).info).toMatchObject({ width: 1000, height: 900 });
  });

  test.each([3, 7])('Fabric %i: a round clip path gives its box, with transparent corners', async (version) => {
    const setUp = (app) => {
      app.mount({ backgroundColor: 'blue' }).clipPath = app.make('Circle', {
        left: 100,
        top: 50,
        radius: 200,
        strokeWidth: 0,
      });
    };
    const pixels = await (await shareFabric(harness, version, setUp)).exportPixels();
    expect(pixels).toMatchObject({ width: 400, height: 400 });
    expect([pixelAt(pixels, 5, 5)[3], pixelAt(pixels, 200, 5)]).toEqual([0, [0, 0, 255, 255]]);
  });

  test('an editor that resizes its element to zoom keeps one artboard, and the selection', async () => {
    const setUp = (app) => {
      app.mount({ backgroundColor: 'white' });
      app.add(app.make('Circle', { left: 600, top: 400, radius: 50 }));
      app.zoom = (zoom) => {
        app.canvas.setDimensions({ width: 800 * zoom, height: 600 * zoom });
        app.canvas.setZoom(zoom);
      };
      app.zoom(0.5);
    };
    const tab = await shareFabric(harness, 4, setUp);
    await tab.call('select_region', MIDDLE);
    await inApp(tab.page, (app) => app.zoom(1.25));
    expect((await tab.call('request_edit', FILL)).edited).toBe(true);
    expect(await tab.call('export')).toMatchObject({ width: 800, height: 600 });
  });
});

test('one-pixel stripes on a clipped 4000×5000 image, shown at 1/20, survive in the export', async () => {
  const row = Buffer.from(Array.from({ length: 4000 }, (_, x) => (x % 2) * 255));
  const raw = { width: 4000, height: 5000, channels: 1 };
  const stripes = await sharp(Buffer.concat(new Array(5000).fill(row)), { raw })
    .png()
    .toBuffer();
  const setUp = async (app, url) => {
    app.mount({ width: 200, height: 250 });
    const clipPath = app.make('Rect', { left: -1900, top: -2400, width: 3800, height: 4800 });
    app.add(await app.image(url, { scaleX: 0.05, scaleY: 0.05, clipPath }));
  };
  const pixels = await (await shareFabric(harness, 5, setUp, serve(harness, stripes, 'image/png'))).exportPixels();
  expect(pixels).toMatchObject({ width: 4000, height: 5000 });
  expect([2000, 2001, 2002, 2003].map((x) => pixelAt(pixels, x, 2500)[0])).toEqual([0, 255, 0, 255]);
  expect(pixelAt(pixels, 20, 20)[3]).toBe(0);
});

test('a JPEG with EXIF orientation 6 is upright, and so is its patch', async () => {
  const jpeg = await sharp(await photo(400, 300))
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer();
  const tab = await shareFabric(harness, 5, withPhoto, serve(harness, jpeg, 'image/jpeg'));
  const before = await tab.exportPixels();
  expect(before).toMatchObject({ width: 300, height: 400 });
  await tab.edit(pixelRegion(before, SPOT), FILL);
  expect(difference(before, await tab.exportPixels())).toEqual(exactly(SPOT));
});

test.each(['image', 'pattern'])(
  'a cross-origin %s without CORS gives canvas_tainted, and the view is restored',
  async (kind) => {
    const tab = await shareFabric(harness, 6, withPhoto, await servePhoto(harness));
    const foreign = (await servePhoto(harness, 40, 40)).replace('127.0.0.1', 'localhost');
    const addForeign = async (app, url, kind) => {
      const image = await app.image(url, { left: 700 });
      const fill = new app.fabric.Pattern({ source: image.getElement() });
      app.add(kind === 'image' ? image : app.make('Rect', { left: 700, width: 50, height: 50, fill }));
      app.canvas.setViewportTransform([2, 0, 0, 2, -10, -10]);
    };
    await inApp(tab.page, addForeign, foreign, kind);
    await tab.call('select_region', MIDDLE);
    for (const failure of [await tab.failure('export'), await tab.failure('request_edit', FILL)]) {
      expect(failure).toMatchObject({ code: 'browser_rejected', reason: 'canvas_tainted' });
      expect(failure.message).toContain(new URL(foreign).origin);
    }
    const left = await inApp(tab.page, ({ canvas }) => [canvas.viewportTransform, canvas.getObjects().length]);
    expect(left).toEqual([[2, 0, 0, 2, -10, -10], 1]);

    await inApp(tab.page, ({ canvas }) => void canvas.remove(canvas.item(0)));
    expect(await tab.call('export')).toMatchObject({ width: 800, height: 600 });
  },
);

describe('the picture', () => {
  test('loading another one starts a new session and project', async () => {
    const tab = await shareFabric(harness, 7, withPhoto, await servePhoto(harness));
    const other = await sharp(await photo())
      .negate({ alpha: false })
      .toBuffer();
    await inApp(tab.page, (app, url) => app.setPhoto(url), serve(harness, other, 'image/png'));
    const listed = async () => (await harness.agent.call('list_sessions')).sessions.map(({ projectId }) => projectId);
    await expect.poll(listed).toEqual([expect.not.stringContaining(tab.info.projectId)]);
    expect(await tab.failure('export')).toMatchObject({ code: 'not_found' });
  });

  test.each([
    [
      'a crop that makes a new image',
      (app) => app.setPhoto(app.canvas.toDataURL({ left: 90, top: 70, width: 500, height: 400 })),
    ],
    ['a turn', (app) => app.modify(app.canvas.backgroundImage, { angle: 180, left: 800, top: 600 })],
    ['a flip', (app) => app.modify(app.canvas.backgroundImage, { flipX: true })],
  ])('%s keeps the session and clears the selection', async (_, change) => {
    const tab = await shareFabric(harness, 5, withPhoto, await servePhoto(harness));
    await tab.call('select_region', MIDDLE);
    await inApp(tab.page, change);
    expect(await tab.failure('request_edit', FILL)).toMatchObject({ reason: 'selection_required' });
  });
});
