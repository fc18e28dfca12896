import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { expectText, mockPaidService, openFileCenter, press, textsOf } from '../support/file-center';
import { button, inPopup, useHarness } from '../support/harness';
import { difference, photo, readPixels } from '../support/pixels';
import { hashesIn } from '../support/store';

const harness = useHarness();

const KEY = 'sk-test-0123456789abcdef';
const LEFT = { region: { x: 0.1, y: 0.2, width: 0.25, height: 0.5 } };
const GENERATE = { operation: 'generate', prompt: 'a green wall' };

async function newLink() {
  const { origin, hash } = new URL(await harness.cli('files', '--no-open'));
  const post = (method, secret, { body = '{}', headers = { origin } } = {}) =>
    fetch(`${origin}/api/${method}`, {
      method: 'POST',
      body,
      headers: { ...headers, authorization: `Bearer ${secret}` },
    });
  return { origin, post, ticket: hash.split('=')[1] };
}

describe('the way in', () => {
  test('a ticket buys one token, and the API wants that token from its own origin and host', async () => {
    const { origin, post, ticket } = await newLink();
    expect((await post('disk', ticket)).status).toBe(401);
    expect((await post('enter', ticket, { headers: { origin: harness.site.origin } })).status).toBe(403);
    const { value: token } = await (await post('enter', ticket)).json();
    expect((await post('enter', ticket)).status).toBe(401);

    expect(await (await post('disk', token)).json()).toMatchObject({ value: { folder: harness.home } });
    expect((await post('disk', '')).status).toBe(401);
    for (const headers of [{}, { origin: 'null' }, { origin: harness.site.origin }]) {
      expect((await post('disk', token, { headers })).status).toBe(403);
    }
    const headers = { host: 'rebound.test', origin: 'http://rebound.test', authorization: `Bearer ${token}` };
    const [rebound] = await once(request(`${origin}/api/disk`, { method: 'POST', headers }).end('{}'), 'response');
    expect(rebound.resume().statusCode).toBe(403);

    expect((await post('constructor', token)).status).toBe(404);
    for (const body of ['{', '{"projectId":"x","title":" "}']) {
      const { failure } = await (await post('rename', token, { body })).json();
      expect(failure).toMatchObject({ code: 'invalid_arguments', message: expect.stringMatching(/^(body|title): /) });
    }
  });

  test('the page runs only its own script, and cannot be framed', async () => {
    const { origin } = await newLink();
    const policy = (await fetch(origin)).headers.get('content-security-policy').split('; ');
    expect(policy).toEqual(
      expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]),
    );
    expect((await fetch(`${origin}/..%2fhub.js`)).status).toBe(404);
  });

  test('the address bar keeps no secret, a reload works, and a restart of the hub needs a new link', async () => {
    const files = await openFileCenter(harness);
    expect(new URL(files.url()).hash).toBe('#/');
    await files.reload();
    await expectText(files, 'main', 'No projects yet');
    await harness.cli('stop');
    const link = await harness.cli('files', '--no-open');
    await expectText(files, 'main', 'Open File Center again');
    await files.goto(link);
    await expectText(files, 'main', 'No projects yet');
  });
});

test('a paid engine is added without its key coming back, and no result or cost is lost', async () => {
  const service = await mockPaidService(KEY);
  const file = await photo(400, 300);
  const tab = await harness.share(await harness.openEditor(file));
  const files = await openFileCenter(harness);
  await files.click('a[href="#/settings"]');
  await press(files, 'Add an engine');
  await files.locator('[name=url]').fill(service.url);
  await files.locator('[name=key]').fill('sk-wrong');
  await press(files, 'Test and add');
  await expectText(files, 'form .error', 'Not added');
  await files.locator('[name=key]').fill(KEY);
  await press(files, 'Test and add');
  await expectText(files, '.entries', 'openaiUploads and billsKey stored');
  const { post, ticket } = await newLink();
  const listed = await (await post('engines', (await (await post('enter', ticket)).json()).value)).text();
  expect(listed).toContain(service.url);
  expect(listed + (await files.content())).not.toContain(KEY.slice(-6));

  await files.click('a[href="#/projects"]');
  await files.locator('.project').click();
  await tab.edit(LEFT, GENERATE);
  await expect.poll(() => textsOf(files, '.revision strong')).toEqual(['#2 Edit · generate', '#1 Original']);
  expect(hashesIn(harness.home)).toHaveLength(2);

  /** The error of an edit during which the user does something. */
  async function interrupted(meanwhile) {
    let release;
    service.hold = new Promise((resolve) => (release = resolve));
    const { requests } = service;
    await tab.call('select_region', LEFT);
    const failure = tab.failure('request_edit', GENERATE);
    await expect.poll(() => service.requests).toBe(requests + 1);
    await meanwhile();
    release();
    return failure;
  }
  await tab.call('undo');
  const locked = await interrupted(async () => {
    await press(files, 'Put back on canvas');
    await expectText(files, '.news', 'An agent is editing that canvas');
    await press(files, 'Lock');
    await expectText(files, '.project-bar', 'Locked');
  });
  expect(locked).toMatchObject({ code: 'write_denied', applied: false });
  await expectText(files, '.revision', 'Result · generateNot applied');

  await press(files, 'Unlock');
  await expectText(files, '.news', 'Unlocked');
  const deleted = await interrupted(async () => {
    await press(files, 'Delete project');
    await press(files, 'Delete', 'dialog');
    await expectText(files, 'main', 'No projects yet');
  });
  expect(deleted).toMatchObject({ code: 'write_denied', applied: false, message: expect.stringContaining('deleted') });
  expect(hashesIn(harness.home)).toEqual([]);
  expect(difference(await readPixels(file), await tab.exportPixels()).count).toBe(0);

  await files.click('a[href="#/usage"]');
  await expectText(files, '[aria-label=Totals] td', '3,600 tokens');
  await expectText(files, '[aria-label=Runs] td', 'Deleted');

  await files.click('a[href="#/settings"]');
  await press(files, 'Remove');
  await press(files, 'Remove', 'dialog');
  await expect.poll(() => harness.cli('engine', 'list')).not.toContain('openai');
});

test("the popup opens it, and unpairing drops the browser, its sessions and that page's access", async () => {
  const tab = await harness.share(await harness.openEditor(await photo(400, 300)));
  const opened = harness.browser.waitForTarget((target) => target.url().endsWith('/#/'));
  // The popup may close under the click.
  await inPopup(tab.page, (popup) =>
    press(popup, 'File Center')
      .catch(() => opened)
      .then(() => opened),
  );
  const files = await (await opened).page();
  await files.locator('a[href="#/settings"]').click();
  await expectText(files, '.entries', 'This browserConnected');
  await press(files, 'Unpair');
  await press(files, 'Unpair', 'dialog');
  await expectText(files, 'main', 'Open File Center again');
  expect(await tab.failure('export')).toMatchObject({ code: 'disconnected' });
  expect((await harness.agent.call('list_sessions')).hint).toContain('No browser is paired');
  await inPopup(tab.page, (popup) => popup.waitForSelector(button('Pair')));
});
