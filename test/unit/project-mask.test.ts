import fc from 'fast-check';
import { expect, test } from 'vitest';
import { projectMask } from '../../src/content/ui/project-mask';
import { intersect, invert, isEmpty, mapPoint, mapRect, wholeOf, type Matrix } from '../../src/protocol/geometry';
import { maskArea, maskOfBitmap, maskOfRect, maskToBitmap } from '../../src/protocol/mask';

const picture = { x: 0, y: 0, width: 9, height: 7 };
const screen = { width: 16, height: 12 };
const bitmaps = fc.array(fc.constantFrom(0, 255), { minLength: 63, maxLength: 63 });
// Eighths are exact in floating point, so the expected pixels are beyond doubt.
const eighths = (min, max) => fc.integer({ min: min * 8, max: max * 8 }).map((n) => n / 8);
const scales = eighths(-3, 3).filter((scale) => scale !== 0);
const pixelAt = (index, { width }) => ({ x: index % width, y: Math.floor(index / width), width: 1, height: 1 });
const shown = (bitmap, matrix) => [
  ...maskToBitmap(projectMask(maskOfBitmap(bitmap, picture), matrix, screen), wholeOf(screen)),
];

test('the overlay covers exactly the screen pixels that the mask touches, at any zoom, pan or flip', () => {
  fc.assert(
    fc.property(bitmaps, scales, scales, eighths(-4, 16), eighths(-4, 12), (bitmap, a, d, e, f) => {
      const matrix: Matrix = [a, 0, 0, d, e, f];
      const cells = bitmap.flatMap((value, index) => (value ? [mapRect(matrix, pixelAt(index, picture))] : []));
      const actual = shown(bitmap, matrix);
      const touches = (index) => cells.some((cell) => !isEmpty(intersect(cell, pixelAt(index, screen))));
      expect(actual).toEqual(actual.map((_, index) => (touches(index) ? 255 : 0)));
    }),
  );
});

test('in a turned view, each screen pixel shows the mask pixel under its centre', () => {
  fc.assert(
    fc.property(bitmaps, fc.integer({ min: 1, max: 6 }), (bitmap, angle) => {
      const matrix: Matrix = [Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), 8, 6];
      const actual = shown(bitmap, matrix);
      const expected = actual.map((_, index) => {
        const pixel = pixelAt(index, screen);
        const { x, y } = mapPoint(invert(matrix), { x: pixel.x + 0.5, y: pixel.y + 0.5 });
        return x >= 0 && x < 9 && y >= 0 && y < 7 ? bitmap[Math.floor(y) * 9 + Math.floor(x)] : 0;
      });
      expect(actual).toEqual(expected);
    }),
  );
});

test('a hairline on a 100 MP picture stays visible at screen size', () => {
  const line = maskOfRect({ x: 0, y: 4321, width: 12_000, height: 1 });
  expect(maskArea(projectMask(line, [0.1, 0, 0, 0.1, 0, 0], { width: 1200, height: 840 }))).toBe(1200);
});
