import fc from 'fast-check';
import { expect, test } from 'vitest';
import { confined, fitted, scaled } from '../../src/file-center/projects/zoom';

const size = (max) => fc.record({ width: fc.integer({ min: 50, max }), height: fc.integer({ min: 50, max }) });
const offset = fc.integer({ min: -100_000, max: 100_000 });
const scale = fc.double({ min: 0.01, max: 32, noNaN: true });
const zoom = fc.record({ scale, x: offset, y: offset });

test('a fitted picture lies within the stage, and is not enlarged', () => {
  fc.assert(
    fc.property(size(30_000), size(3000), (picture, stage) => {
      const { scale } = fitted(picture, stage);
      expect(scale).toBeLessThanOrEqual(Math.min(1, stage.width / picture.width, stage.height / picture.height));
    }),
  );
});

test('zooming keeps the same pixel under the pointer', () => {
  fc.assert(
    fc.property(zoom, scale, offset, offset, (from, to, x, y) => {
      const after = scaled(from, to, { x, y });
      expect((x - after.x) / to).toBeCloseTo((x - from.x) / from.scale, 3);
      expect((y - after.y) / to).toBeCloseTo((y - from.y) / from.scale, 3);
    }),
  );
});

test("however far it is dragged, the picture covers the stage's centre", () => {
  fc.assert(
    fc.property(zoom, size(30_000), size(3000), (wanted, picture, stage) => {
      const { x, y, scale } = confined(wanted, picture, stage);
      expect(Math.abs(x)).toBeLessThanOrEqual((picture.width * scale) / 2);
      expect(Math.abs(y)).toBeLessThanOrEqual((picture.height * scale) / 2);
    }),
  );
});
