import { intersect, pad, wholeOf } from '../../protocol/geometry';
import { maskBounds, maskToBitmap, type Mask } from '../../protocol/mask';
import type { EditHooks } from '../hooks';
import { trim, type Patch, type Picture } from '../picture';
import { removeContext } from '../remove/index';
import { resize } from '../resize';
import { runTask } from '../run-task';

/**
 * `area` of the picture was painted `scale` times too small. This rebuilds it from full-size patches, and adds to
 * the painting only their detail that is finer than it could show.
 */
export async function sharpen(picture: Picture, area: Mask, scale: number, hooks: EditHooks): Promise<Patch> {
  const bounds = maskBounds(area);
  const rect = intersect(pad(bounds, removeContext(area)), wholeOf(picture));
  const image = { ...rect, data: await picture.read(rect) };
  const painting = new Uint8ClampedArray(trim({ rect, data: image.data }, bounds).data);
  const data = await runTask('retexture', image, maskToBitmap(area, rect), scale, hooks);

  const rebuilt = { ...bounds, data: trim({ rect, data }, bounds).data };
  const small = await resize(rebuilt, {
    width: Math.ceil(bounds.width / scale),
    height: Math.ceil(bounds.height / scale),
  });
  const soft = await resize(small, bounds);
  for (let at = 0; at < painting.length; at += 4) {
    for (let i = at; i < at + 3; i++) painting[i] += rebuilt.data[i] - soft.data[i];
  }
  return { rect: bounds, data: new Uint8Array(painting.buffer) };
}
