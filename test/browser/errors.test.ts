// Each error from its real cause, and what the user may do while an engine works. Time-outs are in lifecycle-waits.
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stopWorker } from '../../scripts/stage/faults';
import { useHarness } from '../support/harness';
import { drag, press, startPainting } from '../support/page-ui';
import { difference, pixelAt } from '../support/pixels';
import { SlowService } from '../support/slow-service';
import { AREA, AREA_PIXELS, BLUE, editsOn, nextSession, outcome, anotherPhoto } from '../support/small-editor';
import { keptResults, shareSmall, stopSharing, takeOver } from '../support/small-editor';

const harness = useHarness();
const service = new SlowService();
beforeAll(() => service.start(harness).then(() => undefined));
afterAll(() => service.close());

const CALLS = [
  ['select_region', AREA],
  ['request_edit', BLUE],
  ['edit_object', { objectId: 'any', scale: 2 }],
  ['undo'],
  ['export'],
  ['view'],
];

async function expectEveryCallToGet(tab, error) {
  for (const [tool, args] of CALLS) {
    const { applied, ...failure } = await tab.failure(tool, args);
    expect(failure).toMatchObject(error);
    expect(applied).toBe(/edit|undo/.test(tool) ? false : undefined);
  }
}

describe('error codes', () => {
  test('not_found for an unknown ID, and for a picture that the user replaced', async () => {
    const tab = await shareSmall(harness);
    const error = { code: 'not_found', next: 'list_sessions', message: expect.stringContaining('session is not open') };
    expect(await tab.failure('view', { sessionId: 'made-up' })).toMatchObject(error);
    const edit = await service.holdEdit(tab, AREA);
    await tab.page.evaluate((url) => window.loadPicture(url), await anotherPhoto(harness));
    edit.finish();
    expect(await edit.result).toMatchObject({ ...error, applied: false });
    await expectEveryCallToGet(tab, error);
    const [next] = (await harness.agent.call('list_sessions')).sessions;
    expect(next).toMatchObject({ selection: 'none', projectId: expect.not.stringMatching(tab.info.projectId) });
    expect(await editsOn(tab)).toBe(0);
  });

  test("grant_required for another agent's session", async () => {
    const tab = await shareSmall(harness);
    tab.agent = await harness.addAgent('Other');
    await expectEveryCallToGet(tab, { code: 'grant_required', next: 'ask_user' });
    await tab.agent.close();
  });

  test('disconnected for good on the old ID, while the grant and its mask live on under a new one', async () => {
    const tab = await shareSmall(harness);
    await tab.call('select_region', AREA);
    await stopWorker(harness.browser);
    const next = await nextSession(tab);
    const message = expect.stringContaining('disconnected');
    await expectEveryCallToGet(tab, { code: 'disconnected', next: 'list_sessions', message });
    expect(await next.call('request_edit', BLUE)).toMatchObject({ pixelBounds: AREA_PIXELS, revision: 2 });
  });

  test.each([
    ['revoked', stopSharing],
    ['taken_over', takeOver],
  ])('%s for the running edit and every later call, even once the tab is gone', async (code, end) => {
    const tab = await shareSmall(harness);
    await tab.edit(AREA, BLUE);
    const edit = await service.holdEdit(tab, AREA);
    await end(tab);
    expect(await edit.result).toMatchObject({ code, next: 'stop', applied: false });
    await expect.poll(() => edit.gone.aborted).toBe(true);
    await expectEveryCallToGet(tab, { code, next: 'stop' });

    const again = await harness.share(tab.page);
    expect(again.info).toMatchObject({ selection: 'none', projectId: tab.info.projectId });
    expect(await editsOn(tab)).toBe(1);
    await tab.page.close();
    await expect.poll(() => outcome(again, 'view')).toMatchObject({ code: 'not_found' });
    await expectEveryCallToGet(tab, { code, next: 'stop' });
  });

  test('write_denied while the store is out of reach, and the session is not listed meanwhile', async () => {
    const tab = await shareSmall(harness);
    const [pictures, away] = [join(harness.home, 'pictures'), join(harness.home, 'unplugged')];
    await rename(pictures, away);
    try {
      await expectEveryCallToGet(tab, { code: 'write_denied', next: 'ask_user' });
      expect(await harness.agent.call('list_sessions')).toMatchObject({
        sessions: [],
        hint: expect.stringContaining('cannot write'),
      });
    } finally {
      await rename(away, pictures);
    }
    expect(await tab.edit(AREA, BLUE)).toMatchObject({ revision: 2 });
  });

  test('edit_in_progress for a second change, while list_sessions, view and wait_edit answer', async () => {
    const tab = await shareSmall(harness);
    const edit = await service.holdEdit(tab, AREA);
    const { editId } = await tab.listed();
    const busy = { code: 'edit_in_progress', next: 'wait_edit', applied: false, editId };
    for (const [tool, args] of CALLS.slice(1, 4)) expect(await tab.failure(tool, args)).toMatchObject(busy);
    expect(await tab.call('view')).toMatchObject({ selection: 'agent' });
    expect(await tab.failure('wait_edit', { editId, sessionId: 'mistyped' })).toMatchObject({ applied: 'unknown' });
    const waiting = tab.call('wait_edit', { editId });
    edit.finish();
    expect(await edit.result).toMatchObject({ edited: true, engine: 'openai', operation: 'generate' });
    expect(await waiting).toEqual(await edit.result);
    expect(await editsOn(tab)).toBe(1);
  });

  test('engine_failed gives the reason, and leaves the selection', async () => {
    const tab = await shareSmall(harness);
    const edit = await service.holdEdit(tab, AREA);
    edit.refuse();
    const message = expect.stringContaining('overloaded');
    expect(await edit.result).toMatchObject({ code: 'engine_failed', next: 'ask_user', applied: false, message });
    expect(await tab.listed()).toMatchObject({ selection: 'agent' });
  });

  test('browser_rejected, editor_busy, while the user goes on dragging', async () => {
    const tab = await shareSmall(harness);
    await tab.page.mouse.move(330, 230);
    await tab.page.mouse.down();
    await tab.call('select_region', AREA);
    const refusal = { code: 'browser_rejected', reason: 'editor_busy', next: 'ask_user', applied: false };
    expect(await tab.failure('request_edit', BLUE)).toMatchObject(refusal);
    await tab.page.mouse.up();
    await tab.call('request_edit', BLUE);
    expect(await editsOn(tab)).toBe(1);
  });
});

describe('while an engine works', () => {
  const CHANGED = { code: 'browser_rejected', reason: 'canvas_changed', applied: false, next: 'view' };

  test('the agent hears of progress, and cancelling hangs up on the service and applies nothing', async () => {
    const tab = await shareSmall(harness);
    const [cancel, heard] = [new AbortController(), []];
    const onprogress = ({ progress }) => heard.push(progress);
    const edit = await service.holdEdit(tab, AREA, { signal: cancel.signal, onprogress });
    const { editId } = await tab.listed();
    await expect.poll(() => heard.slice(0, 2)).toEqual([1, 2]);
    cancel.abort();
    await expect(edit.result).rejects.toThrow();
    await expect.poll(() => edit.gone.aborted).toBe(true);
    expect(await tab.failure('wait_edit', { editId })).toMatchObject({ code: 'cancelled', applied: false });
    expect(await tab.listed()).toMatchObject({ selection: 'agent', fileKey: tab.info.fileKey });
    expect(await editsOn(tab)).toBe(0);
  });

  test('the user paints a selection, which is not edited and not cleared', async () => {
    const tab = await shareSmall(harness);
    const before = await tab.exportPixels();
    const edit = await service.holdEdit(tab, AREA);
    await startPainting(tab.page);
    await drag(tab.page, [250, 100], [300, 120]);
    await expect.poll(() => tab.listed()).toMatchObject({ selection: 'user' });
    edit.finish();
    expect(await edit.result).toMatchObject({ edited: true });
    expect(difference(before, await tab.exportPixels()).bounds).toEqual(AREA_PIXELS);
    expect(await tab.listed()).toMatchObject({ selection: 'user' });
  });

  test('the user moves something elsewhere, and both changes stand', async () => {
    const tab = await shareSmall(harness);
    const edit = await service.holdEdit(tab, AREA);
    await drag(tab.page, [330, 230], [230, 30]);
    edit.finish();
    expect(await edit.result).toMatchObject({ edited: true });
    expect(pixelAt(await tab.exportPixels(), 230, 30)).toEqual([0, 0, 0, 255]);
    expect(await editsOn(tab)).toBe(1);
  });

  test('the user undoes what lies under the mask, and the edit is refused', async () => {
    const tab = await shareSmall(harness);
    await tab.edit(AREA, BLUE);
    const edit = await service.holdEdit(tab, AREA);
    await press(tab.page, 'Undo');
    await expect.poll(() => editsOn(tab)).toBe(0);
    edit.finish();
    expect(await edit.result).toMatchObject(CHANGED);
    expect(await editsOn(tab)).toBe(0);
    expect(keptResults(harness, tab)).toBe(1);
  });

  test('the user crops, and the edit is refused and the mask cleared', async () => {
    const tab = await harness.share(await harness.openEditor());
    const edit = await service.holdEdit(tab, AREA);
    // By script, wherever the page bar lies.
    const click = (selector) => tab.page.$eval(selector, (element) => element.click());
    await click('.tie-btn-crop');
    await drag(tab.page, [100, 100], [400, 300]);
    await click('.tie-crop-button .apply');
    await expect.poll(async () => (await tab.listed()).width).not.toBe(tab.info.width);
    edit.finish();
    expect(await edit.result).toMatchObject(CHANGED);
    expect(await tab.listed()).toMatchObject({ selection: 'none', fileKey: tab.info.fileKey });
  });

  test('the app makes its canvas again with another picture, and nothing lands on that', async () => {
    const tab = await shareSmall(harness);
    const edit = await service.holdEdit(tab, AREA);
    const remake = (url) => window.canvas.dispose().then(() => (window.makeCanvas(), window.loadPicture(url)));
    await tab.page.evaluate(remake, await anotherPhoto(harness));
    edit.finish();
    expect(await edit.result).toMatchObject({ code: 'not_found', applied: false });
    expect(await editsOn(tab)).toBe(0);
  });

  test('the app makes its canvas again with the same picture, and the answer matches the canvas', async () => {
    const tab = await shareSmall(harness);
    const edit = await service.holdEdit(tab, AREA);
    await tab.page.evaluate(async () => {
      const saved = window.canvas.toJSON();
      await window.canvas.dispose();
      window.makeCanvas();
      await window.canvas.loadFromJSON(saved);
    });
    edit.finish();
    const { edited, applied } = await edit.result;
    expect([edited ?? applied, await editsOn(tab)]).toEqual(edited ? [true, 1] : [false, 0]);
    expect(await tab.edit(AREA, BLUE)).toMatchObject({ pixelBounds: AREA_PIXELS });
  });
});
