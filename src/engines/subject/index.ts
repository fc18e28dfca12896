import { fail } from '../../protocol/errors';
import { intersect, isEmpty, pad, type Rect, type Size } from '../../protocol/geometry';
import { clipMask, EMPTY_MASK, isEmptyMask, maskOfRows, type Mask } from '../../protocol/mask';
import { isInstalled } from '../models/installed';
import type { Outline } from './refine';
import { outlineWithSam } from './sam/outline';
import { outlineBounds, runStep, viewOf, within, type SubjectPicture, type SubjectPrompt } from './view';
import { outlineAtPoint, outlineInBox } from './weight-free';

export type { SubjectPicture, SubjectPrompt };

export interface Subject {
  mask: Mask;
  method: 'sam' | 'graph-cut';
}

/** A larger subject is outlined at this many pixels, and its mask is scaled up. */
const MOST_PIXELS = 20_000_000;
/** The weight of each method's rough outline against the picture's colours, when it is refined. */
const TRUST = { sam: 12, 'graph-cut': 3 };
/** How much finer each pass is than the last. */
const ZOOM = 4;

/** The outline of the thing at a point or in a box. All is in the picture's pixels. */
export async function selectSubject(
  picture: SubjectPicture,
  prompt: SubjectPrompt,
  { home, signal }: { home: string; signal?: AbortSignal },
): Promise<Subject> {
  const asked = inPicture(prompt, picture.size);
  const method = isInstalled(home, 'sam') ? 'sam' : 'graph-cut';
  const outline = await (method === 'sam'
    ? outlineWithSam(picture, asked, home, signal)
    : 'box' in asked
      ? outlineInBox(picture, asked.box, signal)
      : outlineAtPoint(picture, asked.point, signal));
  const found = await toNativeMask(picture, outline, TRUST[method], signal);
  // The model may rightly reach a little past a box that was drawn too tight.
  const slack = 'box' in asked && method === 'sam' ? 0.1 * Math.max(asked.box.width, asked.box.height) : 0;
  const mask = 'box' in asked ? clipMask(found, within(picture.size, pad(asked.box, slack))) : found;
  if (!isEmptyMask(mask)) return { mask, method };

  const better = method === 'sam' ? '' : ' A model does better. The user can run: tabbrush engine add sam';
  throw fail('engine_failed', `No subject stands out there. Give a close box around it, or select a region.${better}`, {
    reason: 'no_subject',
  });
}

function inPicture(prompt: SubjectPrompt, size: Size): SubjectPrompt {
  if ('box' in prompt) {
    const box = within(size, prompt.box);
    if (!isEmpty(prompt.box) && box.width > 0 && box.height > 0) return { box };
  } else {
    const { x, y } = prompt.point;
    const point = { x: Math.min(x, size.width - 0.5), y: Math.min(y, size.height - 0.5) };
    if (x >= 0 && y >= 0 && x <= size.width && y <= size.height) return { point };
  }
  throw fail('invalid_arguments', "The subject's point or box must lie on the picture.");
}

async function toNativeMask(
  picture: SubjectPicture,
  rough: Outline,
  trust: number,
  signal?: AbortSignal,
): Promise<Mask> {
  const bounds = outlineBounds(rough);
  if (!bounds) return EMPTY_MASK;
  let scale = Math.min(rough.width / rough.rect.width, rough.height / rough.rect.height);
  const rect = intersect(within(picture.size, pad(bounds, 4 / scale)), rough.rect);
  const finest = Math.min(1, Math.sqrt(MOST_PIXELS / (rect.width * rect.height)));
  let outline = rough;
  while (scale * ZOOM * 1.5 < finest) {
    scale *= ZOOM;
    outline = await runStep('refineOutline', signal, await viewOf(picture, rect, scale), rect, outline, trust);
  }
  const view = await viewOf(picture, rect, finest);
  return placeMask(await runStep('refineToMask', signal, view, rect, outline, trust), view, rect);
}

/** From the pixels of a rendering of `rect` to the picture's. */
function placeMask({ top, rows }: Mask, view: Size, rect: Rect): Mask {
  const placed = Array.from({ length: rect.height }, (_, y) => {
    const row = rows[Math.floor(((y + 0.5) * view.height) / rect.height) - top] ?? [];
    return row.map((x) => rect.x + Math.round((x * rect.width) / view.width));
  });
  return maskOfRows(rect.y, placed);
}
