import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FIREFOX, launchFirefox, until } from '../support/firefox';
import { Shared, useHarness } from '../support/harness';
import { drag, PLAIN_EDITOR } from '../support/page-ui';
import { difference, photo, readPixels } from '../support/pixels';

describe.skipIf(!FIREFOX)('in Firefox', () => {
  const harness = useHarness({ browser: false });
  const sessions = async () => (await harness.agent.call('list_sessions')).sessions;
  let firefox;

  beforeAll(async () => {
    firefox = await launchFirefox();
    const code = await harness.cli('pair');
    await firefox.inPopup(await harness.open(PLAIN_EDITOR, firefox.browser), async (use) => {
      await use('Pairing code', code);
      await use('Pair');
      await until('pairing', async () => (await harness.agent.call('list_sessions')).hint.includes('No tab is shared'));
    });
  }, 180_000);
  afterAll(() => firefox?.browser.close());

  async function share(page) {
    const before = (await sessions()).map(({ sessionId }) => sessionId);
    const added = async () => (await sessions()).find(({ sessionId }) => !before.includes(sessionId));
    await firefox.inPopup(page, async (use) => {
      await use('Share with Tester');
      await expect.poll(added).toBeDefined();
    });
    return new Shared(harness.agent, page, await added());
  }

  test('an agent selects, edits, views, undoes and exports on a real editor, until the user takes over', async () => {
    const file = await photo();
    const original = await readPixels(file);
    const tab = await share(await harness.openEditor(file, firefox.browser));
    expect(tab.info).toMatchObject({ width: 800, height: 600, history: 'editor' });

    await tab.edit({ region: { x: 0.1, y: 0.2, width: 0.25, height: 0.5 } }, { operation: 'pixelate' });
    expect(difference(original, await tab.exportPixels()).bounds).toEqual({ x: 80, y: 120, width: 200, height: 300 });
    const { content } = await harness.agent.answer('view', { sessionId: tab.sessionId });
    expect(await readPixels(Buffer.from(content[1].data, 'base64'))).toMatchObject({ width: 800, height: 600 });
    expect(await tab.call('undo')).toMatchObject({ changed: true, undid: 'agent' });
    expect(difference(original, await tab.exportPixels()).count).toBe(0);

    await firefox.pressInPage('Take over');
    await expect.poll(() => tab.listed()).toBeUndefined();
    expect((await tab.failure('view')).code).toBe('taken_over');
  });

  test('the user paints a selection under a strict CSP, unheard by the editor', async () => {
    const tab = await share(await harness.open(PLAIN_EDITOR, firefox.browser));
    const original = await tab.exportPixels();
    await firefox.pressInPage('Paint selection');
    await firefox.pressInPage('Rectangle');
    await tab.page.evaluate(() => (window.heard.length = 0));
    await drag(tab.page, [50, 40], [250, 140]);
    await expect.poll(async () => (await tab.listed()).selection).toBe('user');
    expect(await tab.page.evaluate(() => window.heard)).toEqual([]);
    await firefox.pressInPage('Done');
    await tab.call('request_edit', { operation: 'fill', color: 'blue' });
    expect(difference(original, await tab.exportPixels()).bounds).toEqual({ x: 50, y: 40, width: 200, height: 100 });
    await firefox.pressInPage('Take over');
    await expect.poll(() => tab.listed()).toBeUndefined();
  });

  test('a session outlasts the 30 idle seconds after which Firefox suspends an extension', async () => {
    const tab = await share(await harness.open(PLAIN_EDITOR, firefox.browser));
    await sleep(36_000);
    expect(await tab.listed()).toBeDefined();
  });

  test.each([
    ['a push to another URL', (page) => page.evaluate(() => history.pushState(null, '', '?next'))],
    ['a reload', (page) => page.reload()],
  ])('%s ends the session, and replaceState does not', async (_name, leave) => {
    const tab = await share(await harness.open(PLAIN_EDITOR, firefox.browser));
    await tab.page.evaluate(() => history.replaceState(null, '', '?same'));
    await tab.call('view');
    await leave(tab.page);
    await expect.poll(() => tab.listed()).toBeUndefined();
    expect((await tab.failure('view')).code).toBe('not_found');
  });
});
