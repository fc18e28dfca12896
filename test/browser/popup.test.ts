import { expect, onTestFinished, test } from 'vitest';
import { holdWhenMeasured, stopWorker } from '../../scripts/stage/faults';
import { button, inPopup, useHarness } from '../support/harness';
import { PLAIN_EDITOR, spokenText } from '../support/page-ui';

const harness = useHarness();
const CODE = '::-p-aria([name="Pairing code"][role="textbox"])';

const says = (popup, text) => expect.poll(() => popup.evaluate(() => document.body.innerText)).toContain(text);
const pageOf = (html) => harness.site.put(`/${crypto.randomUUID()}`, html, 'text/html');
const sessions = async (agent = harness.agent) => (await agent.call('list_sessions')).sessions;
const FABRIC = '<script src="/node_modules/fabric/dist/index.min.js"></script>';

test('a browser is paired by keyboard, and each bad code gets its reason', async () => {
  const browser = await harness.addBrowser({}, { paired: false });
  const code = await harness.cli('pair');
  await inPopup(await harness.open(PLAIN_EDITOR, browser), async (popup) => {
    await popup.waitForSelector(CODE);
    const enter = (text) => popup.keyboard.type(`${text}\n`);
    await enter(code.slice(0, 9));
    await says(popup, 'not a whole pairing code');
    await enter(code.slice(0, -1) + (code.endsWith('A') ? 'B' : 'A'));
    await says(popup, 'wrong, used or expired');
    await enter(` ${code.toLowerCase()} `);
    await popup.waitForSelector(button('Share with Tester'));
    expect(await popup.$(CODE)).toBeNull();
  });
  await browser.close();
});

test.each([
  ['a browser page', () => 'chrome://version', 'lets no extension work'],
  ['a page with no canvas', () => pageOf('<p>Words'), 'no Fabric.js canvas'],
  ['another kind of canvas', () => pageOf('<canvas width=400 height=300>'), 'only in editors built on Fabric.js'],
  [
    'a static canvas',
    () => pageOf(`${FABRIC}<canvas id=c width=400 height=300></canvas><script>new fabric.StaticCanvas('c')</script>`),
    'only shows a picture',
  ],
])('on %s it says why there is nothing to share', async (_name, url, reason) => {
  await inPopup(await harness.open(url()), async (popup) => {
    await says(popup, reason);
    expect(await popup.$(button('Share with Tester'))).toBeNull();
  });
});

test('Look again finds an editor that has loaded since', async () => {
  const page = await harness.open(pageOf(`${FABRIC}<body>`));
  await inPopup(page, async (popup) => {
    await says(popup, 'no Fabric.js canvas');
    await page.addScriptTag({ url: '/test/pages/ui/editor.js' });
    await popup.locator(button('Look again')).click();
    await popup.locator(button('Share with Tester')).click();
    await expect.poll(sessions).toMatchObject([{ width: 600 }]);
  });
});

test('a canvas that has left the page since the search is not shared, and the popup says so', async () => {
  const page = await harness.open(PLAIN_EDITOR);
  await inPopup(page, async (popup) => {
    const share = await popup.waitForSelector(button('Share with Tester'));
    await page.evaluate(() => document.body.replaceChildren());
    await share.click();
    await says(popup, 'That canvas is no longer on the page. Open the popup again.');
  });
  expect(await sessions()).toEqual([]);
});

test("it asks for the origin of another site's frame, and then shares the editor there", async () => {
  const settings = await harness.open('chrome://extensions');
  const [id] = (await harness.browser.extensions()).keys();
  const other = harness.site.origin.replace('127.0.0.1', 'localhost');
  const page = await harness.open(pageOf(`<iframe src="${other}${PLAIN_EDITOR}" width=700 height=500></iframe>`));
  await inPopup(page, async (popup) => {
    const allow = await popup.waitForSelector(button(`Allow ${other}`));
    expect(await popup.$(button('Share with Tester'))).toBeNull();
    // Nothing can press the browser's own prompt, so consent is given beforehand on its extensions page.
    await settings.evaluate((...args) => window.chrome.developerPrivate.addHostPermission(...args), id, `${other}/*`);
    await allow.click();
    await popup.locator(button('Share with Tester')).click();
    await expect.poll(sessions).toMatchObject([{ width: 600, height: 400 }]);
  });
});

test('the user chooses among several canvases, and sees the one they point at', async () => {
  const page = await harness.open(`${PLAIN_EDITOR}?sizes=300x200,500x300`);
  await inPopup(page, async (popup) => {
    await popup.locator('::-p-aria([name="Canvas 2 300 × 200"][role="radio"])').click();
    await page.waitForSelector('[data-tabbrush]');
    await popup.locator(button('Share with Tester')).click();
    await expect.poll(sessions).toMatchObject([{ width: 300, height: 200 }]);
  });
});

test('it lists every shared tab with its title as text and its activity, and stops the right one', async () => {
  const page = await harness.open(PLAIN_EDITOR);
  await page.evaluate(() => (document.title = '<img src=x> `Beach`'));
  const other = await harness.share(page);
  await other.edit({ region: { x: 0, y: 0, width: 0.5, height: 0.5 } }, { operation: 'fill', color: 'red' });
  const current = await harness.share(await harness.open(`${PLAIN_EDITOR}?sizes=320x240`));
  await inPopup(current.page, async (popup) => {
    await says(popup, '<img src=x> `Beach`');
    await says(popup, 'Edited · fill');
    await current.call('export');
    await says(popup, 'Exported');
    await (await popup.$$(button('Stop sharing')))[1].press('Enter');
    await expect.poll(sessions).toMatchObject([{ sessionId: current.sessionId }]);
    await expect.poll(() => spokenText(popup)).not.toContain('Beach');
  });
  expect((await other.failure('view')).code).toBe('revoked');
});

test('it carries on when the background worker is stopped', async () => {
  const tab = await harness.share(await harness.open(PLAIN_EDITOR));
  await inPopup(tab.page, async (popup) => {
    await says(popup, 'Shared with Tester');
    await stopWorker(harness.browser);
    const late = await harness.addAgent('Latecomer');
    onTestFinished(() => late.close());
    await popup.locator(button('Share with Latecomer')).click();
    await expect.poll(() => sessions(late)).toHaveLength(1);
  });
});

test('a search for canvases that the worker leaves unanswered is made again', async () => {
  const page = await harness.open(pageOf(`${FABRIC}<body><script src="/test/pages/ui/editor.js"></script>`));
  const { held } = await holdWhenMeasured(page);
  await inPopup(page, async (popup) => {
    const release = await held;
    await stopWorker(harness.browser);
    release();
    await popup.waitForSelector(button('Share with Tester'));
    expect(await spokenText(popup)).not.toContain('did not work');
  });
});

test('it says what to do with no agent, and stops saying Connected when the hub is gone', async () => {
  await inPopup(await harness.open(PLAIN_EDITOR), async (popup) => {
    await popup.waitForSelector(button('Share with Tester'));
    await harness.agent.close();
    await says(popup, 'No agent is connected');
    await says(popup, 'Connected');
    await harness.cli('stop');
    await says(popup, 'The TabBrush program is not running');
    expect(await spokenText(popup)).not.toMatch(/connected/i);
  });
});
