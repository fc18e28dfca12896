// An edit as a layer of its own: an image on whole artboard pixels, transparent outside the mask.
import { rejected } from '../../protocol/errors';
import { mapPoint, mapRect, type Rect } from '../../protocol/geometry';
import { maskArea, maskBounds, type Mask } from '../../protocol/mask';
import { readScene } from '../document/draw';
import type { Scene } from '../document/scene';
import { createContext } from '../document/surface';
import type { Step } from '../editors/editor';
import { createImage, markAsPatch } from '../fabric/images';
import { insertObject } from '../fabric/objects';
import type { FabricImage } from '../fabric/types';
import { areEqualIn, everyPixel, isOpaqueIn } from './masked';
import { canvasChanged, type Locate, type Placement } from './placement';

/**
 * Saving rounds a scale to two decimals, which moves a large photograph's far side by many pixels. A patch that has the
 * photograph's own position as its origin is moved in just the same way.
 */
function position(patch: FabricImage, { artboard, toScene }: Scene, rect: Rect): void {
  const [scaleX, , , scaleY] = toScene;
  const box = mapRect(toScene, rect);
  const pivot = scaleX !== 1 && !artboard.photo?.group ? artboard.photo : undefined;
  const centre = mapPoint(toScene, { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 });
  patch.set({
    scaleX,
    scaleY,
    left: pivot?.left ?? centre.x,
    top: pivot?.top ?? centre.y,
    originX: pivot ? (pivot.left - box.x) / box.width : 'center',
    originY: pivot ? (pivot.top - box.y) / box.height : 'center',
  });
  patch.setCoords();
}

/** Whether nothing of what lies beneath would show through the patch. */
function hides(patch: FabricImage, mask: Mask, rect: Rect, under: Uint8ClampedArray): boolean {
  const context = createContext(rect);
  context.drawImage(patch._originalElement, 0, 0);
  const { data } = context.getImageData(0, 0, rect.width, rect.height);
  return everyPixel(mask, rect, (index) => under[4 * index + 3] * (255 - data[4 * index + 3]) <= 2 * 255);
}

/** `locate` finds the layer that the patch goes on. Without it, the patch goes on top of all. */
export function patchPlacement(start: Scene, mask: Mask, locate?: Locate): Placement {
  const { width, height } = start.artboard;
  const bounds = maskBounds(mask);
  const isWhole = !locate && maskArea(mask) === width * height;
  const read = (scene: Scene, rect: Rect): Uint8ClampedArray<ArrayBuffer> => {
    const upTo = locate ? locate() : scene.layers.at(-1);
    if (locate && !(upTo && scene.layers.includes(upTo))) throw canvasChanged();
    return readScene(scene, rect, { upTo });
  };
  const under = read(start, bounds);

  return {
    workSpace: { width, height, mask, output: 'patch' },
    read,
    async stage({ canvas }, rect, png) {
      const patch = await createImage(canvas, markAsPatch(png), rect);
      patch.set({
        id: `tabbrush-${Math.random().toString(36).slice(2)}`,
        name: 'TabBrush edit',
        selectable: false,
        evented: false,
        objectCaching: false,
        strokeWidth: 0,
      });
      if ((isWhole || !isOpaqueIn(mask, bounds, under)) && !hides(patch, mask, bounds, under)) {
        if (!isWhole) {
          throw rejected(
            'cannot_composite',
            'The selection is partly transparent, and a layer on top cannot hide what lies there. ' +
              'Name an image as target, or use fill.',
          );
        }
        patch.set({ globalCompositeOperation: 'copy' });
      }
      const stepFor = (scene: Scene): Step => {
        if (!areEqualIn(mask, bounds, under, read(scene, bounds))) throw canvasChanged();
        position(patch, scene, rect);
        const layer = locate ? locate() : scene.layers.at(-1);
        const index = layer ? scene.canvas._objects.indexOf(layer) + 1 : scene.canvas._objects.length;
        return {
          kind: 'add',
          target: patch,
          apply: () => insertObject(scene.canvas, patch, index),
          revert: () => scene.canvas.remove(patch),
        };
      };
      return { stepFor };
    },
  };
}
