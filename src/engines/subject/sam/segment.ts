// Runs in the model's own process, where the embeddings stay.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import QuickLRU from 'quick-lru';
import type { ModelFiles, Tensors } from '../../models/run-model';
import { runSession } from '../../models/session';
import type { Raster } from '../../picture';
import { resize } from '../../resize';
import type { SubjectPrompt } from '../view';
import { buildDecoder, MASK_SIDE, MASKS } from './decoder';
import { buildEncoder, INPUT_SIDE } from './encoder';

export interface SegmentRequest {
  image: Raster;
  /** In 0..1 of the image. */
  prompt: SubjectPrompt;
}

/** By the hash of the pixels, so an edited picture never meets a stale one. Each is 16 MB. */
const embeddings = new QuickLRU<string, Tensors>({ maxSize: 2 });

/** The logits of the subject's mask. */
export async function segment(files: ModelFiles, { image, prompt }: SegmentRequest): Promise<Float32Array> {
  const run = (build: typeof buildEncoder, name: string, inputs: Tensors): Promise<Tensors> =>
    runSession(files, inputs, { name, build: () => build(readFileSync(files.weights)) });
  const key = createHash('sha256').update(`${image.width}`).update(image.data).digest('hex');
  const embedding = embeddings.get(key) ?? (await run(buildEncoder, 'encoder', await pixelInput(image)));
  embeddings.set(key, embedding);

  const { masks, qualities } = await run(buildDecoder, 'decoder', { ...embedding, ...promptInput(prompt) });
  const readings = Array.from({ length: MASKS }, (_, i) =>
    masks.data.slice(i * MASK_SIDE ** 2, (i + 1) * MASK_SIDE ** 2),
  );
  const merits = readings.map((logits, i) => {
    const area = logits.reduce((count, logit) => count + Number(logit > 0), 1);
    // A click on a shirt usually means the person, so a larger reading wins unless the model doubts it.
    return qualities.data[i] + ('point' in prompt ? 0.1 * Math.log(area) : 0);
  });
  const best = readings[merits.indexOf(Math.max(...merits))];
  // Given a box that nearly fills the view, the model often outlines the ground and leaves the subject as its hole.
  return 'box' in prompt && isGround(best) ? best.map((logit) => -logit) : best;
}

function isGround(logits: Float32Array): boolean {
  const ends = [2, MASK_SIDE - 3];
  return ends.flatMap((y) => ends.filter((x) => logits[y * MASK_SIDE + x] > 0)).length >= 3;
}

async function pixelInput(image: Raster): Promise<Tensors> {
  const { data } = await resize(image, { width: INPUT_SIDE, height: INPUT_SIDE });
  const ground = contrastingGround(data);
  const pixels = new Float32Array(INPUT_SIDE ** 2 * 3);
  for (let from = 0, to = 0; from < data.length; from += 4) {
    for (let c = 0; c < 3; c++) pixels[to++] = ground + ((data[from + c] - ground) * data[from + 3]) / 255;
  }
  return { pixels: { dims: [1, INPUT_SIDE, INPUT_SIDE, 3], data: pixels } };
}

/** What transparency is shown as: black behind a light picture, and white behind a dark one. */
function contrastingGround(data: Uint8Array): number {
  let lightness = 0;
  for (let at = 0; at < data.length; at += 4) lightness += (data[at + 1] - 160) * data[at + 3];
  return lightness > 0 ? 0 : 255;
}

function promptInput(prompt: SubjectPrompt): Tensors {
  const [places, kinds] =
    'point' in prompt
      ? [
          [prompt.point.x, prompt.point.y],
          [0, 1, 0, 0],
        ]
      : [
          [prompt.box.x, prompt.box.y, prompt.box.x + prompt.box.width, prompt.box.y + prompt.box.height],
          [0, 0, 1, 0, 0, 0, 0, 1],
        ];
  return {
    places: { dims: [places.length / 2, 2], data: Float32Array.from(places) },
    kinds: { dims: [kinds.length / 4, 4], data: Float32Array.from(kinds) },
  };
}
