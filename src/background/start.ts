import { expose } from 'comlink';
import browser from 'webextension-polyfill';
import { POPUP_PORT } from '../protocol/popup';
import { portEndpoint } from '../protocol/port-endpoint';
import type { TabEvent } from '../protocol/tab';
import { createPopupApi } from './popup-api';
import { Worker } from './worker';

/** Adds every listener at once, since only those can wake a stopped worker. */
export function startBackground(): void {
  const loading = Worker.load();
  const connect = (): void => void loading.then(({ hub }) => hub.connect());

  browser.runtime.onConnect.addListener((port) => {
    // A content script can open a Port too, and must never be able to make a grant.
    if (port.name !== POPUP_PORT || !port.sender?.url?.startsWith(browser.runtime.getURL(''))) return port.disconnect();
    const open = new AbortController();
    port.onDisconnect.addListener(() => open.abort());
    expose(createPopupApi(loading, open.signal), portEndpoint(port));
  });
  browser.runtime.onMessage.addListener(async (event: unknown, sender: browser.Runtime.MessageSender) => {
    return (await loading).hear(event as TabEvent, sender);
  });
  browser.alarms.onAlarm.addListener(connect);
  browser.runtime.onStartup.addListener(connect);
  browser.runtime.onInstalled.addListener(({ reason }) => {
    if (reason === 'install') void browser.tabs.create({ url: '/welcome.html' });
  });
  void browser.action.setBadgeBackgroundColor({ color: '#6d3df5' });
}
