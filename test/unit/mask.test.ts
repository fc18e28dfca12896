import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compose, invert, mapPoint, scaling } from '../../src/protocol/geometry';
import { combineMasks, growMask, maskOfBitmap, maskToBitmap } from '../../src/protocol/mask';
import { ellipseMask, polygonMask, rectMask, strokeMask } from '../../src/protocol/shapes';

const PICTURE = { x: 0, y: 0, width: 14, height: 11 };
const CENTRES = Array.from({ length: 14 * 11 }, (_, i) => ({ x: (i % 14) + 0.5, y: Math.floor(i / 14) + 0.5 }));
const maskWhere = (inside) =>
  maskOfBitmap(
    CENTRES.map((centre, i) => Number(inside(centre, i))),
    PICTURE,
  );

const bits = fc.oneof(
  fc.array(fc.boolean(), { minLength: CENTRES.length, maxLength: CENTRES.length }),
  fc.uniqueArray(fc.nat(CENTRES.length - 1), { maxLength: 3 }).map((set) => CENTRES.map((_, i) => set.includes(i))),
);
const between = (min, max) => fc.integer({ min: 0, max: 9973 }).map((n) => min + ((max - min) * n) / 9973);
const point = fc.record({ x: between(-3, 17), y: between(-3, 14) });
const box = fc.record({ x: between(-2, 8), y: between(-2, 6), width: between(1, 9), height: between(1, 9) });
const transform = fc
  .tuple(fc.oneof(fc.constant(0), between(0, 6.3)), between(0.5, 2), between(0.5, 2), fc.boolean())
  .map(([angle, sx, sy, flip]) => {
    const turn = [Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), 7.1, 5.2];
    return compose(turn, scaling(flip ? -sx : sx, sy));
  });

/** `depth` is positive inside the shape. Centres on its very edge may fall either way. */
function expectShape(mask, depth) {
  const bitmap = maskToBitmap(mask, PICTURE);
  const wrong = CENTRES.filter((centre, i) => Math.abs(depth(centre)) > 1e-6 && depth(centre) > 0 !== bitmap[i] > 0);
  expect(wrong).toEqual([]);
}

test('combining masks agrees with combining their pixels', () => {
  const rules = { add: (a, b) => a || b, subtract: (a, b) => a && !b, intersect: (a, b) => a && b };
  fc.assert(
    fc.property(bits, bits, fc.constantFrom(...Object.keys(rules)), (a, b, mode) => {
      const combined = combineMasks(
        maskWhere((_, i) => a[i]),
        maskWhere((_, i) => b[i]),
        mode,
      );
      expect(combined).toEqual(maskWhere((_, i) => rules[mode](a[i], b[i])));
    }),
  );
});

test('growing adds exactly the pixels within the radius', () => {
  fc.assert(
    fc.property(bits, fc.nat(6), (set, radius) => {
      const near = ({ x, y }) => CENTRES.some((other, i) => set[i] && Math.hypot(other.x - x, other.y - y) <= radius);
      expect(
        growMask(
          maskWhere((_, i) => set[i]),
          radius,
          PICTURE,
        ),
      ).toEqual(maskWhere(near));
    }),
  );
});

test('a rectangle or an ellipse holds the pixels whose centres it holds, under any transform', () => {
  fc.assert(
    fc.property(box, transform, (rect, matrix) => {
      const local = (centre) => {
        const { x, y } = mapPoint(invert(matrix), centre);
        return [((x - rect.x) / rect.width) * 2 - 1, ((y - rect.y) / rect.height) * 2 - 1];
      };
      expectShape(rectMask(rect, matrix, PICTURE), (centre) => 1 - Math.max(...local(centre).map(Math.abs)));
      expectShape(ellipseMask(rect, matrix, PICTURE), (centre) => 1 - Math.hypot(...local(centre)));
    }),
  );
});

test('a stroke holds the pixels within half its width of its line', () => {
  fc.assert(
    fc.property(fc.array(point, { minLength: 1, maxLength: 5 }), between(0.5, 6), (points, width) => {
      const distance = (p) => (to, index) => {
        const from = points[index - 1] ?? to;
        const [dx, dy] = [to.x - from.x, to.y - from.y];
        const t = Math.max(0, Math.min(1, ((p.x - from.x) * dx + (p.y - from.y) * dy) / (dx * dx + dy * dy) || 0));
        return Math.hypot(p.x - from.x - t * dx, p.y - from.y - t * dy);
      };
      expectShape(
        strokeMask(points, width, scaling(1), PICTURE),
        (p) => width / 2 - Math.min(...points.map(distance(p))),
      );
    }),
  );
});

test('a lasso that crosses itself has no hole', () => {
  const star = [0, 2, 4, 1, 3].map((n) => ({ x: 7 + 5 * Math.sin(n * 1.2566), y: 5.5 - 5 * Math.cos(n * 1.2566) }));
  expect(maskToBitmap(polygonMask(star, scaling(1), PICTURE), { x: 6, y: 5, width: 2, height: 1 })).toEqual(
    Uint8Array.of(255, 255),
  );
});
