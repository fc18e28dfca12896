import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ArtboardFinder } from '../../src/page/document/artboard';
import { showsIn } from '../../src/page/document/likeness';
import { ObjectIds } from '../../src/page/document/object-ids';
import { sourceMask } from '../../src/page/edit/source-mask';
import { compose, invert, mapPoint, mapRect, scaling, translation, wholeOf } from '../../src/protocol/geometry';
import { maskArea, maskOfRect, maskToBitmap } from '../../src/protocol/mask';

const between = (min, max) => fc.double({ min, max, noNaN: true });
const whole = (min, max) => fc.integer({ min, max });
const turning = (degrees) => {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [cos, sin, -sin, cos, 0, 0];
};

describe('the source mask', () => {
  const ARTBOARD = { width: 40, height: 40 };
  const SOURCE = { x: 0, y: 0, width: 30, height: 24 };
  const rects = fc.record({ x: whole(0, 20), y: whole(0, 20), width: whole(1, 20), height: whole(1, 20) });

  test('no pixel outside the selection samples a source pixel in it, even if its place is a hundredth off', () => {
    const placed = fc
      .tuple(
        between(15, 25),
        between(15, 25),
        between(0, 360),
        between(0.3, 3),
        between(0.3, 3),
        fc.constantFrom(1, -1),
      )
      .map(([x, y, angle, sx, sy, flip]) =>
        compose(translation(x, y), turning(angle), scaling(sx * flip, sy), translation(-15, -12)),
      );
    fc.assert(
      fc.property(rects, placed, (rect, matrix) => {
        const mask = maskOfRect(rect);
        const editable = maskToBitmap(sourceMask(mask, ARTBOARD, matrix, SOURCE), SOURCE);
        const toSource = invert(matrix);
        const leaks = [...maskToBitmap(mask, wholeOf(ARTBOARD))].some((selected, index) => {
          const at = mapPoint(toSource, { x: (index % 40) + 0.5, y: Math.floor(index / 40) + 0.5 });
          if (selected || at.x < 0.01 || at.y < 0.01 || at.x > 29.99 || at.y > 23.99) return false;
          const near = (value, limit) =>
            [Math.floor(value - 0.51), Math.ceil(value - 0.49)].filter((each) => each >= 0 && each < limit);
          return near(at.y, 24).some((y) => near(at.x, 30).some((x) => editable[y * 30 + x]));
        });
        expect(leaks).toBe(false);
      }),
    );
  });

  test('quarter turns and flips on whole pixels lose none of the selection', () => {
    fc.assert(
      fc.property(rects, whole(0, 3), fc.constantFrom(1, -1), (rect, quarters, flip) => {
        const matrix = compose(translation(20, 20), turning(90 * quarters), scaling(flip, 1), translation(-20, -20));
        expect(maskArea(sourceMask(maskOfRect(rect), ARTBOARD, matrix, wholeOf(ARTBOARD)))).toBe(
          rect.width * rect.height,
        );
      }),
    );
  });
});

test('a fitted background maps onto the artboard pixel for pixel, at any zoom and pan', () => {
  const sizes = fc.record({ width: whole(800, 6000), height: whole(800, 6000) });
  fc.assert(
    fc.property(sizes, between(0.1, 8), between(-900, 900), whole(0, 3), (size, zoom, pan, quarters) => {
      const scale = 590 / Math.max(size.width, size.height);
      const matrix = compose(translation(400, 300), turning(90 * quarters), scaling(scale));
      const backgroundImage = {
        ...size,
        angle: 90 * quarters,
        cropX: 0,
        _originalElement: size,
        calcTransformMatrix: () => matrix,
      };
      const canvas = {
        width: 800,
        height: 600,
        viewportTransform: [zoom, 0, 0, zoom, pan, 1],
        backgroundImage,
        _objects: [],
      };
      const artboard = new ArtboardFinder().find(canvas, {}, []);
      const box = { x: -size.width / 2, y: -size.height / 2, ...size };
      const shown = mapRect(compose(artboard.fromScene, matrix), box);
      expect([artboard.width, artboard.height]).toEqual(
        quarters % 2 ? [size.height, size.width] : [size.width, size.height],
      );
      for (const [key, value] of Object.entries(wholeOf(artboard))) expect(shown[key]).toBeCloseTo(value, 6);
    }),
  );
});

test('a part of a picture shows in it, mirrored too, and a part of another does not', () => {
  const noise = fc.uint8Array({ minLength: 4 * 24 * 24, maxLength: 4 * 24 * 24 });
  fc.assert(
    fc.property(
      fc.noBias(noise),
      fc.noBias(noise),
      whole(0, 8),
      whole(0, 12),
      fc.boolean(),
      (a, b, left, top, mirror) => {
        const cut = (data) => ({
          width: 16,
          height: 12,
          data: Array.from(
            { length: 16 * 12 },
            (_, i) => 4 * ((top + (i >> 4)) * 24 + left + (mirror ? 15 - (i % 16) : i % 16)),
          ).flatMap((at) => [...data.subarray(at, at + 4)]),
        });
        const picture = { width: 24, height: 24, data: a };
        expect([showsIn(picture, cut(a)), showsIn(picture, cut(b))]).toEqual([true, false]);
      },
    ),
    { numRuns: 30 },
  );
});

test('object IDs last through a reload that moves one object and drops another', () => {
  const object = fc.record({
    type: fc.constantFrom('rect', 'circle'),
    left: whole(0, 500),
    top: whole(0, 500),
    width: whole(1, 900),
  });
  const documents = fc.uniqueArray(object, { minLength: 2, selector: ({ width }) => width });
  fc.assert(
    fc.property(documents, fc.nat(), (objects, pick) => {
      const ids = new ObjectIds().sync(objects);
      const names = objects.map((each) => ids.idOf(each));
      const reload = () => objects.map((each) => ({ ...each }));
      const changed = reload().slice(1);
      changed[pick % changed.length].left += 1000;
      expect(changed.map((each) => ids.sync(changed).idOf(each))).toEqual(names.slice(1));
      const restored = reload();
      expect(restored.map((each) => ids.sync(restored).idOf(each))).toEqual(names);
    }),
  );
});
