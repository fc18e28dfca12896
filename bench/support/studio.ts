// TabBrush as a user has it: a hub, a paired browser with the built extension, and an MCP client.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'puppeteer-core';
import { Agent, tabbrush, type Environment, type Json } from '../../scripts/stage/agent';
import { launchBrowser, openEditor, pairBrowser, shareTab } from '../../scripts/stage/browser';
import { ROOT } from '../../scripts/stage/paths';
import { EDITOR_PAGE, serveSite, type Site } from '../../scripts/stage/site';

export type Tools = <T = Json>(tool: string, args?: Json) => Promise<T>;

export interface Studio {
  env: Environment & { TABBRUSH_HOME: string };
  site: Site;
  browser: Browser;
  agent: Agent;
  /** The address of TOAST UI Image Editor with this JPEG loaded. An `exposed` one is the page's `editor`. */
  editorUrl(photo: Uint8Array, options?: { exposed: boolean }): string;
  openEditor(photo: Uint8Array): Promise<Page>;
}

/** The tools, on the agent's newest session. */
export async function toolsOf(agent: Agent): Promise<Tools> {
  const { sessions } = await agent.call<{ sessions: { sessionId: string }[] }>('list_sessions');
  const { sessionId } = sessions.at(-1)!;
  return (tool, args) => agent.call(tool, { sessionId, ...args });
}

export async function share(page: Page, agent: Agent): Promise<Tools> {
  await shareTab(page, agent.name);
  return toolsOf(agent);
}

export async function withStudio(use: (studio: Studio) => Promise<void>): Promise<void> {
  const env = { TABBRUSH_HOME: await mkdtemp(join(tmpdir(), 'tabbrush-bench-')) };
  const [browser, site, agent] = await Promise.all([launchBrowser(), serveSite(), Agent.start('Bench', env)]);
  let photos = 0;
  const html = (await readFile(join(ROOT, EDITOR_PAGE), 'utf8')).replace('new tui.', 'window.editor = new tui.');
  const exposedPage = site.put('/exposed.html', html, 'text/html');
  const editorUrl: Studio['editorUrl'] = (photo, options) =>
    `${options?.exposed ? exposedPage : site.origin + EDITOR_PAGE}?photo=${site.put(`/photo-${++photos}.jpg`, photo, 'image/jpeg')}`;
  try {
    await pairBrowser((await browser.pages())[0], await tabbrush(['pair'], env));
    await use({ env, site, browser, agent, editorUrl, openEditor: (photo) => openEditor(browser, editorUrl(photo)) });
  } finally {
    await Promise.all([agent.close(), browser.close()]);
    site.close();
    await tabbrush(['stop'], env);
    await rm(env.TABBRUSH_HOME, { recursive: true, force: true, maxRetries: 5 });
  }
}
