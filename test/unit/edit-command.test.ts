import { existsSync, linkSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeEach, describe, expect, test } from 'vitest';
import { readMask, readPicture } from '../../src/cli/picture-input';
import { sharpOf } from '../../src/engines/resize';
import { addEngine } from '../../src/engines/settings';
import { boxes, command, differences, draw, pixel, scene, tempFolder } from '../support/edits';
import { KEY, mockService, RED, WORKFLOW } from '../support/services';

const image = draw(96, 64, scene);
const mask = boxes([10, 20, 30, 20]);
const maskPicture = (inside, outside) =>
  draw(96, 64, (x, y) => (x >= 10 && x < 40 && y >= 20 && y < 40 ? inside : outside));
const [WHITE, BLACK] = [
  [255, 255, 255],
  [0, 0, 0],
];

let folder;
const at = (name) => join(folder, name);
const edit = (...flags) => command(folder, ['edit', 'in.png', '--mask', 'mask.png', '-o', 'out.png', ...flags]);

beforeEach(async () => {
  folder = tempFolder();
  await sharpOf(image).toFile(at('in.png'));
  await sharpOf(maskPicture(WHITE, BLACK)).toFile(at('mask.png'));
});

test.each(['out.png', 'out.webp'])('writes %s with only the white area changed', async (name) => {
  expect(await edit('--operation', 'adjust', '--brightness', '-1', '-o', name)).toMatchObject({ code: 0, stdout: '' });
  const result = await readPicture(at(name));
  expect(pixel(result, 10, 20)).toEqual([0, 0, 0, 255]);
  expect(differences(result, image, mask).outside).toBe(0);
});

test.each([
  [
    'a turned JPEG',
    (file) => file.rotate(270).withMetadata({ orientation: 6 }).jpeg({ quality: 98, chromaSubsampling: '4:4:4' }),
    6,
  ],
  ['a CMYK JPEG', (file) => file.removeAlpha().withIccProfile('cmyk').toColourspace('cmyk').jpeg({ quality: 98 }), 70],
  ['a 16-bit PNG', (file) => file.toColourspace('rgb16').png(), 1],
  ['a Display P3 PNG', (file) => file.withIccProfile('p3').png(), 3],
  ['a 16-bit Display P3 PNG', (file) => file.toColourspace('rgb16').withIccProfile('p3').png(), 3],
  ['a palette PNG', (file) => file.png({ palette: true }), 24],
  ['a WebP', (file) => file.webp({ lossless: true }), 0],
  ['an AVIF', (file) => file.avif({ lossless: true, effort: 0 }), 3],
])('reads %s as the picture that it shows', async (_name, save, tolerance) => {
  writeFileSync(at('saved'), await save(sharpOf(image)).toBuffer());
  const read = await readPicture(at('saved'));
  expect([read.width, read.height, read.data.length]).toEqual([96, 64, image.data.length]);
  expect(differences(read, image, mask).outside).toBeLessThanOrEqual(tolerance);
});

test.each([
  ['white on transparent black', maskPicture(WHITE, [0, 0, 0, 0]), (file) => file],
  ['white on transparent white', maskPicture(WHITE, [255, 255, 255, 0]), (file) => file],
  ['half-clear white on transparent', maskPicture([255, 255, 255, 100], [0, 0, 0, 0]), (file) => file],
  ['grey with alpha', maskPicture(WHITE, BLACK), (file) => file.toColourspace('b-w')],
  ['16-bit grey', maskPicture(WHITE, BLACK), (file) => file.removeAlpha().toColourspace('grey16')],
])('a mask saved as %s selects the white area, not its inverse', async (_name, picture, save) => {
  await save(sharpOf(picture)).toFile(at('saved.png'));
  expect(readMask(await readPicture(at('saved.png')), image)).toEqual(mask);
});

describe('names the cause, and writes nothing, for', () => {
  test.each([
    ['a mask of another size', () => sharpOf(draw(64, 96, () => WHITE)).toFile(at('mask.png')), [], /64×96.*96×64/],
    ['an empty mask', () => sharpOf(maskPicture(BLACK, BLACK)).toFile(at('mask.png')), [], /mask is empty/],
    [
      'a file cut short',
      () => writeFileSync(at('in.png'), readFileSync(at('in.png')).subarray(0, 400)),
      [],
      /Cannot read in.png/,
    ],
    [
      'an animation',
      () =>
        sharp([at('in.png'), at('mask.png')], { join: { animated: true } })
          .webp()
          .toBuffer()
          .then((bytes) => writeFileSync(at('in.png'), bytes)),
      [],
      /animation/,
    ],
    ['an amount out of range', () => {}, ['--strength', '50'], /--strength.*1/],
    ['a missing folder', () => {}, ['-o', 'nowhere/out.png'], /folder is missing/],
    [
      'transparency that JPEG would lose',
      () => sharpOf(maskPicture(WHITE, [0, 0, 0, 0])).toFile(at('in.png')),
      ['-o', 'out.jpg'],
      /transparent/,
    ],
  ])('%s', async (_name, spoil, flags, message) => {
    await spoil();
    expect(await edit('--operation', 'blur', ...flags)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
    expect(existsSync(at('out.png')) || existsSync(at('out.jpg'))).toBe(false);
  });
});

test('overwrites its input only when asked, under whatever name', async () => {
  const before = readFileSync(at('in.png'));
  linkSync(at('in.png'), at('out.png'));
  expect((await edit('--operation', 'blur')).stderr).toMatch(/would replace in.png.*--overwrite/);
  expect(readFileSync(at('in.png'))).toEqual(before);
  expect((await edit('--operation', 'blur', '-o', 'in.png', '--overwrite')).code).toBe(0);
  expect(readFileSync(at('in.png'))).not.toEqual(before);
});

test('an engine is added, listed, used and removed, and its result carries no prompt', async () => {
  const { entry } = await mockService('openai');
  expect((await command(folder, ['engine', 'add', 'openai', '--url', entry.url], { input: `${KEY}\r\n` })).code).toBe(
    0,
  );
  expect((await command(folder, ['engine', 'list'])).stdout).toMatch(/^openai: generate.*uploads.*bills/m);
  expect((await edit('--prompt', 'a walrus')).stderr).toContain('1000 tokens');
  expect(pixel(await readPicture(at('out.png')), 25, 30)).toEqual(RED);
  expect(readFileSync(at('out.png')).includes('walrus')).toBe(false);
  expect((await command(folder, ['engine', 'remove', 'openai'])).code).toBe(0);
  expect((await edit('--prompt', 'a walrus')).stderr).toMatch(/needs a generative engine/);
});

test('what was billed before a failure is kept', async () => {
  const mock = await mockService('gemini');
  await addEngine(at('home'), mock.entry);
  await sharpOf(draw(96, 64, (x) => (x < 20 || x > 80 ? WHITE : BLACK))).toFile(at('mask.png'));
  mock.answer = (c) => (mock.posts.length > 1 ? c.json({}, 429) : undefined);
  const { code, stderr } = await edit('--prompt', 'a walrus');
  expect([code, existsSync(at('out.png'))]).toEqual([1, false]);
  const kept = await readPicture(at(/billed is in (.*)/.exec(stderr)[1]));
  expect([pixel(kept, 5, 30), pixel(kept, 90, 30)]).toEqual([RED, pixel(image, 90, 30)]);
});

test('a workflow saved as UTF-16 is read', async () => {
  const { entry } = await mockService('comfyui');
  writeFileSync(at('flow.json'), `\ufeff${JSON.stringify(WORKFLOW)}\r\n`, 'utf16le');
  const flags = ['--url', `${entry.url}/`, '--workflow', 'flow.json'];
  expect((await command(folder, ['engine', 'add', 'comfyui', ...flags])).stdout).toMatch(/^Added comfyui/);
});
