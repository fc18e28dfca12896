// The hub's home is on a small tmpfs, which these tests really fill. Mounting one takes Linux and root.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { pairBrowser, shareTab } from '../../scripts/stage/browser';
import { hubStatus, killHub } from '../../scripts/stage/faults';
import { findHub } from '../../src/home/hub-client';
import { Harness, Shared } from '../support/harness';
import { Relay } from '../support/relay';
import { AREA, AREA_PIXELS, BLUE, changedBetween, editsOn, nextSession } from '../support/small-editor';
import { openSmall, outcome, shareSmall, takeOver } from '../support/small-editor';

const MEGABYTES = 24;
const disk = mkdtempSync(join(tmpdir(), 'tabbrush-disk-'));
const mount = () => spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${MEGABYTES}m`, 'tmpfs', disk]).status === 0;
const unmount = () => execFileSync('umount', ['--lazy', disk]);
const canMount = process.platform === 'linux' && mount() && Boolean(unmount());
if (!canMount) rmdirSync(disk);

const ballast = join(disk, 'ballast');
const fillDisk = () => expect(() => writeFileSync(ballast, Buffer.alloc(MEGABYTES << 20))).toThrow('ENOSPC');
const freeDisk = () => rmSync(ballast, { force: true });
const DENIED = { code: 'write_denied', next: 'ask_user', message: expect.stringContaining('free some disk space') };

describe.skipIf(!canMount)('with the disk full', () => {
  const [harness, relay] = [new Harness(), new Relay()];

  beforeAll(async () => {
    expect(mount()).toBe(true);
    await harness.start({ browser: false, home: join(disk, 'home') });
    await relay.start(await harness.cli('pair'));
    harness.browser = await harness.addBrowser({}, { paired: false });
    await pairBrowser((await harness.browser.pages())[0], relay.code);
  });
  afterEach(() => (freeDisk(), harness.closeTabs()));
  afterAll(async () => {
    relay.close();
    await harness.stop().finally(unmount);
    rmdirSync(disk);
  });

  /** An edit during which the disk fills up, just as the page's reply to `command` is on its way. */
  async function editFillingAt(tab, command) {
    await tab.call('select_region', AREA);
    const holding = relay.hold('reply', command);
    const result = outcome(tab, 'request_edit', BLUE);
    const release = await holding;
    fillDisk();
    release();
    return result;
  }

  test('before the change, the edit is refused and the canvas and the selection stay', async () => {
    const tab = await shareSmall(harness);
    expect(await editFillingAt(tab, 'stageEdit')).toMatchObject({ ...DENIED, applied: false });
    expect(await tab.failure('request_edit', BLUE)).toMatchObject({ ...DENIED, applied: false });
    expect(await tab.listed()).toBeUndefined();
    expect(await editsOn(tab)).toBe(0);
    freeDisk();
    expect(await tab.call('request_edit', BLUE)).toMatchObject({ revision: 2, pixelBounds: AREA_PIXELS });
  });

  test('after the change, the agent is told that it was made, and it is stored once there is room', async () => {
    const tab = await shareSmall(harness);
    const { editId, ...failure } = await editFillingAt(tab, 'commitEdit');
    expect(failure).toMatchObject({ ...DENIED, applied: true });
    expect(await tab.failure('wait_edit', { editId })).toMatchObject({ ...DENIED, applied: true });
    freeDisk();
    const { revision, fileKey } = await tab.call('wait_edit', { editId });
    expect([revision, await editsOn(tab)]).toEqual([2, 1]);
    expect(await changedBetween(harness, tab.info.fileKey, fileKey)).toEqual(AREA_PIXELS);
  });

  test('a tab that is shared meanwhile has its original kept before its first edit', async () => {
    const page = await openSmall(harness);
    fillDisk();
    await shareTab(page, 'Tester');
    expect(await harness.agent.call('list_sessions')).toMatchObject({ sessions: [], hint: DENIED.message });
    freeDisk();
    const [info] = (await harness.agent.call('list_sessions')).sessions;
    expect(info).not.toHaveProperty('problem');
    const { fileKey } = await new Shared(harness.agent, page, info).edit(AREA, BLUE);
    expect(await changedBetween(harness, info.fileKey, fileKey)).toEqual(AREA_PIXELS);
  });

  test('Take over still holds, and the hub lives on', async () => {
    const tab = await shareSmall(harness);
    const { pid } = await hubStatus(harness.home);
    fillDisk();
    await takeOver(tab);
    await expect.poll(() => tab.failure('view')).toMatchObject({ code: 'taken_over' });
    // Each of these fails to be recorded, and soon that fails to be logged too.
    for (let count = 0; count < 20; count++) {
      const hub = await findHub(harness.home);
      await hub.peer.call('register', { name: `Agent ${count}`, folder: disk, pid: process.pid });
      hub.socket.close();
    }
    expect(await hubStatus(harness.home)).toMatchObject({ pid });
  });

  test('a hub that is killed starts again, and has lost no revision', async () => {
    const tab = await shareSmall(harness);
    const { fileKey } = await tab.edit(AREA, BLUE);
    fillDisk();
    await killHub(harness.home);
    await expect.poll(() => outcome(tab, 'list_sessions')).toMatchObject({ sessions: [], hint: DENIED.message });
    freeDisk();
    expect((await nextSession(tab)).info.fileKey).toBe(fileKey);
    expect(await changedBetween(harness, tab.info.fileKey, fileKey)).toEqual(AREA_PIXELS);
  });
});
