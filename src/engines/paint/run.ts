import { fail } from '../../protocol/errors';
import { intersect, pad, wholeOf, type Rect, type Size } from '../../protocol/geometry';
import {
  combineMasks,
  EMPTY_MASK,
  forEachRun,
  clipMask,
  growMask,
  maskBounds,
  maskToBitmap,
  type Mask,
} from '../../protocol/mask';
import { hooksForPart, type EditHooks } from '../hooks';
import { paste, trim, type Patch, type Picture, type Raster } from '../picture';
import { resize, sharpOf } from '../resize';
import { runTask } from '../run-task';
import { throwIfCancelled } from '../workers';
import { alignTo } from './align';
import { layOut, type Piece } from './layout';
import type { Painter } from './painter';

/** How much of the surroundings the colours are matched on. */
const BLEND_MARGIN = 16;

/** The step that every model and service shares: from a picture and a mask of any size to blended patches. */
export async function runPainter(painter: Painter, picture: Picture, mask: Mask, hooks: EditHooks): Promise<Patch[]> {
  const pieces = layOut(mask, picture, painter);
  // All is read first, so that the picture is one moment's, and a failed read costs no request.
  const crops: Patch[] = [];
  for (const { frame } of pieces) {
    const rect = intersect(frame, wholeOf(picture));
    crops.push({ rect, data: await picture.read(rect) });
  }
  const hidden = pieces.map(({ part }, index) => isTransparent(crops[index], part));
  if (!hidden.includes(false)) {
    throw fail('invalid_arguments', 'The selection is wholly transparent. Transparent areas are never painted on.');
  }

  const patches: Patch[] = [];
  let done = EMPTY_MASK;
  try {
    for (const [index, piece] of pieces.entries()) {
      const crop = crops[index];
      // Each piece continues what the earlier ones painted.
      paste(patches, done, crop.data, crop.rect);
      const hole = combineMasks(piece.area, done, 'subtract');
      const share = hooksForPart(hooks, index / pieces.length, 1 / pieces.length);
      const painted = hidden[index] ? crop : await paintPiece(painter, piece, crop, hole, share);
      patches.push(trim(painted, maskBounds(piece.part)));
      done = combineMasks(done, piece.part, 'add');
      share.onProgress?.(1);
    }
  } catch (error) {
    if (patches.length > 0) hooks.onUnfinished?.(patches, done);
    throw error;
  }
  return patches;
}

async function paintPiece(
  painter: Painter,
  { part, frame, size }: Piece,
  crop: Patch,
  hole: Mask,
  hooks: EditHooks,
): Promise<Patch> {
  const sent = await resize(await opaqueFrame(crop, frame), size);
  const sentHole = scaledHole(overhanging(hole, crop.rect, frame), frame, size);
  throwIfCancelled(hooks.signal);
  const result = await resize(await alignTo(sent, sentHole, await painter.paint(sent, sentHole, hooks)), frame);

  const smear = Math.ceil(4 * Math.max(1, frame.width / size.width));
  const rect = intersect(pad(maskBounds(part), smear + BLEND_MARGIN), crop.rect);
  const image = { ...rect, data: trim({ rect: frame, data: result.data }, rect).data };
  const touched = growMask(clipMask(hole, rect), smear, { width: rect.x + rect.width, height: rect.y + rect.height });
  const surroundings = { original: trim(crop, rect).data, touched: maskToBitmap(touched, rect) };
  // Not cancellable: the painting may be paid for, and blending it is quick.
  const data = await runTask('blend', image, maskToBitmap(hole, rect), surroundings, { inline: hooks.inline });
  return { rect, data };
}

function isTransparent({ rect, data }: Patch, part: Mask): boolean {
  let visible = false;
  forEachRun(part, (y, start, end) => {
    for (let x = start; x < end && !visible; x++) visible = data[((y - rect.y) * rect.width + x - rect.x) * 4 + 3] > 0;
  });
  return !visible;
}

/** Painters know no alpha. What is clear goes as white, never as the colour that it hides. */
async function opaqueFrame({ rect, data }: Patch, frame: Rect): Promise<Raster> {
  const opaque = new Uint8Array(data);
  for (let at = 0; at < opaque.length; at += 4) {
    if (opaque[at + 3] === 0) opaque.fill(255, at, at + 3);
    opaque[at + 3] = 255;
  }
  const overhang = { right: frame.width - rect.width, bottom: frame.height - rect.height };
  if (overhang.right === 0 && overhang.bottom === 0) return { ...frame, data: opaque };
  const extended = sharpOf({ ...rect, data: opaque }).extend({ ...overhang, extendWith: 'copy' });
  return { ...frame, data: await extended.raw().toBuffer() };
}

/** Where the frame overhangs the picture it repeats the last pixels, so the hole must too. */
function overhanging(hole: Mask, inner: Rect, frame: Rect): Mask {
  const { top, rows } = clipMask(hole, inner);
  const wide = rows.map((row) => (row.at(-1) === inner.x + inner.width ? row.with(-1, frame.x + frame.width) : row));
  const below = top + rows.length === inner.y + inner.height ? frame.height - inner.height : 0;
  return { top, rows: wide.concat(new Array<number[]>(below).fill(wide[wide.length - 1])) };
}

/** Every scaled pixel that the hole touches is hole, so that a thin wire does not vanish from the mask. */
function scaledHole(hole: Mask, frame: Rect, { width, height }: Size): Uint8Array {
  const bitmap = new Uint8Array(width * height);
  const scale = width / frame.width;
  // Resampling smears the hole's colours over its neighbours.
  const smear = scale === 1 ? 0 : Math.ceil(Math.max(1, scale));
  const span = (start: number, end: number, factor: number, most: number): [number, number] => [
    Math.max(0, Math.floor(start * factor) - smear),
    Math.min(most, Math.ceil(end * factor) + smear),
  ];
  forEachRun(hole, (y, start, end) => {
    const [left, right] = span(start - frame.x, end - frame.x, scale, width);
    const [top, bottom] = span(y - frame.y, y - frame.y + 1, height / frame.height, height);
    for (let row = top; row < bottom; row++) bitmap.fill(255, row * width + left, row * width + right);
  });
  return bitmap;
}
