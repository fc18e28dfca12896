// The content script. The manifest declares none: this one is injected when the user opens the popup on a tab.
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { serveTab } from '../../src/content/tab-api';
import { CONTENT_MARK } from '../../src/protocol/tab';

export default defineUnlistedScript(() => {
  if (CONTENT_MARK in globalThis) return;
  Object.assign(globalThis, { [CONTENT_MARK]: true });
  serveTab();
});
