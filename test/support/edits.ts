// Pictures in memory, and edits on them through the same calls that the hub makes.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { pictureOf } from '../../src/engines/picture';
import { paste, runEdit } from '../../src/engines/pipeline';
import { planEdit } from '../../src/engines/plan';
import { wholeOf } from '../../src/protocol/geometry';
import { combineMasks, maskOfRect, maskToBitmap } from '../../src/protocol/mask';

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tabbrush-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `colourAt` gives red, green, blue and perhaps alpha. */
export function draw(width, height, colourAt) {
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let i = 0; i < width * height; i++) data.set(colourAt(i % width, Math.floor(i / width)), i * 4);
  return { width, height, data: new Uint8Array(data.buffer) };
}

/** Smooth, and different everywhere, so that a patch out of place shows. */
export const scene = (x, y) => [
  128 + 70 * Math.sin(x / 19),
  128 + 70 * Math.sin(y / 15),
  128 + 50 * Math.sin((x + y) / 41),
];

export const pixel = ({ width, data }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];

/** The union of rectangles, each given as x, y, width and height. */
export const boxes = (...rects) =>
  rects.map(([x, y, width, height]) => maskOfRect({ x, y, width, height })).reduce((a, b) => combineMasks(a, b, 'add'));

/** The largest difference of any sample, inside the mask and outside it. */
export function differences(a, b, mask) {
  const inside = maskToBitmap(mask, wholeOf(a));
  const most = [0, 0];
  for (let at = 0; at < a.data.length; at++) {
    const side = inside[at >> 2] ? 0 : 1;
    most[side] = Math.max(most[side], Math.abs(a.data[at] - b.data[at]));
  }
  return { inside: most[0], outside: most[1] };
}

export function pasted(image, mask, patches) {
  const data = new Uint8Array(image.data);
  paste(patches, mask, data, wholeOf(image));
  return { ...image, data };
}

export async function edited(image, mask, options, { home = tempFolder(), ...hooks } = {}) {
  const plan = await planEdit(options, home);
  return pasted(image, mask, await runEdit(plan, pictureOf(image), mask, { inline: true, ...hooks }));
}

/** The failure of something that must fail. */
export const failureFrom = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It should have failed')),
    (error) => error.failure ?? Promise.reject(error),
  );

const PROGRAM = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Runs the built program in `folder`, which also holds its home. */
export function command(folder, args, { input = '', env = {} } = {}) {
  const options = { cwd: folder, env: { ...process.env, TABBRUSH_HOME: join(folder, 'home'), ...env } };
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
    execFile(process.execPath, [PROGRAM, ...args], options, done).stdin.end(input);
  });
}
