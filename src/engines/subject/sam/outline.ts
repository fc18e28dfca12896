import { invert, mapPoint, mapRect, pad, unitTo, wholeOf, type Rect, type Size } from '../../../protocol/geometry';
import { callModel } from '../../models/run-model';
import { tidy } from '../parts';
import type { Outline } from '../refine';
import { outlineBounds, viewOf, within, type SubjectPicture, type SubjectPrompt } from '../view';
import type { SegmentRequest } from './segment';

/** The model sees no more detail than this. */
const VIEW_SIDE = 1024;
/** A thing under this share of the picture's side spans too few of the model's cells, and gets a closer look. */
const TINY = 1 / 24;

const SURE_LOGIT = 4;

/** One view of the whole picture serves every prompt, so that only the first waits for the encoder. */
export async function outlineWithSam(
  picture: SubjectPicture,
  prompt: SubjectPrompt,
  home: string,
  signal?: AbortSignal,
): Promise<Outline> {
  const look = async (rect: Rect): Promise<Outline> => {
    const toUnit = invert(unitTo(rect));
    const request: SegmentRequest = {
      image: await viewOf(picture, rect, VIEW_SIDE / longer(rect)),
      prompt: 'box' in prompt ? { box: mapRect(toUnit, prompt.box) } : { point: mapPoint(toUnit, prompt.point) },
    };
    return outlineOfLogits(await callModel(home, 'sam', 'segment', request, signal), rect);
  };
  const isTiny = (bounds: Rect): boolean => longer(bounds) < TINY * longer(picture.size);
  const around = (bounds: Rect): Rect => within(picture.size, pad(bounds, Math.max(32, 2 * longer(bounds))));

  if ('box' in prompt) return look(isTiny(prompt.box) ? around(prompt.box) : wholeOf(picture.size));
  const outline = await look(wholeOf(picture.size));
  const bounds = outlineBounds(outline);
  return bounds && isTiny(bounds) && longer(picture.size) > VIEW_SIDE ? look(around(bounds)) : outline;
}

function longer({ width, height }: Size): number {
  return Math.max(width, height);
}

/** Only the edge is left in doubt, so that refining can neither open holes nor add specks. */
function outlineOfLogits(logits: Float32Array, rect: Rect): Outline {
  const size = { width: Math.sqrt(logits.length), height: Math.sqrt(logits.length) };
  const labels = Uint8Array.from(logits, (logit) => Number(logit > 0));
  tidy(labels, size, 0.004);
  const steps = [-1, 1, -size.width, size.width];
  const values = logits.map((logit, at) => {
    const nearEdge = steps.some((step) => labels[at + step] === 1 - labels[at]);
    return nearEdge && logit > 0 === (labels[at] === 1) ? logit / SURE_LOGIT : 2 * labels[at] - 1;
  });
  return { ...size, rect, values };
}
