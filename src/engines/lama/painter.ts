import { fail } from '../../protocol/errors';
import type { Tensors } from '../models/run-model';
import type { Painter } from '../paint/painter';
import type { Raster } from '../picture';

/** The exported graph takes no other size. */
const SIDE = 512;
const PLANE = SIDE * SIDE;

export function lamaPainter(run: (inputs: Tensors, signal?: AbortSignal) => Promise<Tensors>): Painter {
  return {
    nativeSide: SIDE,
    fit: () => ({ width: SIDE, height: SIDE }),
    paint: async (image, hole, { signal }) => rasterOf(await run(inputsOf(image, hole), signal)),
  };
}

/** Planes of red, green and blue in 0..1, and a plane that is 1 in the hole. */
function inputsOf({ data }: Raster, hole: Uint8Array): Tensors {
  const planes = new Float32Array(3 * PLANE);
  for (let at = 0; at < PLANE; at++) {
    if (hole[at]) continue;
    for (let c = 0; c < 3; c++) planes[c * PLANE + at] = data[4 * at + c] / 255;
  }
  return {
    image: { dims: [1, 3, SIDE, SIDE], data: planes },
    mask: { dims: [1, 1, SIDE, SIDE], data: new Float32Array(hole).map(Math.sign) },
  };
}

/** The one output has the same planes, in 0..255. */
function rasterOf(outputs: Tensors): Raster {
  const planes = Object.values(outputs).at(0)?.data;
  if (planes?.length !== 3 * PLANE || !planes.every(Number.isFinite)) {
    throw fail('engine_failed', 'LaMa did not return a picture. The engine "builtin" removes without it.');
  }
  const rgba = new Uint8ClampedArray(4 * PLANE).fill(255);
  for (let at = 0; at < PLANE; at++) for (let c = 0; c < 3; c++) rgba[4 * at + c] = planes[c * PLANE + at];
  return { width: SIDE, height: SIDE, data: new Uint8Array(rgba.buffer) };
}
