// Opens pages whose script is bundled and minified, as an app ships it.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { photo } from '../support/pixels';

export const VERSIONS = [1, 2, 3, 4, 5, 6, 7];

const bundles = new Map();

async function bundle(contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) },
    bundle: true,
    minify: true,
    write: false,
    logLevel: 'error',
    format: 'esm',
    // One editor loads a worker from beside its own script.
    define: { 'import.meta.url': 'document.baseURI' },
    // What Fabric needs under Node only.
    external: ['jsdom', 'jsdom/*', 'canvas', 'xmldom', 'fs', 'url', 'http', 'https'],
  });
  return outputFiles[0].text;
}

export function serve(harness, body, type) {
  return harness.site.put(`/${crypto.randomUUID()}`, body, type);
}

export async function servePhoto(harness, width?, height?) {
  return serve(harness, await photo(width, height), 'image/png');
}

export async function openBundle(harness, source, body = '') {
  if (!bundles.has(source)) bundles.set(source, await bundle(source));
  const script = serve(harness, bundles.get(source), 'text/javascript');
  const html = `<!doctype html><meta charset="utf-8"><body style="margin: 0">${body}<script type="module" src="${script}"></script>`;
  return harness.open(serve(harness, html, 'text/html'));
}

/** Opens editor.js on one major version of Fabric. `setUp` runs in the page, and gets `app` and then `args`. */
export async function openFabric(harness, version, setUp, ...args) {
  const name = version === 7 ? 'fabric' : `fabric-${version}`;
  const imported = version < 6 ? '{ fabric }' : '* as fabric';
  const page = await openBundle(
    harness,
    `import ${imported} from '${name}'; import { start } from './editor.js'; start(fabric);`,
  );
  await inApp(page, setUp, ...args);
  return page;
}

export async function shareFabric(harness, version, setUp, ...args) {
  return harness.share(await openFabric(harness, version, setUp, ...args));
}

export async function inApp(page, work, ...args) {
  return page.evaluate(work, await page.evaluateHandle('window.app'), ...args);
}

export const MAGENTA = [255, 0, 255, 255];
export const FILL = { operation: 'fill', color: '#ff00ff' };

/** A selection of these artboard pixels. */
export function pixelRegion({ width, height }, rect) {
  const region = { x: rect.x / width, y: rect.y / height, width: rect.width / width, height: rect.height / height };
  return { region, space: 'artboard' };
}

/** What `difference` gives when all of `rect` changed, and nothing else. */
export function exactly(rect) {
  return { count: rect.width * rect.height, bounds: rect };
}

export async function objectsOf(tab) {
  return (await tab.call('view')).objects;
}
