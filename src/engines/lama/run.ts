import { maskArea, maskBounds, maskToBitmap, type Mask } from '../../protocol/mask';
import { separateAreas } from '../areas';
import { hooksForPart, type EditHooks } from '../hooks';
import { runLocal } from '../local/run';
import { layOut, MOST_PIECES } from '../paint/layout';
import type { Painter } from '../paint/painter';
import { runPainter } from '../paint/run';
import { paste, type Patch, type Picture } from '../picture';
import { thicknessOf } from '../remove/hole-shape';
import { sharpen } from './sharpen';

/** A thinner hole has no room for shapes that its edges do not already show. */
const THINNEST = 20;
/** A painting that is enlarged more than this looks soft. */
const SHARP_SCALE = 1.25;
/** The built-in fill's part of the progress. */
const FIRST_SHARE = 0.2;

/**
 * The built-in fill goes first: it settles transparency, wires and flat graphics, and hides from the model everything
 * else that is to go. The model then repaints each area that needs shapes invented.
 */
export async function removeWith(painter: Painter, picture: Picture, mask: Mask, hooks: EditHooks): Promise<Patch[]> {
  const patches = await runLocal({ operation: 'remove' }, picture, mask, hooksForPart(hooks, 0, FIRST_SHARE));
  const areas = separateAreas(mask, () => THINNEST, MOST_PIECES).filter((area) => thicknessOf(area) >= THINNEST);
  for (const [index, area] of areas.entries()) {
    const filled = patched(picture, patches, mask);
    if (await isFlat(filled, area)) continue;
    const share = (1 - FIRST_SHARE) / areas.length;
    patches.push(...(await repaint(painter, filled, area, hooksForPart(hooks, FIRST_SHARE + index * share, share))));
  }
  return patches;
}

async function repaint(painter: Painter, picture: Picture, area: Mask, hooks: EditHooks): Promise<Patch[]> {
  // Nothing is paid for, so an unfinished painting is not worth keeping.
  const painting = await runPainter(painter, picture, area, {
    ...hooksForPart(hooks, 0, 0.7),
    onUnfinished: undefined,
  });
  const scale = Math.max(...layOut(area, picture, painter).map(({ frame, size }) => frame.width / size.width));
  const painted = patched(picture, painting, area);
  const bounds = maskBounds(area);
  if (scale <= SHARP_SCALE) return [{ rect: bounds, data: await painted.read(bounds) }];
  return [await sharpen(painted, area, scale, hooksForPart(hooks, 0.7, 0.3))];
}

function patched(picture: Picture, patches: Patch[], mask: Mask): Picture {
  return {
    width: picture.width,
    height: picture.height,
    async read(rect) {
      const data = await picture.read(rect);
      paste(patches, mask, data, rect);
      return data;
    },
  };
}

/** Whether most of the area is runs of one exact colour, or clear. A model would only smudge that. */
async function isFlat(picture: Picture, area: Mask): Promise<boolean> {
  const rect = maskBounds(area);
  const [data, inside] = [await picture.read(rect), maskToBitmap(area, rect)];
  const pixels = new Uint32Array(new Uint8Array(data).buffer);
  let repeats = 0;
  for (let at = 1; at < pixels.length; at++) if (inside[at] && pixels[at] === pixels[at - 1]) repeats++;
  return repeats > 0.7 * maskArea(area);
}
