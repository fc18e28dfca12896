// Firefox with the shipped build. WebDriver BiDi has no handle on an extension's popup, so the popup and the page bar
// are used through Firefox's accessibility service, as a screen reader uses them.
/* global Cc, Ci, ChromeUtils, WebExtensionPolicy, gBrowser */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { vi } from 'vitest';
import { ROOT } from '../../scripts/stage/paths';

export const FIREFOX =
  process.env.FIREFOX_PATH ??
  ['firefox-esr', 'firefox']
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

/** Runs in the browser's own window. Presses a button or fills a text box, and says whether it was there. */
function useControl(place, name, text) {
  const service = (window.a11y ??= Cc['@mozilla.org/accessibilityService;1'].getService(Ci.nsIAccessibilityService));
  const root = place === 'popup' ? document.querySelector('.webextension-popup-browser') : gBrowser.selectedBrowser;
  const queue = [root && service.getAccessibleFor(root)].filter(Boolean);
  for (const node of queue) {
    for (let child = node.firstChild; child; child = child.nextSibling) queue.push(child);
    if (node.name !== name || !/button|entry/.test(service.getStringRole(node.role))) continue;
    if (text) node.QueryInterface(Ci.nsIAccessibleEditableText).setTextContents(text);
    else node.doAction(0);
    return true;
  }
  return false;
}

/** Runs in the browser's own window: the toolbar button's action, which also grants `activeTab`. */
function togglePopup(id, open) {
  const { ExtensionParent } = ChromeUtils.importESModule('resource://gre/modules/ExtensionParent.sys.mjs');
  const action = ExtensionParent.apiManager.global.browserActionFor(WebExtensionPolicy.getByID(id).extension);
  const popup = document.querySelector('.webextension-popup-browser');
  if (open) action.triggerAction(window);
  else popup?.closest('panel')?.hidePopup();
  return popup !== null;
}

/** Polls, also outside a test. */
export async function until(awaited, holds) {
  await vi.waitUntil(holds, { timeout: 30_000 }).catch((cause) => {
    throw new Error(`Waited in vain for ${awaited}`, { cause });
  });
}

export async function launchFirefox() {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: FIREFOX,
    args: ['--remote-allow-system-access'],
    defaultViewport: null,
    networkEnabled: false,
    timeout: 80_000,
  });
  const send = async (method, params) => (await browser.connection.send(method, params)).result;
  const [{ context }] = (await send('browsingContext.getTree', { 'moz:scope': 'chrome' })).contexts;
  async function inWindow(work, ...args) {
    const expression = `(${work})(...${JSON.stringify(args)})`;
    const answer = await send('script.evaluate', { expression, target: { context }, awaitPromise: true });
    if (answer.type === 'exception') throw new Error(answer.exceptionDetails.text);
    return answer.result.value;
  }
  const use = (place, name, text = '') =>
    until(`${name} in the ${place}`, () => inWindow(useControl, place, name, text));

  const id = await browser.installExtension(join(ROOT, '.output/firefox-mv3'));
  // The first-run page opens in front. Until it has, it could take the place of a tab that is being shared.
  await until('the first-run page', () => inWindow(() => gBrowser.currentURI.spec.endsWith('/welcome.html')));
  await inWindow(() => gBrowser.removeCurrentTab());

  return {
    browser,
    pressInPage: (name) => use('page', name),
    /** Opens the popup on a tab. `work` gets a function that presses a button or fills a text box. */
    async inPopup(page, work) {
      await page.bringToFront();
      await inWindow(togglePopup, id, true);
      await work((name, text?) => use('popup', name, text));
      await until('the popup to close', async () => !(await inWindow(togglePopup, id, false)));
    },
  };
}
