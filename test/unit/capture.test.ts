import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { crop } from '../../src/engines/picture';
import { capture } from '../../src/hub/capture';
import { Frames } from '../../src/page/frames';
import { Pictures } from '../../src/projects/pictures';
import { bufferOf } from '../../src/protocol/binary';
import { readPixels } from '../support/pixels';

const folder = mkdtempSync(join(tmpdir(), 'tabbrush-capture-'));
const pictures = new Pictures(folder);
afterAll(() => rmSync(folder, { recursive: true }));

/** Sends a raster through the page's comparison and the hub's encoder. */
function store(frames, raster, base?, { onBytes, changed } = {}) {
  const getImageData = (x, y, width, height) => ({ data: crop(raster, { x, y, width, height }) });
  const read = async (args) => {
    const { strips, blob } = frames.readFrame(args);
    const bytes = new Uint8Array(await bufferOf(blob));
    onBytes?.(bytes.length);
    return { strips, blob: bytes };
  };
  return capture(frames.hold({ canvas: raster, getImageData }, changed), read, pictures, base);
}

function noise(width, height, seed) {
  return {
    width,
    height,
    data: Uint8Array.from({ length: width * height * 4 }, (_, i) => Math.imul(i + seed, 2654435761) >>> 24),
  };
}

const isOpaque = ({ data }) => data.every((value, i) => i % 4 < 3 || value === 255);

/** Unlike most PNG readers, this checks the stream's own checksum. */
function inflateData(file) {
  const parts = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    if (file.toString('latin1', at + 4, at + 8) === 'IDAT')
      parts.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  }
  return inflateSync(Buffer.concat(parts));
}

const size = fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 200 }));
const step = fc.oneof(
  { weight: 6, arbitrary: fc.record({ flips: fc.array(fc.nat(), { maxLength: 6 }), told: fc.boolean() }) },
  fc.record({ resize: size }),
  fc.constantFrom({ lost: true }, { deleted: true }, { overwritten: true }),
  { weight: 2, arbitrary: fc.constant({ flattened: true }) },
);

test('a revision built from reused strips equals a fresh one, whatever happened in between', async () => {
  await fc.assert(
    fc.asyncProperty(size, fc.nat(), fc.array(step, { maxLength: 6 }), async ([width, height], seed, steps) => {
      const frames = new Frames();
      let raster = noise(width, height, seed);
      let base = await store(frames, raster);
      for (const { flips = [], told, resize, lost, deleted, overwritten, flattened } of steps) {
        if (resize) raster = noise(...resize, seed);
        if (flattened) for (let at = 3; at < raster.data.length; at += 4) raster.data[at] = 255;
        for (const at of flips) raster.data[at % raster.data.length] ^= 1;
        // The page gave a frame that the hub never stored.
        if (lost) await store(frames, noise(raster.width, raster.height, seed + 1), base);
        const path = pictures.pathOf(base.picture.hash);
        if (deleted) rmSync(path);
        if (overwritten) {
          chmodSync(path, 0o600);
          writeFileSync(path, 'something else');
        }

        const rows = flips.map((at) => Math.floor((at % raster.data.length) / 4 / raster.width));
        const columns = flips.map((at) => Math.floor((at % raster.data.length) / 4) % raster.width);
        const changed = {
          x: Math.min(...columns),
          y: Math.min(...rows),
          width: Math.max(...columns) - Math.min(...columns) + 1,
          height: Math.max(...rows) - Math.min(...rows) + 1,
        };
        if (told) base.prepare({ x: 0, y: 0, width: 1, height: 100 });
        base = await store(frames, raster, base, { changed: told && rows.length > 0 ? changed : undefined });
        const file = readFileSync(pictures.pathOf(base.picture.hash));
        expect((await readPixels(file)).data.equals(raster.data)).toBe(true);
        expect(inflateData(file)).toHaveLength((raster.width * (isOpaque(raster) ? 3 : 4) + 1) * raster.height);
        expect(base.picture.hash).toBe((await store(new Frames(), raster)).picture.hash);
      }
    }),
    { numRuns: 100 },
  );
});

test('only the changed columns of the changed strip travel', async () => {
  const [frames, raster] = [new Frames(), noise(100, 300, 1)];
  const base = await store(frames, raster);
  raster.data[(70 * 100 + 10) * 4]++;
  raster.data[(90 * 100 + 12) * 4]++;
  let sent = 0;
  await store(frames, raster, base, { onBytes: (bytes) => (sent += bytes) });
  expect(sent).toBe(3 * 64 * 4);
});
