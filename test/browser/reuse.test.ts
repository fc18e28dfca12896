import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { exactly, inApp, objectsOf, pixelRegion, serve, shareFabric } from '../pages/open';
import { useHarness } from '../support/harness';
import { difference, photo, readPixels } from '../support/pixels';
import { anotherPhoto, shareSmall } from '../support/small-editor';

const harness = useHarness();

const worstError = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);

/** Runs in the page. None of these fires a Fabric event or asks for a render. */
async function changeSilently(kind, n, urls) {
  const { canvas, fabric } = window;
  const objects = canvas._objects;
  const pick = (type) => objects.filter((object) => !type || object.isType(type)).at(-1 - (n % 2));
  const at = { left: n % 380, top: (n * 7) % 280, objectCaching: false, canvas };
  const colour = `hsl(${n % 360}, 90%, 50%)`;
  const changes = {
    nothing() {},
    shape: () => objects.push(new fabric.Circle({ ...at, radius: 5 + (n % 30), fill: colour })),
    text: () =>
      objects.push(new fabric.IText(`Word ${n} אב`, { ...at, fontSize: 20, direction: n % 2 ? 'rtl' : 'ltr' })),
    retype: () => pick('i-text')?.set({ text: `Other ${n}` }),
    shade() {
      const colorStops = [0, 1].map((offset) => ({ offset, color: offset ? colour : 'white' }));
      Object.assign(pick('circle') ?? {}, { fill: new fabric.Gradient({ coords: { x2: 30 }, colorStops }) });
    },
    shadow: () =>
      Object.assign(pick('circle') ?? {}, {
        objectCaching: true,
        shadow: new fabric.Shadow(`${colour} 4px 4px ${n % 9}px`),
      }),
    fade: () => Object.assign(pick('circle') ?? {}, { objectCaching: true, opacity: 0.2 + (n % 7) / 10 }),
    async image() {
      const turned = n % 2 ? { angle: n, scaleX: 0.21, scaleY: 0.13 } : { width: 60, height: 40 };
      objects.push(await fabric.FabricImage.fromURL(urls[0], {}, { ...at, ...turned }));
    },
    sketch() {
      const element = Object.assign(document.createElement('canvas'), { width: 40, height: 40 });
      objects.push(new fabric.FabricImage((window.sketch = element), at));
    },
    paint: () =>
      Object.assign(window.sketch?.getContext('2d') ?? {}, { fillStyle: colour }).fillRect?.(n % 30, 5, 9, 9),
    move: () => Object.assign(pick() ?? {}, { left: at.left, top: at.top }),
    recolour: () => Object.assign(pick('circle') ?? {}, { fill: colour }),
    blend: () => Object.assign(pick() ?? {}, { globalCompositeOperation: n % 3 ? 'multiply' : 'source-over' }),
    hide: () => Object.assign(pick() ?? {}, { visible: n % 3 === 0 }),
    reorder: () => objects.reverse(),
    remove: () => objects.splice(n % (objects.length || 1), 1),
    clear: () => objects.splice(0) && delete window.sketch,
    async swapSource() {
      const element = pick('image')?.getElement();
      if (!(element instanceof HTMLImageElement) || element.src.startsWith('data:')) return;
      element.src = urls[n % 2];
      await element.decode();
    },
  };
  await changes[kind]();
}

const KINDS =
  'text retype shade shade shadow fade shape nothing shape image image sketch paint paint move move recolour blend hide reorder remove clear swapSource';

async function freshRender(page) {
  const url = await page.evaluate(() => {
    window.canvas.skipOffscreen = false;
    return window.canvas.toDataURL();
  });
  return readPixels(Buffer.from(url.split(',')[1], 'base64'));
}

/** A blank canvas of the page's own could hold anything, so with one on top every pixel is drawn and compared. */
async function fullExport(tab) {
  await tab.page.evaluate(() => {
    const { canvas, fabric } = window;
    canvas._objects.push(new fabric.FabricImage(document.createElement('canvas'), { canvas }));
  });
  const pixels = await tab.exportPixels();
  await tab.page.evaluate(() => void window.canvas._objects.pop());
  await tab.call('export');
  return pixels;
}

test('each revision equals a fresh render, after any change, with or without an event', async () => {
  const tab = await shareSmall(harness);
  const urls = [await anotherPhoto(harness), harness.site.put('/other.png', await photo(400, 300), 'image/png')];
  await tab.page.evaluate(changeSilently, 'clear', 0, urls);
  const kind = fc.constantFrom(...KINDS.split(' '), 'agent', 'agent');
  // A change to nothing but one property of the same object is rare by chance.
  const repeats = 'shape shade shade fade fade shadow shadow text retype'
    .split(' ')
    .map((what, n) => [what, 100 + 2 * n]);
  const steps = [...repeats, ...fc.sample(fc.tuple(kind, fc.nat(9999)), { numRuns: 150, unbiased: true })];
  for (const [step, [what, n]] of steps.entries()) {
    if (what !== 'agent') await tab.page.evaluate(changeSilently, what, n, urls);
    else {
      const region = { x: (n % 80) / 100, y: (n % 71) / 100, width: 0.2, height: 0.2 };
      await tab.edit({ region }, { operation: 'fill', color: `hsl(${n % 360} 90% 30%)` });
    }
    const exported = await tab.exportPixels();
    // Fabric rounds a cached object's pixels a little differently.
    const hasCached = await tab.page.evaluate(() => window.canvas._objects.some((each) => each.objectCaching));
    const fresh = await (hasCached ? fullExport(tab) : freshRender(tab.page));
    expect(difference(fresh, exported).count, `step ${step}: ${what}`).toBe(0);
  }
});

test('each revision equals the canvas on screen, as a photograph and its edited copy take turns', async () => {
  const step = fc.tuple(fc.constantFrom('edit', 'edit', 'undo', 'undo', 'redo'), fc.nat(9999), fc.boolean());
  for (const alpha of [1, 0.6]) {
    const file = sharp(await photo(400, 300)).ensureAlpha(alpha);
    const tab = await harness.share(await harness.openEditor(await file.withIccProfile('p3').png().toBuffer()));
    const onScreen = async () => {
      const url = await tab.page.$eval('.lower-canvas', (canvas) => canvas.toDataURL());
      return readPixels(Buffer.from(url.split(',')[1], 'base64'));
    };
    const steps = [['edit', 1, true], ['undo', 0, true], ...fc.sample(step, { numRuns: 20, unbiased: true })];
    for (const [index, [what, n, isChecked]] of steps.entries()) {
      const region = { x: (n % 80) / 100, y: (n % 71) / 100, width: 0.2, height: 0.2 };
      if (what === 'edit') await tab.edit({ region }, { operation: 'fill', color: `hsl(${n % 360} 90% 30%)` });
      else if (what === 'undo') await tab.call('undo');
      else await tab.page.click('.tie-btn-redo');
      if (isChecked) expect(difference(await tab.exportPixels(), await onScreen()).count, `step ${index}`).toBe(0);
    }
  }
});

test("each edit of a movable image starts from the source that it has now, whatever the last one's was", async () => {
  const setUp = async (app, url) => app.mount() && app.add(await app.image(url, { left: 100, top: 100 }));
  const tab = await shareFabric(harness, 6, setUp, serve(harness, await photo(400, 300), 'image/png'));
  const { width, height } = tab.info;
  const changes = {
    nothing() {},
    undo: () => tab.call('undo'),
    reload: () => inApp(tab.page, (app) => app.load(app.save())),
    // The same element, with other pixels of the same size.
    scribble: (n) =>
      inApp(
        tab.page,
        async ({ canvas }, n) => {
          const element = canvas.item(0).getElement();
          const copy = Object.assign(document.createElement('canvas'), { width: 400, height: 300 }).getContext('2d');
          copy.drawImage(element, 0, 0);
          copy[n % 2 ? 'fillRect' : 'clearRect'](n % 390, 290, 10, 10);
          element.src = copy.canvas.toDataURL();
          await element.decode();
        },
        n,
      ),
  };
  const kinds = ['nothing', 'nothing', 'reload', 'scribble', 'nothing', 'undo', 'nothing', 'scribble', 'nothing'];
  for (const [step, n] of fc.sample(fc.nat(9999), { numRuns: kinds.length, unbiased: true }).entries()) {
    await changes[kinds[step]](2 * n + Number(step < 5));
    const before = await tab.exportPixels();
    const rect = { x: 110 + (n % 300), y: 110 + (n % 170), width: 60, height: 70 };
    await tab.edit(pixelRegion({ width, height }, rect), { operation: 'fill', color: `hsl(${step * 40} 90% 30%)` });
    expect(difference(before, await tab.exportPixels()), `step ${step}`).toEqual(exactly(rect));
  }
  expect(await objectsOf(tab)).toMatchObject([{ type: 'image' }]);
});

test('what a page paints on the source that TabBrush gave its image is in the next export', async () => {
  const page = await harness.openEditor(await photo());
  await page.evaluate(() => {
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (source, ...rest) {
      if (this.canvas.classList.contains('lower-canvas')) window.source = source;
      return Reflect.apply(drawImage, this, [source, ...rest]);
    };
  });
  const tab = await harness.share(page);
  await tab.edit({ region: { x: 0, y: 0, width: 0.1, height: 0.1 } }, { operation: 'fill', color: 'blue' });
  const before = await tab.exportPixels();
  await page.evaluate(() => window.source.getContext('2d').clearRect(500, 400, 10, 20));
  expect(difference(before, await tab.exportPixels()).bounds).toEqual({ x: 500, y: 400, width: 10, height: 20 });
});

test('each view shows the picture as it is, at any zoom, after any edits and undos', async () => {
  // So wide that a view of all of it shrinks it four times.
  const tab = await harness.share(await harness.openEditor(await photo(6403, 401)));
  const blurred = (file) => sharp(file).blur(4).removeAlpha().raw().toBuffer();
  const step = fc.tuple(fc.array(fc.nat(9999), { minLength: 1, maxLength: 3 }), fc.constantFrom(1, 1, 1, 0.5, 0.2));
  for (const [index, [changes, width]] of fc.sample(step, { numRuns: 12, unbiased: true }).entries()) {
    for (const n of changes) {
      const region = { x: (n % 15) / 100, y: 0.1 + (n % 31) / 100, width: 0.04, height: 0.5 };
      if (n % 4 === 0) await tab.call('undo');
      else await tab.edit({ region }, { operation: 'fill', color: `hsl(${n % 360} 100% 50%)` });
    }
    const region = { x: 0, y: 0, width, height: 1 };
    const { json, content } = await tab.agent.answer('view', { sessionId: tab.sessionId, region, space: 'artboard' });
    const jpeg = Buffer.from(content[1].data, 'base64');
    const part = { left: 0, top: 0, width: Math.round(6403 * width), height: 401 };
    const exported = sharp((await tab.call('export')).path).extract(part);
    const shrunk = await exported.resize(json.width, json.height, { fit: 'fill' }).toBuffer();
    const [seen, truth] = await Promise.all([jpeg, shrunk].map(blurred));
    expect(worstError(seen, truth), `step ${index}`).toBeLessThan(40);
  }
});
