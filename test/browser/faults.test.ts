// A part of the chain dies in the middle of a change. Each test then holds the answers against the page's own canvas.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pairBrowser } from '../../scripts/stage/browser';
import { freeze, killHub, stopWorker, workerOf } from '../../scripts/stage/faults';
import { PROTOCOL_VERSION } from '../../src/protocol/handshake';
import { inPopup, useHarness } from '../support/harness';
import { Relay } from '../support/relay';
import { SlowService } from '../support/slow-service';
import { AREA, AREA_PIXELS, BLUE, changedBetween, editsOn, nextSession } from '../support/small-editor';
import { keptResults, openSmall, outcome, shareSmall, stopSharing, takeOver } from '../support/small-editor';

const harness = useHarness({ browser: false });
const relay = new Relay();
const service = new SlowService();

beforeAll(async () => {
  await relay.start(await harness.cli('pair'));
  harness.browser = await harness.addBrowser({}, { paired: false });
  await pairBrowser((await harness.browser.pages())[0], relay.code);
  await service.start(harness);
});
afterAll(() => [relay, service].forEach((part) => part.close()));

/** Starts a call, and resolves once the relay holds one of its messages. */
async function heldAt(way, command, tab, tool = 'request_edit', args = { operation: 'blur' }) {
  const holding = relay.hold(way, command);
  const result = outcome(tab, tool, args);
  const release = await Promise.race([holding, result]);
  expect(release, `The call ended before ${command}`).toBeTypeOf('function');
  return { result, release };
}

/** Interrupts an edit at one step, and checks all that must hold afterwards. Returns the session that follows. */
async function interruptEdit(tab, [way, command, isApplied], interrupt) {
  const { fileKey } = await tab.listed();
  await tab.call('select_region', AREA);
  const { result } = await heldAt(way, command, tab);
  await interrupt();
  const failure = await result;
  expect(failure).toMatchObject({ code: 'disconnected', next: 'list_sessions' });
  expect([isApplied, 'unknown']).toContain(failure.applied);

  const next = await nextSession(tab);
  expect(await tab.failure('view')).toMatchObject({ code: 'disconnected' });
  expect(await editsOn(tab)).toBe(Number(isApplied));
  expect(next.info.selection).toBe(isApplied ? 'none' : 'agent');
  const settled = failure.editId ? await outcome(next, 'wait_edit', { editId: failure.editId }) : failure;
  if (isApplied) {
    expect(settled).toMatchObject({ edited: true, fileKey: next.info.fileKey });
    expect(await changedBetween(harness, fileKey, settled.fileKey)).toEqual(AREA_PIXELS);
    await next.call('undo');
  } else {
    expect(settled).toMatchObject({ applied: false, code: failure.editId ? 'cancelled' : 'disconnected' });
    expect(next.info.fileKey).toBe(fileKey);
  }
  expect(await changedBetween(harness, tab.info.original, (await next.call('export')).imageKey)).toBeNull();
  next.info.original = tab.info.original;
  return next;
}

/** Each message of an edit, and whether the page has made the change by then. */
const STEPS = [
  ['command', 'beginEdit', false],
  ['reply', 'readPixels', false],
  ['reply', 'stageEdit', false],
  ['command', 'commitEdit', false],
  ['reply', 'commitEdit', true],
  ['reply', 'readFrame', true],
];

test.each([
  ['the hub is killed', () => killHub(harness.home)],
  ['the worker is stopped', () => stopWorker(harness.browser)],
  ['the connection drops', () => relay.cut()],
])('when %s at any step, an edit lands once or not at all, and the agent learns which', async (_, interrupt) => {
  let tab = await shareSmall(harness);
  tab.info.original = tab.info.fileKey;
  await harness.hide(tab.page);
  expect(await workerOf(harness.browser)).toMatchObject({ attached: false });
  for (const step of STEPS) tab = await interruptEdit(tab, step, interrupt);
});

test('an object edit and an undo whose replies were lost are each settled, and not repeated', async () => {
  let tab = await shareSmall(harness);
  const [{ objectId }] = (await tab.call('view')).objects.filter(({ type }) => /rect/i.test(type));
  const cases = [
    ['editObject', 'edit_object', { objectId, scale: 2 }, { edited: true, revision: 2 }, 2],
    ['undo', 'undo', {}, { undone: true, changed: true }, 1],
  ];
  for (const [command, tool, args, reply, scale] of cases) {
    const { result } = await heldAt('reply', command, tab, tool, args);
    await killHub(harness.home);
    const { applied, editId } = await result;
    expect(applied).toBe('unknown');
    tab = await nextSession(tab);
    expect(await tab.call('wait_edit', { editId })).toMatchObject(reply);
    expect(await tab.page.evaluate(() => window.canvas.item(0).scaleX)).toBe(scale);
  }
});

test('an edit that was acknowledged outlives a hub killed the next moment', async () => {
  const tab = await shareSmall(harness);
  const { fileKey } = await tab.edit(AREA, BLUE);
  await killHub(harness.home);
  expect((await nextSession(tab)).info.fileKey).toBe(fileKey);
  expect(await changedBetween(harness, tab.info.fileKey, fileKey)).toEqual(AREA_PIXELS);
});

test('a hub killed while an engine works applies nothing, and the selection is there for another try', async () => {
  const tab = await shareSmall(harness);
  const edit = await service.holdEdit(tab, AREA);
  await killHub(harness.home);
  const { editId } = await edit.result;
  edit.finish();
  const next = await nextSession(tab);
  expect(await next.failure('wait_edit', { editId })).toMatchObject({ code: 'cancelled', applied: false });
  expect(await next.call('request_edit', BLUE)).toMatchObject({ revision: 2, pixelBounds: AREA_PIXELS });
  expect(await editsOn(tab)).toBe(1);
});

test('a worker stopped while a paid engine works ends the call at once, and the result is still kept', async () => {
  const tab = await shareSmall(harness);
  const edit = await service.holdEdit(tab, AREA);
  const { editId } = await tab.listed();
  await stopWorker(harness.browser);
  expect(await edit.result).toMatchObject({ code: 'disconnected', applied: false });
  const next = await nextSession(tab);
  expect(await next.failure('wait_edit', { editId })).toMatchObject({ code: 'cancelled', applied: false });
  expect(edit.gone.aborted).toBe(false);
  edit.finish();
  await expect.poll(() => keptResults(harness, tab)).toBe(1);
  expect(await editsOn(tab)).toBe(0);
});

describe('the user ends the grant', () => {
  test('a command that is on its way when they take over changes nothing', async () => {
    const tab = await shareSmall(harness);
    await tab.call('select_region', AREA);
    const { result, release } = await heldAt('command', 'commitEdit', tab);
    await takeOver(tab);
    const failure = await result;
    expect(failure).toMatchObject({ code: 'taken_over', next: 'stop' });
    expect(failure.applied).not.toBe(true);
    expect(failure.message).not.toContain('wait_edit');
    release();
    await harness.share(tab.page);
    expect(await editsOn(tab)).toBe(0);
  });

  /** Keeps the page in one task, as a heavy filter does. Returns the way to let it go on. */
  async function occupy(page) {
    const path = `/go-on-${crypto.randomUUID()}`;
    const started = new Promise((resolve) => page.once('console', resolve));
    const task = page.evaluate((path) => {
      console.log('busy');
      const request = new XMLHttpRequest();
      while (request.status !== 200) {
        request.open('GET', path, false);
        request.send();
      }
    }, path);
    await started;
    return () => (harness.site.put(path, '', 'text/plain'), task);
  }

  test.each([
    ['frozen', freeze],
    ['busy', occupy],
  ])('a commit that waits in a %s tab when they stop sharing is never made, and the page bar goes', async (_, halt) => {
    const tab = await shareSmall(harness);
    await tab.call('select_region', AREA);
    const { result, release } = await heldAt('command', 'commitEdit', tab);
    const goOn = await halt(tab.page);
    release();
    await stopSharing({ page: await harness.browser.newPage() });
    expect(await result).toMatchObject({ code: 'revoked' });
    await goOn();
    await expect.poll(() => tab.page.$('[data-tabbrush]').then(Boolean)).toBe(false);
    expect(await editsOn(tab)).toBe(0);
  });

  test('an edit that the page had already made stays, and the agent is told so each time it asks', async () => {
    const tab = await shareSmall(harness);
    await tab.call('select_region', AREA);
    const { result } = await heldAt('command', 'readFrame', tab);
    await takeOver(tab);
    const { editId, ...failure } = await result;
    expect(failure).toMatchObject({ code: 'taken_over', applied: true });
    expect(await tab.failure('wait_edit', { editId })).toMatchObject({ code: 'taken_over', applied: true });
    expect(await editsOn(tab)).toBe(1);
  });

  test.each([
    ['taken_over', takeOver],
    ['revoked', stopSharing],
  ])('%s holds when it happened with the hub down, and the tab closed before the hub came back', async (code, end) => {
    const tab = await shareSmall(harness);
    await harness.cli('stop');
    await end(tab);
    await expect.poll(() => tab.page.$('[data-tabbrush]')).toBeNull();
    await tab.page.close();
    await stopWorker(harness.browser);
    await harness.cli('pair');
    await inPopup(await openSmall(harness), async () => {
      await expect.poll(() => tab.failure('view')).toMatchObject({ code, next: 'stop' });
    });
    expect(await tab.listed()).toBeUndefined();
  });
});

test('the popup is not "Connected" without a hub, and names the side to update when versions differ', async () => {
  await inPopup(await openSmall(harness), async (popup) => {
    const text = () => popup.evaluate(() => document.body.innerText);
    await expect.poll(text).toContain('Connected');
    await harness.cli('stop');
    await expect.poll(text).toContain('is not running');
    expect(await text()).not.toContain('Connected');
    relay.version = PROTOCOL_VERSION + 1;
    await expect.poll(text).toContain('extension is older');
    relay.version = PROTOCOL_VERSION - 1;
    await expect.poll(text).toContain('program is older');
  });
});
