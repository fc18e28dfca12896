// Several agents, tabs and browser profiles on one hub.
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { enterCode, shown } from '../../scripts/stage/browser';
import { hubStatus, killHub } from '../../scripts/stage/faults';
import { inPopup, useHarness } from '../support/harness';
import { difference, pixelAt } from '../support/pixels';
import { AREA, AREA_PIXELS, BLUE, editsOn, nextSession, shareSmall } from '../support/small-editor';

const harness = useHarness();

const listedBy = async (agent) => (await agent.call('list_sessions')).sessions.map(({ sessionId }) => sessionId);

test('agents work at once in several tabs and profiles, and each reaches only its own', async () => {
  const first = await shareSmall(harness);
  const [other, profile] = [await harness.addAgent('Other'), await harness.addBrowser()];
  const tabs = [
    first,
    await shareSmall(harness, { browser: profile }),
    await shareSmall(harness, { agent: other }),
    await shareSmall(harness, { agent: other, browser: profile }),
  ];
  await Promise.all(
    tabs.map(async (tab, index) => {
      const before = await tab.exportPixels();
      await tab.edit(AREA, { operation: 'fill', color: `rgb(${index}, 0, 255)` });
      const after = await tab.exportPixels();
      expect(difference(before, after).bounds).toEqual(AREA_PIXELS);
      expect(pixelAt(after, 50, 70)).toEqual([index, 0, 255, 255]);
    }),
  );
  const ids = tabs.map(({ sessionId }) => sessionId);
  expect(await listedBy(harness.agent)).toEqual(ids.slice(0, 2));
  expect(await listedBy(other)).toEqual(ids.slice(2));
  expect(await first.failure('export', { sessionId: ids[3] })).toMatchObject({ code: 'grant_required' });

  await profile.close();
  await expect.poll(() => listedBy(other)).toEqual([ids[2]]);
  expect(await first.call('undo')).toMatchObject({ changed: true });
  await other.close();
});

test('giving a tab to another agent takes it from the first, with its selection', async () => {
  const tab = await shareSmall(harness);
  await tab.call('select_region', AREA);
  const heir = await harness.addAgent('Heir');
  const given = await harness.share(tab.page, heir);
  expect(given.info).toMatchObject({ selection: 'none', projectId: tab.info.projectId });
  expect(await tab.failure('request_edit', BLUE)).toMatchObject({ code: 'taken_over', applied: false });
  expect(await tab.failure('view', { sessionId: given.sessionId })).toMatchObject({ code: 'grant_required' });
  expect(await given.failure('view', { sessionId: tab.sessionId })).toMatchObject({ code: 'not_found' });
  await given.edit(AREA, BLUE);
  expect(await editsOn(tab)).toBe(1);
  await heir.close();
});

test('an agent that restarts needs no new click, and one of its name in another folder gets nothing', async () => {
  const tab = await shareSmall(harness, { agent: await harness.addAgent('Coder') });
  await tab.call('select_region', AREA);
  await tab.agent.close();
  const namesake = await harness.addAgent('Coder', tmpdir());
  expect(await listedBy(namesake)).toEqual([]);
  tab.agent = await harness.addAgent('Coder');
  expect(await tab.call('request_edit', BLUE)).toMatchObject({ pixelBounds: AREA_PIXELS });
  await Promise.all([namesake.close(), tab.agent.close()]);
});

test('a second live client of the same name and folder is another agent, over a restart of the hub too', async () => {
  const first = await shareSmall(harness);
  const twin = await harness.addAgent('Tester');
  const second = await shareSmall(harness, { agent: twin, shownName: 'Tester (2)' });
  await killHub(harness.home);
  const nextOfSecond = await nextSession(second);
  const nextOfFirst = await nextSession(first);
  expect(await listedBy(twin)).toEqual([nextOfSecond.sessionId]);
  expect(await listedBy(harness.agent)).toEqual([nextOfFirst.sessionId]);
  await twin.close();
});

test('when another program takes the port, the hint pairs the browser again, and its grants stay', async () => {
  const tab = await shareSmall(harness);
  await tab.call('select_region', AREA);
  const { port } = await hubStatus(harness.home);
  await harness.cli('stop');
  const squatter = createServer((socket) => socket.resetAndDestroy()).listen(port, '127.0.0.1');
  try {
    const { hint } = await harness.agent.call('list_sessions');
    await inPopup(tab.page, async (popup) => {
      await (await shown(popup, '::-p-text(Pair again)')).click();
      await enterCode(popup, hint.match(/code (\S+)/)[1]);
      expect(await (await nextSession(tab)).call('request_edit', BLUE)).toMatchObject({ revision: 2 });
    });
    expect(squatter.listening).toBe(true);
  } finally {
    squatter.close();
  }
});
