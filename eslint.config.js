import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Folders that run in one place. Across these groups, only `protocol/` is shared. */
const sides = [
  ['page'],
  ['content', 'ui'],
  ['background'],
  ['popup', 'welcome', 'ui'],
  ['file-center'],
  ['mcp', 'home'],
  ['hub', 'projects', 'engines', 'home'],
];
const folders = [...new Set([...sides.flat(), 'cli'])];

function keepToOwnSide(folder) {
  const homes = sides.filter((side) => side.includes(folder));
  const foreign = folders.filter((other) => homes.length === 0 || !homes.every((side) => side.includes(other)));
  const patterns = [{ regex: `^(\\.\\./)+(${foreign.join('|')})/`, message: 'Only protocol/ crosses a wire.' }];
  return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default tseslint.config(
  { ignores: ['dist', '.output', '.wxt'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['{src,entrypoints,scripts,bench}/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  ...['protocol', ...new Set(sides.flat())].map(keepToOwnSide),
);
