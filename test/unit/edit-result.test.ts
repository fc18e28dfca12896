import fc from 'fast-check';
import { expect, test } from 'vitest';
import { paste, pictureOf } from '../../src/engines/picture';
import { resultFor } from '../../src/hub/edit-result';
import { intersect, wholeOf } from '../../src/protocol/geometry';
import { maskOfRect } from '../../src/protocol/mask';
import { readPixels } from '../support/pixels';
import { scene } from '../support/scenes';

const SIZE = { width: 30, height: 200 };
const edit = fc.record({
  x: fc.nat(29),
  y: fc.nat(199),
  width: fc.integer({ min: 1, max: 30 }),
  height: fc.integer({ min: 1, max: 90 }),
  alpha: fc.constantFrom(255, 255, 255, 90),
});

test('a source made from the strips of the last one has the same pixels as one made anew', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 5 }), async (edits) => {
      const raster = scene(SIZE.width, SIZE.height, (x, y) => [x * 8, y, (x * y) % 256]);
      let known;
      for (const { alpha, ...box } of edits) {
        const rect = intersect(box, wholeOf(SIZE));
        const [mask, { data }] = [maskOfRect(rect), scene(rect.width, rect.height, (x, y) => [y, box.x, x, alpha])];
        const space = { ...SIZE, mask, output: 'source' };
        const { blob, strips } = await resultFor([{ rect, data }], space, pictureOf(raster), known);
        paste([{ rect, data }], mask, raster.data, wholeOf(SIZE));
        expect((await readPixels(blob)).data.equals(raster.data)).toBe(true);
        known = strips;
      }
    }),
    { numRuns: 60 },
  );
});

test('with known strips, only the columns of the mask in the strips that it touches are read', async () => {
  const picture = pictureOf(scene(SIZE.width, SIZE.height, () => [1, 2, 3]));
  const rect = { x: 5, y: 70, width: 4, height: 10 };
  const [patches, space] = [
    [{ rect, data: new Uint8Array(160).fill(255) }],
    { ...SIZE, mask: maskOfRect(rect), output: 'source' },
  ];
  const { strips } = await resultFor(patches, space, picture);
  const reads = [];
  await resultFor(patches, space, { ...picture, read: (area) => reads.push(area) && picture.read(area) }, strips);
  expect(reads).toEqual([{ x: 5, y: 64, width: 4, height: 64 }]);
});
