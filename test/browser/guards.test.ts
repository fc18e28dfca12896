// Pages that misbehave: one that is not shared, and a shared one that lies.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { enterCode, shown } from '../../scripts/stage/browser';
import { hubStatus } from '../../scripts/stage/faults';
import { readHubFile } from '../../src/home/hub-file';
import { LIMITS } from '../../src/protocol/limits';
import { readPairingCode } from '../../src/protocol/pairing-code';
import { button, inPopup, useHarness } from '../support/harness';
import { control } from '../support/page-ui';
import { dialAsBrowser } from '../support/relay';
import { SERVICE_KEY, SlowService } from '../support/slow-service';
import { AREA, BLUE, countRows, editsOn, openSmall, outcome, shareSmall } from '../support/small-editor';

const harness = useHarness();
const service = new SlowService();
beforeAll(() => service.start(harness).then(() => undefined));
afterAll(() => service.close());

/**
 * Runs in the page, and sits between the content script and the page script. It notes all that it is sent in
 * `overheard`, and lets `forge[command]` rewrite each outcome.
 */
function eavesdrop() {
  Object.assign(window, { overheard: [], forge: {} });
  const intercept = (event) => {
    event.stopImmediatePropagation();
    const [[outer], { port1: inner, port2 }, commands] = [event.ports, new MessageChannel(), new Map()];
    window.outer = outer;
    outer.onmessage = ({ data }) => {
      window.overheard.push(data);
      commands.set(data.id, data.argumentList?.[0].value);
      inner.postMessage(data);
    };
    inner.onmessage = ({ data }) => {
      outer.postMessage({ ...data, value: window.forge[commands.get(data.id)]?.(data.value.value) ?? data.value });
    };
    document.dispatchEvent(new MessageEvent(event.type, { ports: [port2] }));
  };
  addEventListener('tabbrush:connect', intercept, { capture: true, once: true });
}

const shareLiar = () => shareSmall(harness, { prepare: eavesdrop });

describe('a page that is not shared', () => {
  test('opens no socket to the hub, reads no picture from it, and cannot call the extension', async () => {
    const { assetUrl } = await (await shareSmall(harness)).call('export');
    const [{ id }] = (await harness.browser.extensions()).values();
    const page = await openSmall(harness);
    const got = await page.evaluate(
      async (assetUrl, id) => {
        const opens = (path) =>
          new Promise((resolve) => {
            const socket = new WebSocket(`ws://${new URL(assetUrl).host}${path}`);
            socket.onopen = socket.onerror = ({ type }) => resolve(type === 'open');
          });
        const reads = (url) => fetch(url).then(Boolean, () => false);
        const tries = [opens('/browser'), opens('/local'), reads(assetUrl), reads(`chrome-extension://${id}/tab.js`)];
        return [...(await Promise.all(tries)), Boolean(window.chrome?.runtime)];
      },
      assetUrl,
      id,
    );
    expect(got).toEqual([false, false, false, false, false]);
  });

  test('has no code run in it until the popup is opened there, and opening it shares nothing', async () => {
    const page = await openSmall(harness, { prepare: eavesdrop });
    expect(await page.evaluate(() => 'outer' in window)).toBe(false);
    await inPopup(page, (popup) => shown(popup, button('Share with Tester')));
    expect(await page.evaluate(() => window.overheard.map(({ argumentList }) => argumentList[0].value))).toContain(
      'probe',
    );
    expect((await harness.agent.call('list_sessions')).sessions).toEqual([]);
  });
});

test('an unpaired browser learns of no agent, and a used code does not pair it', async () => {
  const code = await harness.cli('pair');
  const browser = await harness.addBrowser({}, { paired: false });
  await dialAsBrowser(await readPairingCode(code)).greeted;
  await inPopup(await openSmall(harness, { browser }), async (popup) => {
    await enterCode(popup, code);
    await shown(popup, '::-p-text(wrong, used or expired)');
    expect(await popup.evaluate(() => document.body.innerText)).not.toContain('Tester');
  });
  expect(await hubStatus(harness.home)).toMatchObject({ connectedBrowsers: 1 });
  await browser.close();
});

describe('a shared page', () => {
  test('is sent no prompt, key, session ID or grant of any tab', async () => {
    const [other, tab] = [await shareSmall(harness), await shareLiar()];
    const edit = await service.holdEdit(tab, AREA);
    edit.finish();
    const { fileKey } = await edit.result;
    await other.edit(AREA, BLUE);
    const overheard = await tab.page.evaluate(
      () => JSON.stringify(window.overheard) + document.documentElement.outerHTML,
    );
    expect(overheard.match(/commitEdit/g)).toHaveLength(1);
    const { key } = readHubFile(harness.home);
    for (const secret of ['heron', SERVICE_KEY, key, fileKey, tab.sessionId, other.sessionId, 'grantId']) {
      expect(overheard).not.toContain(secret);
    }
  });

  test('finds nothing exposed on its port', async () => {
    const tab = await shareLiar();
    await tab.page.evaluate(() => {
      for (const type of ['GET', 'APPLY'])
        window.outer.postMessage({ id: 'mine', type, path: ['share'], argumentList: [] });
    });
    await tab.call('view');
    expect(await tab.page.evaluate(() => window.overheard.filter(({ id }) => id === 'mine'))).toEqual([]);
  });

  test('cannot speak for the user or the hub, and its nonsense harms no other tab', async () => {
    const [other, tab] = [await shareSmall(harness), await shareLiar()];
    await tab.call('select_region', AREA);
    const lies = [
      [
        'snapshot',
        `({ failure: { code: 'revoked', message: 'x'.repeat(1e6), next: 'stop', editId: 'x' } })`,
        undefined,
      ],
      ['snapshot', `({ value: { ...value, width: 32767, height: 32767 } })`, 'bad_reply'],
      ['snapshot', `({ value: 'nonsense' })`, 'bad_reply'],
      ['readFrame', `({ value: { ...value, strips: [{ index: 9000, x: 0, width: 1 }] } })`, 'bad_reply'],
      [
        'readFrame',
        `({ value: { ...value, blob: new Blob(Array(512).fill(new Blob([new Uint8Array(2 ** 20)]))) } })`,
        'bad_reply',
      ],
      ['beginEdit', `({ value: { ...value, mask: { top: 0, rows: Array(32767).fill([0, 32767]) } } })`, 'bad_reply'],
      ['readPixels', `({ value: { blob: new Blob(['short']) } })`, 'bad_reply'],
      ['readPixels', `({ value: { blob: new Uint8Array(3) } })`, 'bad_reply'],
      ['readPixels', `({ value: { blob: { buffer: { byteLength: 0 }, length: 60000 } } })`, 'bad_reply'],
      ['render', `({ value: { blob: new Uint8Array(4) } })`, 'bad_reply'],
    ];
    for (const [command, lie, reason] of lies) {
      await tab.page.evaluate(`window.forge = { ${command}: (value) => ${lie} }`);
      // An unchanged picture would not be read at all.
      await tab.page.evaluate(() => void window.canvas.item(0).left++);
      const tool = { snapshot: 'export', readFrame: 'export', render: 'view' }[command] ?? 'request_edit';
      const failure = await tab.failure(tool, tool === 'request_edit' ? { operation: 'blur' } : {});
      expect([failure.code, failure.reason, failure.next], lie).toEqual(['browser_rejected', reason, 'view']);
      expect(failure.message.length).toBeLessThanOrEqual(500);
    }
    expect(await other.edit(AREA, BLUE)).toMatchObject({ revision: 2 });
    expect([await editsOn(tab), await editsOn(other)]).toEqual([0, 1]);
    await tab.page.evaluate('window.forge = {}');
    expect(await tab.call('export')).toMatchObject({ revision: 2 });
  });

  test('cannot flood the hub by claiming one new picture after another', async () => {
    const tab = await shareLiar();
    const count = () => countRows(harness, 'sessions');
    const [before, start] = [count(), Date.now()];
    await tab.page.evaluate(() => {
      window.claims = 0;
      window.forge.nextState = (value) => ({ value: { ...value, pictureId: `picture-${++window.claims}` } });
      const pan = () => window.claims < 300 && (window.canvas.relativePan({ x: 1, y: 0 }), window.canvas.renderAll());
      setInterval(pan, 1);
    });
    await tab.page.waitForFunction(() => window.claims >= 300);
    await outcome(tab, 'list_sessions');
    expect(count() - before).toBeLessThanOrEqual(2 + ((Date.now() - start) / 1000) * LIMITS.picturesPerSecond);
  });

  test("cannot press the page bar's buttons", async () => {
    const tab = await shareSmall(harness);
    await tab.edit(AREA, BLUE);
    for (const name of ['Undo', 'Take over']) {
      // The debugger hands the page the very button, which a closed shadow root would keep from it.
      const press = (target) => {
        target.click();
        for (const type of ['pointerdown', 'pointerup', 'click']) target.dispatchEvent(new PointerEvent(type));
        return document.querySelector('[data-tabbrush]').shadowRoot;
      };
      expect(await (await control(tab.page, name)).evaluate(press)).toBeNull();
    }
    await tab.call('view');
    expect(await editsOn(tab)).toBe(1);
  });

  test('has its title and text cut short for the agent, and shown as text in the popup', async () => {
    const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
    const page = await openSmall(harness);
    await page.evaluate(
      (text) => {
        document.title = text;
        window.canvas.add(new window.fabric.FabricText(text, { left: 100, top: 100, fontSize: 4 }));
      },
      markup + '😀'.repeat(1000),
    );
    const tab = await harness.share(page);
    const { text } = (await tab.call('view')).objects.at(-1);
    for (const label of [tab.info.title, text]) {
      expect(label.startsWith(markup)).toBe(true);
      expect(label.length).toBeLessThanOrEqual(LIMITS.labelLength);
      expect(label.endsWith('😀')).toBe(true);
    }
    await inPopup(await harness.browser.newPage(), async (popup) => {
      await expect.poll(() => popup.evaluate(() => document.body.innerText)).toContain(markup);
      expect(await popup.$('img[src=x], b')).toBeNull();
    });
  });

  test('with a picture past the limit is refused, naming the limit', async () => {
    const tab = await shareLiar();
    await tab.page.evaluate('forge.state = (value) => ({ value: { ...value, width: 20000, height: 20000 } })');
    const message = expect.stringContaining('160 megapixels');
    expect(await tab.failure('export')).toMatchObject({ reason: 'canvas_too_large', next: 'ask_user', message });
  });
});
