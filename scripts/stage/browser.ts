// A real browser with the built extension, driven as a person would drive it.
import { Launcher } from 'chrome-launcher';
import puppeteer, { type Browser, type LaunchOptions, type Locator, type Page } from 'puppeteer-core';
import { EXTENSION } from './paths';

const NO_BROWSER = `TabBrush needs Chrome or Chromium 148 or later, and found none. Install one:
  Debian, Ubuntu:  sudo apt-get install chromium
  macOS:           brew install --cask google-chrome
  Windows:         winget install Google.Chrome
or set CHROME_PATH to the browser's program.`;

/** Puppeteer's defaults that spare hidden tabs from the throttling which they get in everyday use. */
const UNTHROTTLING = [
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-back-forward-cache',
];

export const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export function findBrowser(): string {
  try {
    return Launcher.getFirstInstallation() ?? throwNoBrowser();
  } catch {
    return throwNoBrowser();
  }
}

function throwNoBrowser(): never {
  throw new Error(NO_BROWSER);
}

export async function launchBrowser({ args = [], ...options }: LaunchOptions = {}): Promise<Browser> {
  const browser = await puppeteer.launch({
    executablePath: findBrowser(),
    pipe: true,
    enableExtensions: true,
    defaultViewport: null,
    networkEnabled: false,
    ignoreDefaultArgs: UNTHROTTLING,
    args: [...QUIET_FLAGS, '--enable-unsafe-extension-debugging', '--window-size=1280,900', ...args],
    ...options,
  });
  await browser.installExtension(EXTENSION);
  // The first-run page opens in front. Until it has, it could take the place of a tab that is being shared.
  const welcome = await browser.waitForTarget((target) => target.url().endsWith('/welcome.html'));
  const page = await welcome.asPage();
  // Closed while it loads the translations, it would leave the extension's process with none.
  await page.waitForSelector('h1');
  await page.close();
  return browser;
}

/** Clicks the toolbar button, which is what gives the extension its access to the tab. */
export async function openPopup(page: Page): Promise<Page> {
  const browser = page.browser();
  const [extension] = (await browser.extensions()).values();
  const earlier = new Set(browser.targets());
  await page.bringToFront();
  await extension.triggerAction(page);
  const popup = await browser.waitForTarget((target) => target.url().endsWith('/popup.html') && !earlier.has(target));
  return popup.asPage();
}

export function button(name: string): string {
  return `::-p-aria([name=${JSON.stringify(name)}][role="button"])`;
}

/** Opens the popup on a tab, uses it and closes it. */
export async function inPopup<T>(page: Page, use: (popup: Page) => Promise<T>): Promise<T> {
  const popup = await openPopup(page);
  try {
    return await use(popup);
  } finally {
    // Some of its buttons close it.
    await popup.close().catch(() => undefined);
  }
}

/** Looks on every frame. Left to itself, Puppeteer waits for a mutation, and misses one made during its first look. */
export async function shown(page: Page, selector: string): Promise<Locator<Element>> {
  await page.waitForSelector(selector, { visible: true });
  return page.locator(selector);
}

export async function enterCode(popup: Page, code: string): Promise<void> {
  await (await shown(popup, '::-p-aria([name="Pairing code"][role="textbox"])')).fill(code);
  await popup.locator(button('Pair')).click();
}

export function pairBrowser(page: Page, code: string): Promise<void> {
  return inPopup(page, async (popup) => {
    await enterCode(popup, code);
    await popup.waitForSelector(button('Pair'), { hidden: true });
  });
}

export function shareTab(page: Page, agentName: string): Promise<void> {
  return inPopup(page, async (popup) => {
    const share = button(`Share with ${agentName}`);
    await (await shown(popup, share)).click();
    await popup.waitForSelector(share, { hidden: true });
    await shown(popup, button('Paint selection'));
  });
}

/** Opens TOAST UI Image Editor, and waits until it shows its photograph. */
export async function openEditor(browser: Browser, url: string): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(url);
  await page.waitForSelector('.tui-image-editor-canvas-container[style*="max-width"]');
  await page.waitForFunction(() => document.querySelector<HTMLCanvasElement>('.lower-canvas')!.width !== 300);
  return page;
}
