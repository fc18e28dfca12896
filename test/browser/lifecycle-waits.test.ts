// The product's real time-outs. Every tab is shared first, and then all the waits run side by side.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { openPopup, pairBrowser } from '../../scripts/stage/browser';
import { freeze, hubStatus, workerOf } from '../../scripts/stage/faults';
import { Harness } from '../support/harness';
import { Relay } from '../support/relay';
import { SlowService } from '../support/slow-service';
import { AREA, AREA_PIXELS, BLUE, changedBetween, editsOn, outcome, shareSmall } from '../support/small-editor';

/** The idle tab has a browser to itself, since any other call would keep the worker awake. */
const [quiet, busy, hung] = [new Harness(), new Harness(), new Harness()];
const [relay, service] = [new Relay(), new SlowService()];
const tabs = {};
let idleSince;
/** The relay cannot tell whose commit it holds, so no other may come while one test uses it. */
let freeRelay;
const relayIsFree = new Promise((resolve) => (freeRelay = resolve));

beforeAll(async () => {
  await quiet.start();
  tabs.idle = await shareSmall(quiet);
  await tabs.idle.call('select_region', AREA);
  await (await quiet.browser.newPage()).bringToFront();
  idleSince = Date.now();

  await Promise.all([busy.start({ browser: false }), hung.start()]);
  await Promise.all([relay.start(await busy.cli('pair')), service.start(busy)]);
  busy.browser = await busy.addBrowser({}, { paired: false });
  await pairBrowser((await busy.browser.pages())[0], relay.code);
  for (const name of ['frozen', 'late', 'pending']) tabs[name] = await shareSmall(busy);
}, 240_000);

afterAll(async () => {
  [relay, service].forEach((part) => part.close());
  await Promise.all([quiet, busy, hung].map((harness) => harness.stop()));
});

describe.concurrent('waiting', { timeout: 240_000 }, () => {
  test('after two minutes idle in a hidden tab, the next call works on the same session', async ({ expect }) => {
    await sleep(idleSince + 120_000 - Date.now());
    expect(await tabs.idle.page.evaluate(() => document.visibilityState)).toBe('hidden');
    expect(await workerOf(quiet.browser)).toMatchObject({ attached: false });
    expect(await tabs.idle.call('request_edit', BLUE)).toMatchObject({ pixelBounds: AREA_PIXELS });
  });

  test('a frozen tab gives action_timeout with advice, and does nothing late when it thaws', async ({ expect }) => {
    const tab = tabs.frozen;
    const thaw = await freeze(tab.page);
    const failure = await tab.failure('select_region', AREA);
    expect(failure).toMatchObject({ code: 'action_timeout', next: 'view' });
    expect(failure.message).toContain('ask the user to open the tab');
    expect(await tab.listed()).toMatchObject({ width: 400, problem: failure.message });
    await thaw();
    expect(await tab.call('view')).toMatchObject({ selection: 'none' });
  });

  test('a commit past its deadline is never made, and one whose reply is lost is still reported', async ({
    expect,
  }) => {
    const tab = tabs.late;
    await tab.call('select_region', AREA);
    const commit = relay.hold('command', 'commitEdit');
    const late = outcome(tab, 'request_edit', BLUE);
    const release = await commit;
    const thaw = await freeze(tab.page);
    release();
    const { editId, ...failure } = await late;
    expect(failure).toMatchObject({ code: 'action_timeout', applied: 'unknown' });
    await thaw();
    expect(await tab.failure('wait_edit', { editId })).toMatchObject({ code: 'cancelled', applied: false });
    expect(await editsOn(tab)).toBe(0);

    const dropped = relay.hold('reply', 'commitEdit');
    const { revision, fileKey } = await tab.call('request_edit', BLUE);
    await dropped.then(freeRelay);
    expect([revision, await editsOn(tab)]).toEqual([2, 1]);
    expect(await changedBetween(busy, tab.info.fileKey, fileKey)).toEqual(AREA_PIXELS);
  });

  test('an edit that outlasts 45 s is pending, reports progress, and is collected by wait_edit', async ({ expect }) => {
    const [tab, heard] = [tabs.pending, []];
    const edit = await service.holdEdit(tab, AREA, { onprogress: ({ message }) => heard.push(message) });
    const { editId, ...answer } = await edit.result;
    expect(answer).toEqual({ pending: true });
    expect(new Set(heard).size).toBeGreaterThan(5);
    expect(await tab.failure('undo')).toMatchObject({ code: 'edit_in_progress', editId });
    await relayIsFree;
    edit.finish();
    const result = await tab.call('wait_edit', { editId });
    expect(result).toMatchObject({ edited: true, pixelBounds: AREA_PIXELS });
    expect(await tab.call('wait_edit', { editId })).toEqual(result);
    expect(await editsOn(tab)).toBe(1);
  });

  test.skipIf(process.platform === 'win32')('a hung hub hangs no call, and the popup notices', async ({ expect }) => {
    await hung.agent.call('list_sessions');
    const { pid } = await hubStatus(hung.home);
    const popup = await openPopup(await hung.browser.newPage());
    const text = () => popup.evaluate(() => document.body.innerText);
    await expect.poll(text).toContain('Connected');
    process.kill(pid, 'SIGSTOP');
    try {
      expect((await hung.agent.answer('list_sessions')).json).toMatchObject({ code: 'disconnected' });
      await expect.poll(text, { timeout: 90_000, interval: 1000 }).not.toContain('Connected');
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    await expect.poll(text).toContain('Connected');
    expect(await hung.agent.call('list_sessions')).toMatchObject({ sessions: [] });
    expect((await hubStatus(hung.home)).agents).toMatchObject([{ name: 'Tester' }]);
  });
});
