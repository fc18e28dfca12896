import { expect, test } from 'vitest';
import { exactly, FILL, inApp, openFabric, pixelRegion, servePhoto, shareFabric } from '../pages/open';
import { useHarness } from '../support/harness';
import { difference } from '../support/pixels';

const harness = useHarness();

const SPOT = { x: 80, y: 60, width: 120, height: 90 };

async function expectEditable(tab) {
  const before = await tab.exportPixels();
  await tab.edit(pixelRegion(before, SPOT), FILL);
  expect(difference(before, await tab.exportPixels())).toEqual(exactly(SPOT));
}

test('a canvas in a shadow root is found', async () => {
  const setUp = (app, url) => {
    app.mount({ parent: document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'open' }) });
    return app.setPhoto(url);
  };
  await expectEditable(await shareFabric(harness, 6, setUp, await servePhoto(harness)));
});

test('a hidden second canvas is passed over', async () => {
  const setUp = (app, url) => {
    app.mount({ width: 2000, height: 2000 }).wrapperEl.style.display = 'none';
    app.mount();
    return app.setPhoto(url);
  };
  expect((await shareFabric(harness, 4, setUp, await servePhoto(harness))).info).toMatchObject({
    width: 800,
    height: 600,
  });
});

test.each([1, 5, 7])('Fabric %i: sharing and exporting leave no trace that the app could see', async (version) => {
  const setUp = async (app, url) => {
    const canvas = app.mount();
    await app.setPhoto(url);
    const text = app.add(app.make('Text', 'Hello', { opacity: 0.5 }));
    canvas.setActiveObject(text);
    canvas.renderAll();
    // Fabric keeps notes on any pointer event, as it would on the user's.
    canvas.upperCanvasEl.dispatchEvent(new WheelEvent('wheel'));
    await new Promise(requestAnimationFrame);
    const heard = [];
    for (const name of ['mouse:wheel', 'after:render', 'selection:cleared']) canvas.on(name, () => heard.push(name));
    const [cache, call] = [text._cacheCanvas, Function.prototype.call];
    app.look = () => ({
      heard,
      json: app.save(),
      keys: [window, Object.prototype, canvas, text].map((each) =>
        Object.getOwnPropertyNames(each).filter((key) => !/^_*(puppeteer|aria)/.test(key)),
      ),
      kept: [text._cacheCanvas === cache, Function.prototype.call === call, canvas.getActiveObject() === text],
    });
  };
  const page = await openFabric(harness, version, setUp, await servePhoto(harness));
  const before = await inApp(page, (app) => app.look());
  const tab = await harness.share(page);
  await tab.call('view');
  await tab.call('export');
  expect(await inApp(page, (app) => app.look())).toEqual(before);
});

test.each([3, 7])(
  'Fabric %i: a canvas that the app disposes of and makes again is followed, until it is gone',
  async (version) => {
    const setUp = (app, url) => app.mount() && app.setPhoto(url);
    const tab = await shareFabric(harness, version, setUp, await servePhoto(harness));
    await inApp(tab.page, async (app) => {
      app.drop = async () => {
        const element = app.canvas.lowerCanvasEl;
        await app.canvas.dispose();
        element.remove();
      };
      const json = app.save();
      await app.drop();
      app.mount();
      await app.load(json);
    });
    await expectEditable(tab);

    await inApp(tab.page, (app) => app.drop());
    await expect.poll(() => tab.listed()).toBeUndefined();
  },
);

test('it goes on noticing changes after the app drops all listeners', async () => {
  const setUp = (app, url) => app.mount() && app.setPhoto(url);
  const tab = await shareFabric(harness, 5, setUp, await servePhoto(harness));
  await inApp(tab.page, (app) => void app.canvas.off());
  const before = await tab.exportPixels();
  for (const radius of [20, 40])
    await inApp(tab.page, (app, radius) => void app.add(app.make('Circle', { radius })), radius);
  await tab.call('undo');
  expect(difference(before, await tab.exportPixels()).bounds.width).toBeLessThan(45);
});
