// The step that all models and services share, with painters that misbehave as real ones do.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut, MOST_PIECES } from '../../src/engines/paint/layout';
import { runPainter } from '../../src/engines/paint/run';
import { pictureOf } from '../../src/engines/picture';
import { resize, sharpOf } from '../../src/engines/resize';
import { ADAPTERS } from '../../src/engines/services/adapters';
import { wholeOf } from '../../src/protocol/geometry';
import { clipMask, combineMasks } from '../../src/protocol/mask';
import { boxes, differences, draw, failureFrom, pasted, pixel, scene } from '../support/edits';

const image = draw(300, 220, scene);
const mask = boxes([120, 80, 70, 60]);

async function painted(paint, { on = image, within = mask, hooks = {} } = {}) {
  const painter = { nativeSide: 256, fit: () => ({ width: 256, height: 256 }), paint };
  return pasted(on, within, await runPainter(painter, pictureOf(on), within, { inline: true, ...hooks }));
}
const solid =
  (colour) =>
  async ({ width, height }) =>
    draw(width, height, () => colour);

test('a wholly repainted picture changes nothing outside the mask, and keeps its colour inside', async () => {
  const result = await painted(solid([250, 0, 250]));
  expect(differences(result, image, mask).outside).toBe(0);
  expect(pixel(result, 124, 110)).toEqual([250, 0, 250, 255]);
});

test.each([
  ['everywhere', () => [9, -7, 12]],
  ['that grows across the picture', (x) => [x / 12, 0, -x / 12]],
])('a colour shift %s leaves no seam', async (_name, shiftAt) => {
  const result = await painted(async (sent) =>
    draw(256, 256, (x, y) => shiftAt(x).map((shift, c) => pixel(sent, x, y)[c] + shift)),
  );
  expect(differences(result, image, mask).inside).toBeLessThanOrEqual(4);
});

test('a colour shift in the hole alone leaves no seam', async () => {
  const wall = draw(300, 220, (x, y) => [100 + x / 5, 120, 90 + y / 5]);
  const shifted = async (sent, hole) => ({
    ...sent,
    data: sent.data.map((value, at) => (hole[at >> 2] && at % 4 < 3 ? value + 9 : value)),
  });
  expect(differences(await painted(shifted, { on: wall }), wall, mask).inside).toBeLessThanOrEqual(3);
});

test.each([
  ['larger', { width: 400, height: 400 }, 'fill'],
  ['rounded down', { width: 248, height: 240 }, 'fill'],
  ['padded', { width: 384, height: 256 }, 'contain'],
  ['cropped', { width: 256, height: 200 }, 'cover'],
])('a result of another size (%s) still lines up', async (_name, size, fit) => {
  const result = await painted((sent) => resize(sent, size, { fit }));
  expect(differences(result, image, mask).inside).toBeLessThanOrEqual(6);
});

test('transparent areas stay transparent, and what they hide is not sent', async () => {
  const cutOut = draw(300, 220, (x, y) => (x < 150 ? [0, 0, 0, 0] : [...scene(x, y), x < 160 ? 100 : 255]));
  const paint = async (sent) => {
    expect((await sharpOf(sent).stats()).channels[0].min).toBeGreaterThan(20);
    return solid([200, 30, 30])(sent);
  };
  const result = await painted(paint, { on: cutOut });
  expect([130, 155, 170].map((x) => pixel(result, x, 110))).toEqual([
    [0, 0, 0, 0],
    [200, 30, 30, 100],
    [200, 30, 30, 255],
  ]);
  expect((await failureFrom(painted(paint, { on: cutOut, within: boxes([5, 5, 20, 20]) }))).message).toMatch(
    /transparent/,
  );
});

test('a wire is painted piece by piece at native size, and leaves no ghost', async () => {
  const [sky, wire] = [draw(900, 300, () => [120, 160, 220]), boxes([0, 150, 900, 2])];
  const crossed = draw(900, 300, (_x, y) => (y === 150 || y === 151 ? [0, 0, 0] : [120, 160, 220]));
  const thicknesses = [];
  const paint = (sent, hole) => {
    thicknesses.push(hole.filter((value, i) => value && i % 256 === 128).length);
    return solid([120, 160, 220])(sent);
  };
  expect(differences(await painted(paint, { on: crossed, within: wire }), sky, wire)).toEqual({
    inside: 0,
    outside: 0,
  });
  expect(thicknesses).toEqual([2, 2, 2, 2, 2]);
});

test('when a later request fails, the finished part is handed over', async () => {
  let [calls, kept] = [0, undefined];
  const paint = (sent) => (calls++ ? Promise.reject(new Error('down')) : solid([1, 2, 3])(sent));
  const hooks = { onUnfinished: (patches, done) => (kept = { done, image: pasted(image, done, patches) }) };
  await expect(painted(paint, { within: boxes([10, 10, 20, 20], [250, 180, 20, 20]), hooks })).rejects.toThrow('down');
  expect(kept.done).toEqual(boxes([10, 10, 20, 20]));
  expect(pixel(kept.image, 20, 20)).toEqual([1, 2, 3, 255]);
});

test('for any picture and mask, the pieces are few, cover the mask, and keep their shape', () => {
  const side = fc.integer({ min: 1, max: 5000 });
  const share = fc.double({ min: 0, max: 0.999, noNaN: true });
  const services = Object.values(ADAPTERS).flatMap((adapter) =>
    [true, false].map((followsPrompts) => ({
      nativeSide: adapter.nativeSide,
      fit: (crop) => adapter.fit(crop, { model: followsPrompts ? adapter.defaultModel : 'other', followsPrompts }),
    })),
  );
  fc.assert(
    fc.property(
      side,
      side,
      fc.array(fc.tuple(share, share, side, side), { minLength: 1, maxLength: 20 }),
      fc.constantFrom(...services),
      (width, height, rects, painter) => {
        const placed = rects.map(([x, y, across, down]) => [
          Math.floor(x * width),
          Math.floor(y * height),
          across,
          1 + (down % 150),
        ]);
        const whole = clipMask(boxes(...placed), wholeOf({ width, height }));
        const pieces = layOut(whole, { width, height }, painter);
        expect(pieces.length).toBeLessThanOrEqual(MOST_PIECES);
        const framed = pieces
          .map(({ part, frame }) => clipMask(part, frame))
          .reduce((a, b) => combineMasks(a, b, 'add'));
        expect(combineMasks(whole, framed, 'subtract').rows).toEqual([]);
        for (const { frame, size } of pieces)
          expect(Math.abs((frame.width * size.height) / size.width - frame.height)).toBeLessThan(3);
      },
    ),
    { numRuns: 60 },
  );
});
