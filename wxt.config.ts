import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { defineConfig } from 'wxt';
import { noticesFor } from './scripts/notices';

const bundled = new Set<string>();

const CHROME = {
  // Pixels cross runtime Ports as Blobs, which needs structured cloning. Firefox always clones.
  message_serialization: 'structured_clone',
  minimum_chrome_version: '148',
};

const FIREFOX = {
  browser_specific_settings: {
    gecko: {
      id: '{6f1d3c0e-8b57-4a49-9c2e-52a7b1e4d0f3}',
      strict_min_version: '153.0',
      // Mozilla counts whatever leaves the browser, even for a program on the same computer.
      data_collection_permissions: { required: ['websiteContent'] },
    },
  },
  // The default policy would upgrade the hub's loopback ws: address to wss:.
  content_security_policy: { extension_pages: "script-src 'self'; object-src 'none'" },
};

export default defineConfig({
  entrypointsDir: 'entrypoints/extension',
  publicDir: 'assets/extension',
  manifestVersion: 3,
  imports: false,
  modules: ['@wxt-dev/webextension-polyfill'],
  // `npm run dev` opens no browser: the developer's own keeps its pairing and its editors' logins.
  webExt: { disabled: true },
  // Mozilla's reviewers rebuild the extension from the sources zip.
  zip: { excludeSources: ['dist/**', 'test/**', 'bench/**', '*.tgz'] },
  vite: () => ({ plugins: [{ name: 'note-bundled', moduleParsed: ({ id }) => void bundled.add(id) }] }),
  hooks: {
    'build:done': (wxt) => writeFile(resolve(wxt.config.outDir, 'NOTICES.txt'), noticesFor(bundled)),
    'build:publicAssets': (_wxt, files) => {
      files.push({ absoluteSrc: resolve('docs/privacy.md'), relativeDest: 'PRIVACY.md' });
      files.push({ absoluteSrc: resolve('LICENSE'), relativeDest: 'LICENSE' });
    },
  },
  manifest: ({ browser }) => ({
    name: 'TabBrush',
    description: '__MSG_description__',
    default_locale: 'en',
    permissions: ['activeTab', 'scripting', 'storage', 'alarms'],
    // Asked for one origin at a time, at a click, when the editor is in another site's frame.
    optional_host_permissions: ['http://*/*', 'https://*/*'],
    ...(browser === 'firefox' ? FIREFOX : CHROME),
  }),
});
