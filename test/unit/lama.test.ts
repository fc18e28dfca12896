// The network's place is taken by functions with its inputs and output, so these test everything around it.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { lamaPainter } from '../../src/engines/lama/painter';
import { removeWith } from '../../src/engines/lama/run';
import { runtimeFolder, weightsPath } from '../../src/engines/models/installed';
import type { Tensors } from '../../src/engines/models/run-model';
import { paste, pictureOf, type Raster } from '../../src/engines/picture';
import { planEdit } from '../../src/engines/plan';
import { wholeOf } from '../../src/protocol/geometry';
import { combineMasks, maskOfRect, maskToBitmap, type Mask } from '../../src/protocol/mask';
import { grainy, meanOver, meanStep, noiseAt, scene } from '../support/scenes';

const PLANE = 512 * 512;
const GROUND = [70, 130, 90];
const PAINT = [150, 170, 200];
const ground = (side: number) =>
  scene(
    side,
    side,
    grainy(() => GROUND, 25),
  );
const mottle = (at: number) => 10 * noiseAt((at % 512) >> 2, at >> 11);
const square = (at: number, side: number) => maskOfRect({ x: at, y: at, width: side, height: side });

/** Paints the hole with a mottled colour that the built-in fill would never choose. */
const paintMottled = async ({ image, mask }: Tensors): Promise<Tensors> => ({
  output: {
    dims: image.dims,
    data: image.data.map((value, i) =>
      mask.data[i % PLANE] ? PAINT[Math.floor(i / PLANE)] + mottle(i % PLANE) : 255 * value,
    ),
  },
});

async function removed(image: Raster, mask: Mask, network: typeof paintMottled) {
  const patches = await removeWith(lamaPainter(network), pictureOf(image), mask, { inline: true });
  const data = image.data.slice();
  paste(patches, mask, data, wholeOf(image));
  return data;
}

function expectColour(data: Uint8Array, where: Uint8Array, colour: number[]) {
  colour.forEach((value, c) => expect(Math.abs(meanOver(where, (at) => data[at + c]) - value)).toBeLessThan(20));
}

describe('remove with LaMa', () => {
  it('sends planes in 0..1 with the hole blanked, and keeps what the model paints', async () => {
    const [image, network] = [ground(400), vi.fn(paintMottled)];
    const data = await removed(image, square(150, 100), network);
    const [[{ image: planes, mask }]] = network.mock.calls;
    expect([planes.dims, mask.dims]).toEqual([
      [1, 3, 512, 512],
      [1, 1, 512, 512],
    ]);
    expect(new Set(mask.data)).toEqual(new Set([0, 1]));
    expect(planes.data.every((value, i) => (mask.data[i % PLANE] ? value === 0 : value > 0 && value < 1))).toBe(true);
    expectColour(data, maskToBitmap(square(160, 80), wholeOf(image)), PAINT);
  });

  it("gives a large area the model's colours and the picture's own texture", async () => {
    const image = ground(700);
    const data = await removed(image, square(150, 400), paintMottled);
    const middle = maskToBitmap(square(180, 340), wholeOf(image));
    expectColour(data, middle, PAINT);
    expect(meanStep(data, middle)).toBeGreaterThan(0.5 * meanStep(image.data, middle));
  });

  it('leaves wires to the built-in fill, and hides them from the model', async () => {
    const wire = { x: 0, y: 110, width: 400, height: 6 };
    const image = scene(
      400,
      400,
      grainy((_, y) => (y >= 110 && y < 116 ? [250, 0, 0] : GROUND), 25),
    );
    const network = vi.fn(paintMottled);
    const data = await removed(image, combineMasks(maskOfRect(wire), square(150, 100), 'add'), network);
    expect(network).toHaveBeenCalledOnce();
    expect(network.mock.calls[0][0].image.data.subarray(0, PLANE).every((red) => red < 0.6)).toBe(true);
    expectColour(data, maskToBitmap(maskOfRect(wire), wholeOf(image)), GROUND);
  });

  it.each([
    ['flat', [255, 255, 255, 255]],
    ['clear', [0, 0, 0, 0]],
  ])('leaves a %s background exact', async (_, colour) => {
    const image = scene(300, 300, (x, y) => (Math.hypot(x - 150, y - 150) < 40 ? [200, 0, 0] : colour));
    const data = await removed(image, square(100, 100), paintMottled);
    expect(Buffer.compare(data, scene(300, 300, () => colour).data)).toBe(0);
  });

  it('fails with the cause when the model returns no picture', async () => {
    const broken = async () => ({ output: { dims: [1, 3, 512, 512], data: new Float32Array(3 * PLANE).fill(NaN) } });
    await expect(removed(ground(300), square(100, 100), broken)).rejects.toThrow(/did not return a picture/);
  });

  it('is the default for remove only once it is installed, and for nothing else', async () => {
    const home = mkdtempSync(join(tmpdir(), 'tabbrush-lama-'));
    onTestFinished(() => rmSync(home, { recursive: true }));
    expect((await planEdit({ operation: 'remove' }, home)).engine).toBe('builtin');
    for (const folder of [runtimeFolder(home), dirname(weightsPath(home, 'lama'))])
      mkdirSync(folder, { recursive: true });
    writeFileSync(weightsPath(home, 'lama'), '');
    expect((await planEdit({ operation: 'remove' }, home)).engine).toBe('lama');
    expect((await planEdit({ operation: 'remove', engine: 'builtin' }, home)).engine).toBe('builtin');
    expect((await planEdit({ operation: 'blur' }, home)).engine).toBe('builtin');
  });
});
