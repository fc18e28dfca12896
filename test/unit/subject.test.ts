import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { intersectionOverUnion, subjectPicture } from '../../bench/subject-cases';
import { selectSubject } from '../../src/engines/subject/index';
import { ARCS, minCut } from '../../src/engines/subject/min-cut';
import { stopWorkers } from '../../src/engines/workers';
import { wholeOf } from '../../src/protocol/geometry';
import { EMPTY_MASK, maskOfBitmap } from '../../src/protocol/mask';
import { draw, failureFrom, tempFolder } from '../support/edits';

afterAll(stopWorkers);

test('no split of a small graph is cheaper than the minimum cut', () => {
  const [count, steps] = [10, [1, 2, 3, 4]];
  const amounts = (length, min, max) => fc.array(fc.integer({ min, max }), { minLength: length, maxLength: length });
  fc.assert(
    fc.property(amounts(count, -20, 20), amounts(count * steps.length, 0, 5), (pulls, weights) => {
      const [neighbours, links] = [new Int32Array(count * ARCS).fill(-1), new Float32Array(count * ARCS)];
      const edges = weights
        .map((weight, i) => [i >> 2, (i >> 2) + steps[i % 4], i % 4, weight])
        .filter(([, to]) => to < count);
      for (const [from, to, way, weight] of edges) {
        const [there, back] = [from * ARCS + 2 * way, to * ARCS + 2 * way + 1];
        [neighbours[there], neighbours[back], links[there], links[back]] = [to, from, weight, weight];
      }
      const cost = (side) =>
        edges.reduce((sum, [from, to, , weight]) => sum + (side(from) ^ side(to)) * weight, 0) -
        pulls.reduce((sum, pull, node) => sum + pull * side(node), 0);
      const least = Math.min(...Array.from({ length: 2 ** count }, (_, bits) => cost((node) => (bits >> node) & 1)));
      const inside = minCut({ neighbours, links, pulls: Float32Array.from(pulls) });
      expect(cost((node) => inside[node])).toBe(least);
    }),
  );
});

/** A lobed, mottled thing of `radius` pixels at `x`, `y`, on a mottled or given ground. */
function sceneWith({ width, height, x: centreX, y: centreY, radius, ground = undefined }) {
  const isThing = (x, y) =>
    Math.hypot(x - centreX, y - centreY) < radius * (0.85 + 0.15 * Math.sin(5 * Math.atan2(y - centreY, x - centreX)));
  const raster = draw(width, height, (x, y) => {
    const grain = ((x * 7919 + y * y * 31) % 23) + 12 * Math.sin(x / 9) * Math.cos(y / 13);
    return isThing(x, y) ? [190 + grain, 70 + grain, 50] : (ground ?? [70, 120 + grain, 80 + (60 * y) / height]);
  });
  const bitmap = Uint8Array.from({ length: width * height }, (_, i) => isThing(i % width, Math.floor(i / width)));
  const box = { x: centreX - 1.1 * radius, y: centreY - 1.1 * radius, width: 2.2 * radius, height: 2.2 * radius };
  const point = { x: centreX + radius / 4, y: centreY };
  return {
    picture: subjectPicture(raster),
    truth: maskOfBitmap(bitmap, wholeOf(raster)),
    unsure: EMPTY_MASK,
    box,
    point,
  };
}

const SCENES = [
  ['a large thing, to the pixel', { width: 1300, height: 1100, x: 700, y: 520, radius: 420 }, 0.995],
  ['a small thing', { width: 1300, height: 500, x: 1000, y: 120, radius: 20 }, 0.9],
  ['a thing cut by the edge', { width: 400, height: 300, x: 40, y: 250, radius: 90 }, 0.97],
  [
    'a thing on a transparent ground',
    { width: 300, height: 300, x: 150, y: 150, radius: 130, ground: [190, 70, 50, 0] },
    0.97,
  ],
];

// MODELS_HOME names a data folder in which `tabbrush engine add sam` was run.
describe.each([['graph-cut'], ...(process.env.MODELS_HOME ? [['sam', process.env.MODELS_HOME]] : [])])(
  '%s',
  (method, home) => {
    test.each(SCENES)('outlines %s, from a box and from a point', async (_name, layout, least) => {
      const scene = sceneWith(layout);
      for (const prompt of [{ box: scene.box }, { point: scene.point }]) {
        const subject = await selectSubject(scene.picture, prompt, { home: home ?? tempFolder() });
        expect(subject.method).toBe(method);
        expect(intersectionOverUnion(subject.mask, scene), Object.keys(prompt)[0]).toBeGreaterThan(least);
      }
    });
  },
);

test.each([
  [{ point: { x: 50, y: 40 } }, 'engine_failed'],
  [{ box: { x: 30, y: 20, width: 40, height: 40 } }, 'engine_failed'],
  [{ point: { x: 101, y: 40 } }, 'invalid_arguments'],
  [{ box: { x: 200, y: 20, width: 40, height: 40 } }, 'invalid_arguments'],
])('on a blank picture, %j gives %s and no made-up outline', async (prompt, code) => {
  const blank = subjectPicture(draw(100, 80, () => [240, 240, 240]));
  expect((await failureFrom(selectSubject(blank, prompt, { home: tempFolder() }))).code).toBe(code);
});

test('selecting can be cancelled', async () => {
  const { picture, box } = sceneWith(SCENES[2][1]);
  const selecting = selectSubject(picture, { box }, { home: tempFolder(), signal: AbortSignal.abort() });
  expect((await failureFrom(selecting)).code).toBe('cancelled');
});
