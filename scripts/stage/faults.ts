// Real faults, caused from outside the product.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page, Protocol } from 'puppeteer-core';
import { findHub } from '../../src/home/hub-client';
import type { HubReport } from '../../src/protocol/hub';

/** What the hub of `home` says of itself, if it runs. */
export async function hubStatus(home: string): Promise<HubReport | undefined> {
  const hub = await findHub(home);
  return hub?.peer.call('status', {}).finally(() => hub.socket.close());
}

/** Sends SIGKILL to the hub of `home`, and resolves once its connections have dropped. */
export async function killHub(home: string): Promise<void> {
  const hub = await findHub(home);
  if (!hub) throw new Error('There is no hub to kill.');
  process.kill((await hub.peer.call('status', {})).pid, 'SIGKILL');
  while (!hub.peer.closed.aborted) await sleep(5);
}

/** The extension's running worker. Asking does not attach a debugger, which would keep it alive. */
export async function workerOf(browser: Browser): Promise<Protocol.Target.TargetInfo | undefined> {
  const [extension] = (await browser.extensions()).values();
  const session = await browser.target().createCDPSession();
  const { targetInfos } = await session.send('Target.getTargets').finally(() => session.detach());
  return targetInfos.find(({ type, url }) => type === 'service_worker' && url.includes(extension.id));
}

/** Stops the worker as the browser does when it wants the memory: at once, and without a word to it. */
export async function stopWorker(browser: Browser): Promise<void> {
  const worker = await workerOf(browser);
  if (!worker) throw new Error('There is no worker to stop.');
  const session = await browser.target().createCDPSession();
  await session.send('Target.closeTarget', { targetId: worker.targetId }).finally(() => session.detach());
}

/** Freezes a tab as the browser does one in the background. Returns the way to thaw it. */
export async function freeze(page: Page): Promise<() => Promise<void>> {
  const session = await page.createCDPSession();
  await session.send('Page.setWebLifecycleState', { state: 'frozen' });
  return () => session.send('Page.setWebLifecycleState', { state: 'active' });
}

/**
 * Blocks a page's main thread, as a long script would, when an element is next measured. `held` resolves then, with the
 * way to let the page go on.
 */
export async function holdWhenMeasured(page: Page): Promise<{ held: Promise<() => void> }> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  await page.evaluate(`HTMLElement.prototype.getBoundingClientRect = function () {
    delete HTMLElement.prototype.getBoundingClientRect;
    const request = new XMLHttpRequest();
    request.open('GET', 'http://127.0.0.1:${(server.address() as AddressInfo).port}/', false);
    request.send();
    return this.getBoundingClientRect();
  }; undefined`);
  const held = once(server, 'request').then(([, response]) => {
    server.close();
    return () => response.writeHead(200, { 'access-control-allow-origin': '*', connection: 'close' }).end();
  });
  return { held };
}
