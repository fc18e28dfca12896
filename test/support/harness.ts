// A hub with a home of its own, a paired browser with the shipped build, and a real MCP client.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { Agent, tabbrush } from '../../scripts/stage/agent';
import { launchBrowser, openEditor, pairBrowser, shareTab } from '../../scripts/stage/browser';
import { EDITOR_PAGE, serveSite } from '../../scripts/stage/site';
import { readPixels } from './pixels';

export { button, inPopup, openPopup } from '../../scripts/stage/browser';

/** A shared tab, as its agent sees it. `info` is its entry in `list_sessions`. */
export class Shared {
  constructor(
    readonly agent,
    readonly page,
    readonly info,
  ) {}

  get sessionId() {
    return this.info.sessionId;
  }

  /** The result of a call that must succeed. */
  call(tool, args = {}, options?) {
    return this.agent.call(tool, { sessionId: this.sessionId, ...args }, options);
  }

  /** The error of a call that must fail. */
  async failure(tool, args = {}, options?) {
    const { isError, json } = await this.agent.answer(tool, { sessionId: this.sessionId, ...args }, options);
    expect(isError, `${tool} should fail, but gave ${JSON.stringify(json)}`).toBe(true);
    return json;
  }

  /** Its entry in `list_sessions` now, if it has one. */
  async listed() {
    return (await this.agent.call('list_sessions')).sessions.find(({ sessionId }) => sessionId === this.sessionId);
  }

  async edit(selection, edit) {
    await this.call('select_region', selection);
    return this.call('request_edit', edit);
  }

  async exportPixels() {
    return readPixels(await readFile((await this.call('export')).path));
  }
}

export class Harness {
  home;
  site;
  browser;
  agent;
  private agents = [];
  private browsers = [];

  get env() {
    return { TABBRUSH_HOME: this.home };
  }

  /** `browser` holds Puppeteer's launch options, or is false for no browser. */
  async start({ browser = {}, home = undefined } = {}) {
    this.home = home ?? (await mkdtemp(join(tmpdir(), 'tabbrush-test-')));
    this.site = await serveSite();
    this.agent = await this.addAgent('Tester');
    if (browser) this.browser = await this.addBrowser(browser);
    return this;
  }

  cli(...args) {
    return tabbrush(args, this.env);
  }

  async addAgent(name, cwd?) {
    const agent = await Agent.start(name, this.env, cwd);
    this.agents.push(agent);
    return agent;
  }

  async addBrowser(options = {}, { paired = true } = {}) {
    const browser = await launchBrowser(options);
    this.browsers.push(browser);
    if (paired) await pairBrowser((await browser.pages())[0], await this.cli('pair'));
    return browser;
  }

  /** Opens a URL, or a path of the project such as /test/pages/x.html. */
  async open(path, browser = this.browser) {
    const page = await browser.newPage();
    await page.goto(new URL(path, this.site.origin).href);
    return page;
  }

  /** Opens TOAST UI Image Editor on the sample photograph, or on the given PNG or JPEG bytes. */
  openEditor(photo?, browser = this.browser) {
    const query = photo ? `?photo=${this.site.put(`/photo-${crypto.randomUUID()}`, photo, 'image/png')}` : '';
    return openEditor(browser, this.site.origin + EDITOR_PAGE + query);
  }

  /** Shares a tab through the popup. */
  async share(page, agent = this.agent, shownName = agent.name) {
    const listed = async () => (await agent.call('list_sessions')).sessions;
    const before = new Set((await listed()).map(({ sessionId }) => sessionId));
    await shareTab(page, shownName);
    const added = (await listed()).filter(({ sessionId }) => !before.has(sessionId));
    expect(added).toHaveLength(1);
    return new Shared(agent, page, added[0]);
  }

  /** Puts another tab in front, as when the user turns to their agent. */
  async hide(page) {
    await (await page.browser().newPage()).bringToFront();
    await expect.poll(() => page.evaluate(() => document.visibilityState)).toBe('hidden');
  }

  async closeTabs() {
    if (!this.browser?.connected) return;
    const [, ...opened] = await this.browser.pages();
    await Promise.allSettled(opened.map((page) => page.close()));
  }

  async stop() {
    // Without a home, the command below would stop the developer's own hub.
    if (!this.home) return;
    await Promise.allSettled([...this.agents, ...this.browsers].map((part) => part.close()));
    this.site?.close();
    await this.cli('stop');
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** One harness for a test file. The tabs that a test opened are closed after it. */
export function useHarness(options = {}) {
  const harness = new Harness();
  beforeAll(() => harness.start(options).then(() => undefined));
  afterEach(() => harness.closeTabs());
  afterAll(() => harness.stop());
  return harness;
}
