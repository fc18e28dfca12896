// Real editors from npm, unmodified.
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { exactly, FILL, inApp, MAGENTA, objectsOf, openBundle, pixelRegion, serve, servePhoto } from '../pages/open';
import { useHarness } from '../support/harness';
import { difference, photo, pixelAt, readPixels } from '../support/pixels';

const harness = useHarness();

const FIRST = { x: 80, y: 60, width: 120, height: 90 };
const SECOND = { x: 400, y: 300, width: 50, height: 50 };

/** Each has a page, a way to load a photograph, and its own undo and redo. */
const EDITORS = {
  'fabric-history': {
    source: `import { fabric } from '../../node_modules/fabric-history/node_modules/fabric';
      import 'fabric-history'; import { start } from './editor.js'; start(fabric);`,
    load: async (app, url) => void (app.mount() && app.add(await app.image(url))),
    undo: (app) => new Promise((resolve) => app.canvas.undo(resolve)),
    redo: (app) => new Promise((resolve) => app.canvas.redo(resolve)),
  },
  '@anth0nycodes/fabric-history': {
    source: `import * as fabric from 'fabric'; import { CanvasWithHistory } from '@anth0nycodes/fabric-history';
      import { start } from './editor.js'; start(fabric); window.app.Canvas = CanvasWithHistory;`,
    load: async (app, url) => void (app.mount({}, app.Canvas) && app.add(await app.image(url))),
    undo: (app) => app.canvas.undo(),
    redo: (app) => app.canvas.redo(),
  },
  '@anu3ev/fabric-image-editor': {
    source: `import create from '@anu3ev/fabric-image-editor'; window.app = { create };`,
    body: '<base href="/node_modules/@anu3ev/fabric-image-editor/dist/"><div id="editor" style="width: 1000px; height: 700px"></div>',
    async load(app, url) {
      app.editor = await app.create('editor', { fonts: [], editorContainerHeight: '700px' });
      const source = new File([await (await fetch(url)).blob()], 'photo.png', { type: 'image/png' });
      await app.editor.imageManager.importImage({ source, scale: 'scale-montage' });
    },
    undo: (app) => app.editor.historyManager.undo(),
    redo: (app) => app.editor.historyManager.redo(),
  },
};

test.each(Object.entries(EDITORS))('%s: an edit is one step of its own history', async (_, editor) => {
  const file = await photo();
  const original = await readPixels(file);
  const page = await openBundle(harness, editor.source, editor.body);
  await inApp(page, editor.load, serve(harness, file, 'image/png'));
  const tab = await harness.share(page);
  const changes = async () => difference(original, await tab.exportPixels());
  expect(tab.info).toMatchObject({ width: 800, height: 600, history: 'editor' });
  expect((await changes()).count).toBe(0);

  await tab.edit(pixelRegion(original, FIRST), FILL);
  expect(await changes()).toEqual(exactly(FIRST));
  await inApp(page, editor.undo);
  expect((await changes()).count).toBe(0);
  await inApp(page, editor.redo);
  expect(await changes()).toEqual(exactly(FIRST));

  await harness.hide(page);
  await tab.edit(pixelRegion(original, SECOND), { operation: 'remove' });
  expect(await tab.call('undo')).toMatchObject({ changed: true, undid: 'agent' });
  expect(await changes()).toEqual(exactly(FIRST));
  expect(await tab.call('undo')).toMatchObject({ changed: true, undid: 'agent' });
  expect(await tab.call('undo')).toMatchObject({ changed: false });
  expect((await changes()).count).toBe(0);
});

describe('TOAST UI Image Editor, driven by its host', () => {
  async function shareToast() {
    const source = `import Editor from 'tui-image-editor';
      window.app = new Editor(document.querySelector('div'), { usageStatistics: false, cssMaxWidth: 600, cssMaxHeight: 500 });`;
    const page = await openBundle(harness, source, '<div style="width: 600px; height: 500px"></div>');
    await inApp(page, (editor, url) => editor.loadImageFromURL(url, 'photo'), await servePhoto(harness));
    const tab = await harness.share(page);
    return { tab, original: await tab.exportPixels() };
  }

  test('an edit follows a later filter, flip and resize', async () => {
    const { tab, original } = await shareToast();
    await tab.edit(pixelRegion(original, FIRST), FILL);
    await inApp(tab.page, async (editor) => {
      await editor.applyFilter('invert');
      await editor.flipX();
      await editor.resize({ width: 400, height: 300 });
    });
    expect(pixelAt(await tab.exportPixels(), 330, 50)).toEqual([0, 255, 0, 255]);
  });

  test('a crop keeps the session and can be undone, but the load cannot', async () => {
    const { tab, original } = await shareToast();
    await inApp(tab.page, (editor) => editor.crop({ left: 100, top: 50, width: 400, height: 300 }));
    expect(await tab.call('export')).toMatchObject({ width: 400, height: 300 });
    expect(await tab.call('undo')).toMatchObject({ changed: true, undid: 'user' });
    expect(await tab.call('undo')).toMatchObject({ changed: false });
    expect(difference(original, await tab.exportPixels()).count).toBe(0);
  });

  test('another picture under the same name is a new session', async () => {
    const { tab } = await shareToast();
    const other = await sharp(await photo(400, 300))
      .negate({ alpha: false })
      .toBuffer();
    const url = `data:image/png;base64,${other.toString('base64')}`;
    await inApp(tab.page, (editor, url) => editor.loadImageFromURL(url, 'photo'), url);
    await expect.poll(() => tab.listed()).toBeUndefined();
  });

  test('a typo is fixed and text is covered, each as one step of its Undo and Redo', async () => {
    const { tab, original } = await shareToast();
    await inApp(tab.page, (editor) => editor.addText('Helo', { position: { x: 90, y: 70 } }));
    const text = async () => (await objectsOf(tab))[1];
    await tab.call('edit_object', { objectId: (await text()).objectId, text: 'Hello' });
    await tab.edit(pixelRegion(original, FIRST), FILL);
    expect(pixelAt(await tab.exportPixels(), 100, 90)).toEqual(MAGENTA);
    await inApp(tab.page, (editor) => editor.undo(2));
    expect([(await objectsOf(tab)).length, (await text()).text]).toEqual([2, 'Helo']);
    await inApp(tab.page, (editor) => editor.redo());
    expect((await text()).text).toBe('Hello');
  });
});
