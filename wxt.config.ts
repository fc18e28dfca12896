import { defineConfig } from 'wxt';

export default defineConfig({
  entrypointsDir: 'entrypoints/extension',
  publicDir: 'assets/extension',
  manifestVersion: 3,
  imports: false,
  modules: ['@wxt-dev/webextension-polyfill'],
  manifest: {
    name: 'TabBrush',
    description: '__MSG_description__',
    default_locale: 'en',
    permissions: ['activeTab', 'scripting', 'storage', 'alarms'],
    // Asked for one origin at a time, at a click, when the editor is in another site's frame.
    optional_host_permissions: ['http://*/*', 'https://*/*'],
    // Pixels cross runtime Ports as Blobs, which needs structured cloning.
    message_serialization: 'structured_clone',
    minimum_chrome_version: '148',
  },
});
