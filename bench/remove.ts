// `tabbrush edit` beside G'MIC's PatchMatch, as whole commands: npm run bench -- remove [folder] [folder for results]
// The folder, or its `set`, holds NAME.png with the masks NAME.box.png and NAME.stroke.png.
// Each large-*.jpg in it also gets a 600 px object and a wire across the frame.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Raster } from '../src/engines/picture';
import { sharpOf } from '../src/engines/resize';
import { decodePicture } from '../src/engines/sharp';
import type { Size } from '../src/protocol/geometry';
import { LIMITS } from '../src/protocol/limits';
import { mean, score, type Scores } from './remove-scores';

interface Case {
  kind: string;
  photograph: string;
  /** A file, or the bytes of an SVG. */
  mask(size: Size): string | Uint8Array;
}
interface Trial extends Scores {
  seconds: number;
}

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const PATCH_MATCH = 'srand 1 inpaint_matchpatch[0] [1],0,9,10,5,1 cut[0] 0,255 round[0] o[0]'.split(' ');
const COMMANDS: Record<string, (image: string, mask: string, out: string) => string[]> = {
  TabBrush: (image, mask, out) => [
    process.execPath,
    CLI,
    'edit',
    image,
    '--mask',
    mask,
    '--operation',
    'remove',
    '-o',
    out,
  ],
  "G'MIC": (image, mask, out) => ['gmic', 'v', '-1', image, mask, ...PATCH_MATCH, out],
};
const LARGE_SHAPES: Record<string, (size: Size) => string> = {
  'large object': ({ width, height }) => `<circle cx="${0.3 * width}" cy="${0.6 * height}" r="300" fill="#fff"/>`,
  'large wire': ({ width, height }) =>
    `<path d="M0 ${0.15 * height}Q${width / 2} ${0.8 * height} ${width} ${0.7 * height}" fill="none" stroke="#fff" stroke-width="16"/>`,
};

function casesIn(folder: string): Case[] {
  const filesIn = (within: string, name: RegExp): string[] =>
    readdirSync(within).flatMap((file) => (name.test(file) ? [join(within, file)] : []));
  const small = filesIn(existsSync(join(folder, 'set')) ? join(folder, 'set') : folder, /^[^.]+\.png$/);
  const drawn = (shape: string, { width, height }: Size): Uint8Array =>
    Buffer.from(`<svg width="${width}" height="${height}"><rect width="100%" height="100%"/>${shape}</svg>`);
  return [
    ...['box', 'stroke'].flatMap((kind) =>
      small.map((photograph) => ({ kind, photograph, mask: () => photograph.replace(/png$/, `${kind}.png`) })),
    ),
    ...Object.entries(LARGE_SHAPES).flatMap(([kind, shape]) =>
      filesIn(folder, /^large-.*\.jpg$/).map((photograph) => ({
        kind,
        photograph,
        mask: (size: Size) => drawn(shape(size), size),
      })),
    ),
  ];
}

const read = (source: string | Uint8Array): Promise<Raster> => decodePicture(source, LIMITS.canvasPixels);

/** Runs each command on one case, with the hole painted over so that none can read the answer. */
async function runCase({ kind, photograph, mask }: Case, results: string): Promise<Record<string, Trial>> {
  const truth = await read(photograph);
  const drawing = await read(mask(truth));
  const hole = new Uint8Array(truth.width * truth.height).map((_, at) => (drawing.data[4 * at] > 127 ? 255 : 0));
  const hidden = truth.data.map((value, i) => (hole[i >> 2] ? (i % 4 === 1 ? 0 : 255) : value));
  const fileFor = (part: string): string =>
    join(results, `${basename(photograph)}.${kind}.${part}.png`.replace(/[ ']/g, '-'));
  await sharpOf({ ...truth, data: hidden })
    .removeAlpha()
    .toFile(fileFor('in'));
  await sharpOf({ ...truth, data: hole }, 1)
    .toColourspace('b-w')
    .toFile(fileFor('mask'));

  const trials: Record<string, Trial> = {};
  for (const [name, command] of Object.entries(COMMANDS)) {
    const [program, ...args] = command(fileFor('in'), fileFor('mask'), fileFor(name));
    const start = performance.now();
    // A home of its own, so that no installed model takes over.
    execFileSync(program, args, { stdio: 'pipe', env: { ...process.env, TABBRUSH_HOME: join(results, 'home') } });
    const seconds = (performance.now() - start) / 1000;
    trials[name] = { ...score(truth, await read(fileFor(name)), hole), seconds };
  }
  return trials;
}

const [folder = '../shared/fill', kept] = process.argv.slice(2);
const results = kept ?? mkdtempSync(join(tmpdir(), 'tabbrush-bench-'));
mkdirSync(results, { recursive: true });
const rows = new Map<string, Trial[]>();
try {
  for (const one of casesIn(folder)) {
    for (const [name, trial] of Object.entries(await runCase(one, results))) {
      const row = `${one.kind}, ${name}`;
      rows.set(row, [...(rows.get(row) ?? []), trial]);
    }
  }
} finally {
  if (!kept) rmSync(results, { recursive: true });
}

function summaryOf(trials: Trial[]): Record<string, number> {
  const keys = Object.keys(trials[0]) as (keyof Trial)[];
  const means = keys.map((key) => [key, Number(mean(trials.map((trial) => trial[key])).toFixed(2))]);
  return { pictures: trials.length, ...Object.fromEntries(means) };
}
console.table(Object.fromEntries([...rows].map(([row, trials]) => [row, summaryOf(trials)])));
