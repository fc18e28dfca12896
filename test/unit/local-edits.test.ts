import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { separateAreas } from '../../src/engines/areas';
import { pictureOf } from '../../src/engines/picture';
import { runEdit } from '../../src/engines/pipeline';
import { planEdit } from '../../src/engines/plan';
import { stopWorkers } from '../../src/engines/workers';
import { intersect, isEmpty } from '../../src/protocol/geometry';
import { combineMasks, maskBounds } from '../../src/protocol/mask';
import { boxes, differences, draw, edited, failureFrom, pixel, scene, tempFolder } from '../support/edits';

afterAll(stopWorkers);

const EDITS = [
  { operation: 'remove' },
  { operation: 'blur' },
  { operation: 'pixelate' },
  { operation: 'recolor', color: 'teal' },
  { operation: 'adjust', brightness: 0.4 },
];
const rects = fc.array(
  fc.tuple(fc.nat(99), fc.nat(79), fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 30 })),
  { minLength: 1, maxLength: 12 },
);

test('areas are the whole mask, never overlap, and are never too many', () => {
  fc.assert(
    fc.property(rects, fc.nat(10), fc.integer({ min: 1, max: 6 }), (parts, gap, most) => {
      const areas = separateAreas(boxes(...parts), () => gap, most);
      expect(areas.length).toBeLessThanOrEqual(most);
      expect(areas.reduce((a, b) => combineMasks(a, b, 'add'))).toEqual(boxes(...parts));
      const bounds = areas.map(maskBounds);
      expect(bounds.every((a, i) => bounds.slice(i + 1).every((b) => isEmpty(intersect(a, b))))).toBe(true);
    }),
  );
});

test('fill covers exactly the mask, wherever it lies', async () => {
  const [image, green, home] = [draw(100, 80, scene), draw(100, 80, () => [0, 128, 0]), tempFolder()];
  await fc.assert(
    fc.asyncProperty(rects, async (parts) => {
      const result = await edited(image, boxes(...parts), { operation: 'fill', color: 'Green' }, { home });
      expect(differences(result, green, boxes(...parts)).inside).toBe(0);
      expect(differences(result, image, boxes(...parts)).outside).toBe(0);
    }),
  );
});

test('fill reads no pixels, and distant areas read only themselves', async () => {
  const reads = [];
  const picture = {
    width: 9000,
    height: 9000,
    read: async (rect) => new Uint8Array(reads.push(rect) && rect.width * rect.height * 4),
  };
  const mask = boxes([5, 5, 20, 10], [8000, 8500, 30, 40]);
  await runEdit(await planEdit({ operation: 'fill', color: 'red' }, tempFolder()), picture, mask);
  expect(reads).toEqual([]);
  await runEdit(await planEdit({ operation: 'blur' }, tempFolder()), picture, mask);
  expect(reads.map(Object.values)).toEqual([
    [5, 5, 20, 10],
    [8000, 8500, 30, 40],
  ]);
});

test('a translucent fill lies over the picture', async () => {
  const image = draw(2, 1, (x) => (x ? [9, 9, 9, 0] : [0, 0, 200]));
  const result = await edited(image, boxes([0, 0, 2, 1]), { operation: 'fill', color: 'rgb(255 0 0 / 20%)' });
  expect([...result.data]).toEqual([51, 0, 160, 255, 255, 0, 0, 51]);
});

describe.each(EDITS.slice(1))('$operation', (edit) => {
  test('leaves transparent areas transparent, and takes no colour from them', async () => {
    const cutOut = (hidden) => draw(80, 60, (x, y) => (x < 40 ? [...hidden, 0] : scene(x, y)));
    const [onBlack, onGreen] = await Promise.all(
      [
        [0, 0, 0],
        [0, 255, 0],
      ].map((hidden) => edited(cutOut(hidden), boxes([0, 0, 80, 60]), edit)),
    );
    expect([0, 39, 40, 79].map((x) => pixel(onBlack, x, 30)[3])).toEqual([0, 0, 255, 255]);
    expect(differences(onBlack, onGreen, boxes([40, 0, 40, 60])).inside).toBe(0);
    expect(differences(onBlack, cutOut([0, 0, 0]), boxes([40, 0, 40, 60])).inside).toBeGreaterThan(5);
  });
});

describe.each(['blur', 'pixelate'])('%s', (operation) => {
  test("does not darken the picture's edges or the mask's", async () => {
    const image = draw(90, 70, () => [200, 120, 40]);
    const mask = boxes([0, 0, 50, 3], [0, 0, 3, 70], [89, 69, 1, 1]);
    expect(differences(await edited(image, mask, { operation }), image, mask).inside).toBe(0);
  });

  test.each([
    [12, [255, 255, 255]],
    [60, [255, 255, 255]],
    [60, [0, 0, 0, 0]],
  ])('by default wipes out the strokes of text %i px high on %j', async (height, ground) => {
    const stroke = height / 6;
    const image = draw(900, height, (x) => (x % (2 * stroke) < stroke ? [0, 0, 0] : ground));
    const result = await edited(image, boxes([0, 0, 900, height]), { operation });
    const ink = (x) => ((255 - pixel(result, x, 5)[0]) * pixel(result, x, 5)[3]) / 255;
    for (let x = 240; x < 600; x += 2 * stroke) expect(Math.abs(ink(x) - ink(x + stroke))).toBeLessThan(90);
  });
});

test('recolor gives the typical shade the colour, and keeps light and shadow', async () => {
  const image = draw(
    3,
    1,
    (x) =>
      [
        [90, 10, 10],
        [180, 20, 20],
        [220, 120, 120],
      ][x],
  );
  const result = await edited(image, boxes([0, 0, 3, 1]), { operation: 'recolor', color: '#2060c0' });
  const [dark, typical, light] = [0, 1, 2].map((x) => pixel(result, x, 0));
  expect(typical).toEqual([0x20, 0x60, 0xc0, 255]);
  expect(dark[2]).toBeLessThan(130);
  expect(light[0]).toBeGreaterThan(110);
});

test.each([
  [{ brightness: 1 }, [255, 255, 255]],
  [{ brightness: -0.5 }, [100, 50, 25]],
  [{ contrast: -1 }, [128, 128, 128]],
  [{ contrast: 1 }, [255, 0, 0]],
  [{ saturation: -1 }, [118, 118, 118]],
])('adjust with %j', async (amounts, expected) => {
  const result = await edited(
    draw(1, 1, () => [200, 100, 50, 77]),
    boxes([0, 0, 1, 1]),
    { operation: 'adjust', ...amounts },
  );
  expect([...result.data]).toEqual([...expected, 77]);
});

describe('in a worker thread', () => {
  const image = draw(500, 400, scene);

  test.each([
    [EDITS[0], [200, 150, 40, 30]],
    [EDITS[1], [0, 0, 500, 400]],
  ])('%j gives the same pixels', async (edit, rect) => {
    const progress = [];
    const threaded = await edited(image, boxes(rect), edit, {
      inline: false,
      onProgress: (done) => progress.push(done),
    });
    expect(differences(threaded, await edited(image, boxes(rect), edit), boxes(rect))).toEqual({
      inside: 0,
      outside: 0,
    });
    expect(progress.at(-1)).toBe(1);
  });

  test('a running edit can be cancelled, and the next one works', async () => {
    const cancel = new AbortController();
    const hooks = { signal: cancel.signal, onProgress: () => cancel.abort() };
    const plan = await planEdit({ operation: 'remove' }, tempFolder());
    expect((await failureFrom(runEdit(plan, pictureOf(image), boxes([100, 80, 300, 240]), hooks))).code).toBe(
      'cancelled',
    );
    expect(await runEdit(plan, pictureOf(image), boxes([10, 10, 9, 9]))).toHaveLength(1);
  });
});
