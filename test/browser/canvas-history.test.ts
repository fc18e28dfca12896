import { describe, expect, test } from 'vitest';
import { exactly, FILL, inApp, objectsOf, pixelRegion, servePhoto, shareFabric } from '../pages/open';
import { useHarness } from '../support/harness';
import { difference } from '../support/pixels';

const harness = useHarness();

const PAGE = { width: 800, height: 600 };
const FIRST = { x: 80, y: 60, width: 120, height: 90 };
const SECOND = { x: 400, y: 60, width: 50, height: 50 };

async function shareWithHistory(version, kind?) {
  const setUp = async (app, url, kind) => {
    app.mount();
    await app.setPhoto(url);
    app.add(app.make('Rect', { left: 600, top: 400, width: 80, height: 80, fill: 'blue' }));
    if (kind) app.addHistory(kind);
  };
  const tab = await shareFabric(harness, version, setUp, await servePhoto(harness), kind);
  return { tab, original: await tab.exportPixels() };
}

const fill = (tab, rect) => tab.edit(pixelRegion(PAGE, rect), FILL);
const moveSquare = (tab) => inApp(tab.page, (app) => app.modify(app.canvas.getObjects('rect')[0], { left: 500 }));

async function expectUndo(tab, undid, pixels) {
  expect(await tab.call('undo')).toMatchObject({ undone: true, changed: true, undid });
  expect(difference(pixels, await tab.exportPixels()).count).toBe(0);
}

async function expectFloor(tab, pixels) {
  expect(await tab.call('undo')).toMatchObject({ undone: true, changed: false });
  expect(difference(pixels, await tab.exportPixels()).count).toBe(0);
}

test.each([
  ['saves on every event', 'everything', 1, 'editor'],
  ['saves on object:modified only', 'modifiedOnly', 3, 'editor'],
  ['has a button and no shortcut', 'button', 7, 'editor'],
  ['saves late', 'debounced', 6, 'editor'],
  ['drops a save that follows another', 'throttled', 5, 'editor'],
  ['does nothing on its first undo', 'lagging', 5, 'editor'],
  ['listens for keys on its wrapper', 'wrapperKeys', 4, 'editor'],
  ['only autosaves', 'autosave', 7, 'bridge'],
  ['has no history', undefined, 2, 'bridge'],
])('in a hidden editor that %s, each undo takes one step', async (_, kind, version, history) => {
  const { tab, original } = await shareWithHistory(version, kind);
  expect(tab.info.history).toBe('bridge');
  await moveSquare(tab);
  if (kind === 'debounced') await tab.page.waitForFunction('app.stack.length === 2');
  await harness.hide(tab.page);
  const moved = await tab.exportPixels();
  await fill(tab, FIRST);
  const edited = await tab.exportPixels();
  await fill(tab, SECOND);

  await expectUndo(tab, 'agent', edited);
  await expectUndo(tab, 'agent', moved);
  await expectUndo(tab, 'user', original);
  await expectFloor(tab, original);
  expect((await tab.listed()).history).toBe(history);
});

test('an edit is one step of the editor’s own Undo button, and is then known to be in its history', async () => {
  const { tab, original } = await shareWithHistory(6, 'button');
  await fill(tab, FIRST);
  expect((await tab.listed()).history).toBe('editor');
  expect(await inApp(tab.page, (app) => app.stack.length)).toBe(2);
  await inApp(tab.page, (app) => app.undo());
  expect(difference(original, await tab.exportPixels()).count).toBe(0);
});

test('an edit that the editor did not save is undone alone, and its history is not claimed', async () => {
  const { tab } = await shareWithHistory(5, 'deaf');
  await moveSquare(tab);
  await inApp(tab.page, (app) => app.record());
  const moved = await tab.exportPixels();
  await fill(tab, FIRST);
  await expectUndo(tab, 'agent', moved);
  expect((await tab.listed()).history).toBe('bridge');
});

test('undo keeps what the user added before the edit, though the editor had not saved it', async () => {
  const { tab } = await shareWithHistory(5, 'modifiedOnly');
  await inApp(tab.page, (app) => void app.add(app.make('Circle', { radius: 30 })));
  const added = await tab.exportPixels();
  await fill(tab, FIRST);
  await expectUndo(tab, 'agent', added);
});

test.each(['alone', 'in a group'])('undo never unloads a picture %s, though loading it was a step', async (how) => {
  const setUp = async (app, url, how) => {
    app.mount();
    app.addHistory('everything');
    const image = await app.image(url);
    app.add(how === 'alone' ? image : app.make('Group', [image], { left: 0, top: 0 }));
  };
  const tab = await shareFabric(harness, 7, setUp, await servePhoto(harness), how);
  const original = await tab.exportPixels();
  await expectFloor(tab, original);
  await fill(tab, FIRST);
  await inApp(tab.page, (app) => app.undo());
  expect(difference(original, await tab.exportPixels()).count).toBe(0);
});

test('undo works on after the user has deleted the picture', async () => {
  const { tab } = await shareWithHistory(5, 'modifiedOnly');
  await inApp(tab.page, (app) => {
    app.canvas.backgroundImage = null;
    app.record();
  });
  const bare = await tab.exportPixels();
  await fill(tab, FIRST);
  await expectUndo(tab, 'agent', bare);
});

test('undo does not reach the shortcut of another canvas on the page', async () => {
  const setUp = async (app, url) => {
    app.mount({ width: 100, height: 100 });
    document.addEventListener('keydown', () => (app.otherWasUndone = true));
    app.mount({ parent: document.body.appendChild(document.createElement('div')) });
    await app.setPhoto(url);
    app.addHistory('wrapperKeys');
  };
  const tab = await shareFabric(harness, 6, setUp, await servePhoto(harness));
  const original = await tab.exportPixels();
  await fill(tab, FIRST);
  await expectUndo(tab, 'agent', original);
  expect(await inApp(tab.page, (app) => [app.stack.length, !!app.otherWasUndone])).toEqual([1, false]);
});

describe('TabBrush’s own history', () => {
  test('an image that the editor encodes anew after each change is no step of the user’s', async () => {
    const { tab, original } = await shareWithHistory(7);
    await inApp(tab.page, (app) => {
      app.canvas.on('object:modified', async ({ target }) => {
        await target.setSrc(target.toDataURL());
        app.encoded = true;
        app.canvas.fire('object:added', { target });
      });
    });
    await fill(tab, FIRST);
    await tab.page.waitForFunction('app.encoded');
    await expectUndo(tab, 'agent', original);
  });

  test.each([1, 5, 7])(
    'Fabric %i: it records a drag of several objects and a change with no event',
    async (version) => {
      const { tab } = await shareWithHistory(version);
      const { page } = tab;
      await inApp(page, (app) => void (app.circle = app.add(app.make('Circle', { left: 500, top: 400, radius: 30 }))));
      const start = await tab.exportPixels();
      const drag = async (from, to) => {
        await page.mouse.move(...from);
        await page.mouse.down();
        await page.mouse.move(...to, { steps: 3 });
        await page.mouse.up();
      };
      await drag([450, 350], [750, 520]);
      await drag([640, 440], [540, 240]);
      const dragged = await tab.exportPixels();
      expect(difference(start, dragged).count).toBeGreaterThan(10_000);
      await inApp(page, (app) => void app.circle.set('fill', 'red'));

      await expectUndo(tab, 'user', dragged);
      await expectUndo(tab, 'user', start);
      expect(await inApp(page, (app) => app.canvas.item(1) === app.circle)).toBe(true);
    },
  );
});

test('the hook gives the history and the artboard', async () => {
  const setUp = (app) => {
    const steps = (app.steps = []);
    app.mount({ backgroundColor: 'white' }).tabbrush = {
      commit(step) {
        step.apply();
        steps.push(step);
      },
      canUndo: () => steps.length > 0,
      undo: () => steps.pop().revert(),
      artboard: () => ({ x: 100, y: 100, width: 300, height: 200 }),
    };
  };
  const tab = await shareFabric(harness, 7, setUp);
  expect(tab.info).toMatchObject({ history: 'editor', width: 300, height: 200 });
  const blank = await tab.exportPixels();
  await tab.edit(pixelRegion(blank, FIRST), FILL);
  expect(difference(blank, await tab.exportPixels())).toEqual(exactly(FIRST));
  await expectUndo(tab, 'agent', blank);
  await expectFloor(tab, blank);
  expect(await inApp(tab.page, (app) => app.steps.length)).toBe(0);
});

describe('a busy user', () => {
  test('an edit waits for a drag to end', async () => {
    const { tab } = await shareWithHistory(7);
    await tab.call('select_region', pixelRegion(PAGE, FIRST));
    await tab.page.mouse.move(640, 440);
    await tab.page.mouse.down();
    await tab.page.mouse.move(600, 400);
    const editing = tab.call('request_edit', FILL);
    await new Promise((resolve) => setTimeout(resolve, 700));
    expect(await inApp(tab.page, (app) => app.canvas.getObjects().length)).toBe(1);
    await tab.page.mouse.up();
    expect((await editing).edited).toBe(true);
  });

  test('text left in editing mode in a hidden tab is kept, as a step of its own', async () => {
    const { tab } = await shareWithHistory(6);
    await inApp(tab.page, (app) => {
      const text = app.add(app.make('IText', '', { left: 300, top: 300 }));
      app.canvas.setActiveObject(text);
      text.enterEditing();
    });
    await tab.page.keyboard.type('Hi');
    await harness.hide(tab.page);
    await fill(tab, FIRST);
    expect(await tab.call('undo')).toMatchObject({ undid: 'agent' });
    expect((await objectsOf(tab)).at(-1).text).toBe('Hi');
  });
});
