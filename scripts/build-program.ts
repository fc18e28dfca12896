// Bundles each file of entrypoints/node into dist/, so that a command loads few files and starts fast.
import { rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { noticesFor } from './notices';

await rm('dist', { recursive: true, force: true });
const program = await build({
  metafile: true,
  entryPoints: ['entrypoints/node/*.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  // Less to parse at each start. Names stay, for the sake of stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: [...Object.keys(manifest.dependencies), 'utf-8-validate'],
  // Bundled CommonJS packages use `__filename`, and call `require` for Node's own modules.
  define: { __filename: 'import.meta.url' },
  banner: {
    js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
  },
  logLevel: 'warning',
});

// File Center's page, which the hub serves.
const page = await build({
  metafile: true,
  entryPoints: ['src/file-center/index.html', 'src/file-center/main.tsx', 'assets/extension/icon.svg'],
  entryNames: '[name]',
  outdir: 'dist/file-center',
  bundle: true,
  minify: true,
  format: 'esm',
  loader: { '.html': 'copy', '.svg': 'copy' },
  logLevel: 'warning',
});

await writeFile(
  'dist/NOTICES.txt',
  noticesFor([program, page].flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);
