// Decides where an edit's pixels go: into an image's source, where they follow it, or onto a patch above a layer.
import { rejected } from '../../protocol/errors';
import { intersect, isEmpty, mapRect, wholeOf, wholePixels } from '../../protocol/geometry';
import { clipMask, combineMasks, isEmptyMask, maskArea, maskBounds, type Mask } from '../../protocol/mask';
import { rectMask } from '../../protocol/shapes';
import { covers } from '../document/artboard';
import { readScene } from '../document/draw';
import { shownObjects } from '../document/object-list';
import type { Scene } from '../document/scene';
import { activeFilters, isImage, isPatch, isPhoto, sourceWindow } from '../fabric/images';
import { boundsIn, isLocked, lineageOf, parentOf, rootOf } from '../fabric/objects';
import type { FabricImage, FabricObject } from '../fabric/types';
import { everyPixel, isOpaqueIn } from './masked';
import { takesPaint, toArtboard } from './source';

export type Plan = { above: FabricObject[] } & ({ image: FabricImage } | { upTo?: FabricObject });

/** With these filters, a source pixel shows in other places than its own. */
const SPREADING_FILTER = /blur|convolute|pixelate|resize|noise|composed/i;
/** Past this enlargement, a source's pixels are too coarse to cover the mask to its edge. */
const MOST_COVER_SCALE = 2;

/** Why new source pixels would not show exactly under the mask, if they would not. */
function sourceObstacle(image: FabricImage): string | undefined {
  const filters = activeFilters(image);
  const spreading = filters.find(({ type }) => SPREADING_FILTER.test(String(type)));
  if (spreading) return `its ${spreading.type} filter would spread the edit outside the selection`;
  if (filters.length > 0 && image.cropX === undefined) return 'this editor cannot filter it again in one step';
  if (image.alignX && image.alignX !== 'none') return 'it is fitted inside a box of another shape';
  return 'videoWidth' in image._originalElement ? 'it is a video' : undefined;
}

class Planner {
  private readonly bounds;
  /** What may show in the mask, bottom first, without groups. */
  private readonly near: FabricObject[];

  constructor(
    private readonly scene: Scene,
    private readonly mask: Mask,
  ) {
    this.bounds = maskBounds(mask);
    this.near = shownObjects(scene).filter((object) => {
      if (object._objects || object.opacity === 0) return false;
      const overlap = intersect(wholePixels(boundsIn(scene.artboard.fromScene, object)), this.bounds);
      return !isEmpty(overlap) && !isEmptyMask(clipMask(mask, overlap));
    });
  }

  /** An edit of all that shows. Where that is one plain image, it goes into the image, and so moves with it. */
  forAll(): Plan {
    const { scene, mask, bounds } = this;
    const top = this.near.at(-1);
    const isWhole = maskArea(mask) === scene.artboard.width * scene.artboard.height;
    if (isWhole || !isPhoto(top) || !this.showsPlainly(top)) return { above: [] };
    const isOpaque = this.isOpaque(top);
    const suits = isOpaque ? !this.takesPatch(top) : !isOpaqueIn(mask, bounds, readScene(scene, bounds));
    return suits ? { image: top, above: [] } : { above: [] };
  }

  forTopImage(): Plan {
    const images = this.near.filter(isImage);
    const top = images.findLast((image, index) =>
      isPatch(image) ? this.isOpaque(image) : index === 0 || this.paints(image),
    );
    return top ? this.forObject(top) : this.forAll();
  }

  forObject(target: FabricObject): Plan {
    if (!isPhoto(target)) return this.patchOver(rootOf(target));
    const obstacle = sourceObstacle(target);
    const fixed = obstacle ? this.isFixed(target) : this.takesPatch(target);
    const patch = this.patchOver(rootOf(target));
    // Beneath an earlier patch, new source pixels would not show.
    if ((fixed && this.isOpaque(target)) || (this.isFixed(target) && patch.upTo !== target)) return patch;
    if (!obstacle) return { image: target, above: this.above(target) };
    throw rejected('cannot_composite', `This image cannot take the edit: ${obstacle}. Use target "all" to cover it.`);
  }

  /** The patch goes above earlier ones, but never above a live object in the mask. */
  private patchOver(layer: FabricObject): Plan & { upTo: FabricObject } {
    const above = this.above(layer);
    let upTo = layer;
    while (above.length > 0 && isPatch(above[0]) && !parentOf(above[0])) upTo = above.shift() ?? upTo;
    return { upTo, above };
  }

  private above(target: FabricObject): FabricObject[] {
    const order = shownObjects(this.scene);
    const higher = new Set(order.slice(order.indexOf(target) + 1));
    return this.near.filter((object) => higher.has(object) && !lineageOf(object).includes(target));
  }

  private isFixed(image: FabricImage): boolean {
    const { canvas, artboard } = this.scene;
    if (image === canvas.backgroundImage) return true;
    return isLocked(image) && !parentOf(image) && covers(boundsIn(artboard.fromScene, image), wholeOf(artboard));
  }

  /** A patch is far smaller to save than a new source, which matters only in an editor that saves. */
  private takesPatch(image: FabricImage): boolean {
    return this.isFixed(image) && !(this.scene.editor.neverSerializes && takesPaint(this.scene, image));
  }

  /** Whether the mask lies within the image, and shows its source pixels as they are. */
  private showsPlainly(image: FabricImage): boolean {
    const { artboard, canvas } = this.scene;
    const matrix = toArtboard(this.scene, image);
    const pixel = mapRect(matrix, { x: 0, y: 0, width: 1, height: 1 });
    const isAltered = (each: FabricObject): boolean =>
      each.opacity < 1 || !!each.clipPath || (each.globalCompositeOperation ?? 'source-over') !== 'source-over';
    if (activeFilters(image).length > 0 || sourceObstacle(image) || lineageOf(image).some(isAltered)) return false;
    if (canvas.overlayImage || Math.max(pixel.width, pixel.height) > MOST_COVER_SCALE) return false;
    return isEmptyMask(combineMasks(this.mask, rectMask(sourceWindow(image), matrix, artboard), 'subtract'));
  }

  private isOpaque(image: FabricImage): boolean {
    return isOpaqueIn(this.mask, this.bounds, readScene(this.scene, this.bounds, { only: image }));
  }

  private paints(image: FabricImage): boolean {
    const pixels = readScene(this.scene, this.bounds, { only: image });
    return !everyPixel(this.mask, this.bounds, (index) => pixels[4 * index + 3] === 0);
  }
}

export function planEdit(scene: Scene, mask: Mask, target: FabricObject | 'all' | 'image'): Plan {
  const planner = new Planner(scene, mask);
  if (target === 'all') return planner.forAll();
  return target === 'image' ? planner.forTopImage() : planner.forObject(target);
}
