import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Raster } from '../../src/engines/picture';
import { halveMask, squaresWithin } from '../../src/engines/remove/hole-shape';
import { removeContext, removeFill } from '../../src/engines/remove/index';
import { emptyPyramid } from '../../src/engines/remove/pyramid';
import { maskArea, maskOfBitmap, maskOfRect, maskOfRows, maskToBitmap } from '../../src/protocol/mask';
import { grainy, meanError, meanStep, scene, type Shade } from '../support/scenes';

type Where = (x: number, y: number) => boolean;

const SIDE = 280;
const BOX: Where = (x, y) => x >= 95 && x < 185 && y >= 100 && y < 180;
const WIRE: Where = (x, y) => Math.abs(y - 20 - 0.8 * x) < 5 && x < SIDE - 1;

function bytesOf(where: Where, width = SIDE, height = SIDE) {
  return new Uint8Array(width * height).map((_, at) => Number(where(at % width, Math.floor(at / width))));
}

function removed({ data, width, height }: Raster, hole: Uint8Array, hidden = [255, 0, 255, 255]) {
  const result = data.map((value, i) => (hole[i >> 2] ? hidden[i & 3] : value));
  removeFill(result, hole, width, height);
  return result;
}

/** How far the fill is from the scene as it was, within `judged`. */
function errorOf(shade: Shade, hole: Where, judged: Where = () => true) {
  const truth = scene(SIDE, SIDE, shade);
  return meanError(
    removed(truth, bytesOf(hole)),
    truth.data,
    bytesOf((x, y) => hole(x, y) && judged(x, y)),
  );
}

describe('remove, on any picture and hole', () => {
  const side = fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 90 }));
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  const cases = fc
    .record({
      width: side,
      height: side,
      boxes: fc.array(fc.tuple(share, share, share, share), { maxLength: 4 }),
      invert: fc.boolean(),
    })
    .map(({ width, height, boxes, invert }) => {
      const inBox: Where = (x, y) =>
        boxes.some(([cx, cy, w, h]) => Math.abs(x / width - cx) < w / 2 && Math.abs(y / height - cy) < h / 2);
      return { width, height, hole: bytesOf((x, y) => inBox(x, y) !== invert, width, height) };
    })
    .filter(({ hole }) => hole.includes(0));

  it('changes nothing outside, and gives the same fill whatever the hole held', () => {
    const shade = grainy((x, y) => [x + y > 50 ? 200 : 40, 2 * y, 90, x % 40 < 30 ? 255 : 3 * y], 20);
    fc.assert(
      fc.property(cases, ({ width, height, hole }) => {
        const picture = scene(width, height, shade);
        const result = removed(picture, hole);
        expect(result.every((value, i) => hole[i >> 2] || value === picture.data[i])).toBe(true);
        expect(Buffer.compare(removed(picture, hole, [3, 200, 9, 0]), result)).toBe(0);
      }),
    );
  });

  it('fills a flat colour exactly, however translucent', () => {
    const byte = fc.integer({ min: 0, max: 255 });
    fc.assert(
      fc.property(cases, fc.tuple(byte, byte, byte, fc.integer({ min: 1, max: 255 })), (shape, colour) => {
        const picture = scene(shape.width, shape.height, () => colour);
        expect(Buffer.compare(removed(picture, shape.hole), picture.data)).toBe(0);
      }),
    );
  });

  it('keeps an opaque picture opaque, and invents no colour', () => {
    fc.assert(
      fc.property(cases, ({ width, height, hole }) => {
        const result = removed(
          scene(
            width,
            height,
            grainy(() => [60, 160, 110], 10),
          ),
          hole,
        );
        expect(result.every((value, i) => Math.abs(value - [60, 160, 110, 255][i & 3]) <= (i % 4 < 3 ? 30 : 0))).toBe(
          true,
        );
      }),
    );
  });

  it('halves masks and finds squares in them as a look at every pixel does', () => {
    fc.assert(
      fc.property(cases, fc.integer({ min: 1, max: 9 }), ({ width, height, hole }, size) => {
        const whole = { x: 0, y: 0, width, height };
        const square = (left: number, top: number, length: number) =>
          Array.from({ length: length ** 2 }, (_, i) => [left + (i % length), top + Math.floor(i / length)]).map(
            ([x, y]) => x < width && hole[y * width + x] === 1,
          );
        const maskWhere = (where: Where) => maskOfBitmap(bytesOf(where, width, height), whole);
        const mask = maskOfBitmap(hole, whole);
        expect(halveMask(mask)).toEqual(maskWhere((x, y) => square(2 * x, 2 * y, 2).includes(true)));
        expect(squaresWithin(mask, size)).toEqual(maskWhere((x, y) => !square(x, y, size).includes(false)));
      }),
      { numRuns: 30 },
    );
  });
});

describe('remove continues', () => {
  const sky: Shade = (_, y) => [90 + y / 3, 140 + y / 4, 230];
  const belowHorizon = (x: number, y: number) => y - 125 - 0.11 * x;
  const landscape = grainy((x, y) => (belowHorizon(x, y) > 0 ? [30, 80, 50] : sky(x, y)), 3);
  const offHorizon: Where = (x, y) => Math.abs(belowHorizon(x, y)) > 2 && Math.abs(belowHorizon(x, y)) < 10;

  it('a slanted horizon, with no fog on either side', () => {
    expect(errorOf(landscape, BOX, offHorizon)).toBeLessThan(6);
  });

  it("a horizon out to the picture's edge", () => {
    expect(errorOf(landscape, (x, y) => x > 200 && y > 100 && y < 200, offHorizon)).toBeLessThan(8);
  });

  it('two thin lines that cross in the hole', () => {
    const offLine = (x: number, y: number) => Math.min(Math.abs(y - 100 - 0.3 * x), Math.abs(x - 120 - 0.15 * y));
    const shade = grainy((x, y) => (offLine(x, y) < 2.5 ? [20, 20, 20] : sky(x, y)), 3);
    // A missing line would be off by 210.
    expect(errorOf(shade, BOX, (x, y) => offLine(x, y) < 1)).toBeLessThan(30);
  });

  it('a curved outline', () => {
    const outside = (x: number, y: number) => Math.hypot(x - 40, y - 240) - 145;
    const shade: Shade = (x, y) => (outside(x, y) < 0 ? [30, 130, 200] : [255, 255, 255]);
    expect(errorOf(shade, BOX, (x, y) => Math.abs(outside(x, y)) > 4)).toBeLessThan(1);
  });

  it("a rectangle's corner", () => {
    expect(errorOf((x, y) => (x > 140 && y > 135 ? [50, 50, 50] : [240, 240, 240]), BOX)).toBeLessThan(1);
  });

  it('a horizon behind a thing, and not over it', () => {
    const isPost: Where = (x) => x > 110 && x < 170;
    const shade: Shade = (x, y) => (isPost(x, y) ? [250, 130, 50] : y > 140 ? [30, 100, 130] : [250, 245, 230]);
    const banner: Where = (x, y) => x > 20 && x < 260 && y > 115 && y < 165;
    expect(errorOf(shade, banner, (x) => x > 120 && x < 160)).toBeLessThan(1);
  });

  it('a gradient of light', () => {
    const glow = grainy((x, y) => [0, 1, 2].map((c) => 230 - 20 * c - Math.hypot(x - 20, y) / 2), 2);
    expect(errorOf(glow, BOX)).toBeLessThan(4);
  });

  it.each<[string, Shade]>([
    ['checks', (x, y) => ((Math.floor(x / 13) + Math.floor(y / 13)) % 2 ? [200, 40, 40] : [255, 255, 255])],
    ['a grid', (x, y) => (x % 20 === 0 || y % 20 === 0 ? [80, 130, 170] : [255, 255, 255])],
    ['two flat colours', (_, y) => (y > 150 ? [230, 50, 50] : [255, 255, 255])],
  ])('%s exactly', (_, shade) => {
    expect([errorOf(shade, BOX), errorOf(shade, WIRE)]).toEqual([0, 0]);
  });

  it('a flat background without copying what stands near the hole', () => {
    const isMark: Where = (x, y) => !BOX(x, y) && x > 186 && x < 230 && y > 110 && y < 170 && (x * y) % 7 < 3;
    expect(errorOf((x, y) => (isMark(x, y) ? [0, 0, 0] : [250, 245, 235]), BOX)).toBe(0);
  });

  it('the outline of a cut-out, with no colour from its clear pixels', () => {
    const cutOut = (hidden: number[]) =>
      scene(
        SIDE,
        SIDE,
        grainy((x, y) => (belowHorizon(x, y) > 0 ? [200, 150, 40, 255] : [...hidden, 0]), 4),
      );
    const [truth, hole] = [cutOut([0, 0, 0]), bytesOf(BOX)];
    const [result, other] = [removed(truth, hole), removed(cutOut([0, 255, 0]), hole)];
    expect(meanError(result, other, hole)).toBe(0);
    expect(
      meanError(
        result,
        truth.data,
        bytesOf((x, y) => BOX(x, y) && belowHorizon(x, y) > 3),
      ),
    ).toBeLessThan(6);
    const sky = bytesOf((x, y) => BOX(x, y) && belowHorizon(x, y) < -3);
    expect(sky.some((inside, at) => inside && result[4 * at + 3] > 0)).toBe(false);
  });

  it.each([
    ['box', BOX],
    ['wire', WIRE],
  ])('texture through a %s', (_, where) => {
    const [truth, hole] = [
      scene(
        SIDE,
        SIDE,
        grainy(() => [120, 120, 120], 40),
      ),
      bytesOf(where),
    ];
    const ratio = meanStep(removed(truth, hole), hole) / meanStep(truth.data, hole);
    expect(ratio).toBeGreaterThan(0.7);
    expect(ratio).toBeLessThan(1.15);
  });
});

describe('remove', () => {
  it('fills all but one pixel from that pixel, and refuses when none is left', () => {
    const picture = scene(60, 50, () => [9, 99, 199]);
    expect(
      removed(
        picture,
        bytesOf((x, y) => x !== 7 || y !== 40, 60, 50),
      ),
    ).toEqual(picture.data);
    expect(() => removed(picture, new Uint8Array(3000).fill(1))).toThrow(/nothing is left to fill it from/);
  });

  it('refuses more pixels than it has memory for', () => {
    const hole = new Uint8Array(5000 * 5000).fill(1, 5000);
    expect(() => removeFill(new Uint8Array(4 * hole.length), hole, 5000, 5000)).toThrow(/at most 24 million pixels/);
  });

  it('reports progress that rises to 1', () => {
    const fractions: number[] = [];
    const { data } = scene(
      SIDE,
      SIDE,
      grainy(() => [120, 120, 120], 40),
    );
    const hole = maskToBitmap(maskOfRect({ x: 90, y: 90, width: 80, height: 80 }), {
      x: 0,
      y: 0,
      width: SIDE,
      height: SIDE,
    });
    removeFill(data, hole, SIDE, SIDE, (fraction) => fractions.push(fraction));
    expect(fractions.length).toBeGreaterThan(4);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });

  it('reads only a strip of a large picture that a wire crosses', () => {
    const wire = maskOfRows(
      0,
      Array.from({ length: 3000 }, (_, y) => [y, y + 12]),
    );
    const [full] = emptyPyramid({ width: 4000, height: 3000 }, wire, removeContext(wire));
    expect(maskArea(full.region)).toBeLessThan(0.05 * 4000 * 3000);
  });
});
