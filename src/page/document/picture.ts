// Tells when the user has loaded another picture, and when the same one has been cropped, turned or resized.
import {
  compose,
  intersect,
  mapRect,
  scaling,
  translation,
  wholeOf,
  type Matrix,
  type Size,
} from '../../protocol/geometry';
import { isPhoto, sizeOf, sourceKey, sourceToScene, sourceWindow } from '../fabric/images';
import { boundsIn, rootOf, withChildren } from '../fabric/objects';
import type { Context, FabricCanvas, FabricImage, FabricObject, Source } from '../fabric/types';
import { drawObjects } from './draw';
import { showsIn, type Thumbnail } from './likeness';
import type { Scene } from './scene';
import { createContext } from './surface';

/** How a photograph last looked. Editors empty an image object when they drop it, so its source is kept apart. */
interface Look {
  key: string;
  source: Source;
  original: Size;
  toScene: Matrix;
  above: FabricObject[];
}

const THUMBNAIL_SIDE = 128;
/** An image that covers less of the artboard is a logo or a sticker, unless it is alone. */
const LEAST_MAIN_SHARE = 0.25;

const newId = (): string => Math.random().toString(36).slice(2);
const keyOf = (photo: FabricImage): string => sourceKey(photo._originalElement);

function lookOf(photo: FabricImage, above: FabricObject[] = []): Look {
  const original = sizeOf(photo._originalElement);
  return { key: keyOf(photo), source: photo._element, original, toScene: sourceToScene(photo), above };
}

function thumbnail({ width, height }: Size, draw: (context: Context) => void): Thumbnail {
  const context = createContext({ width: Math.max(1, Math.floor(width)), height: Math.max(1, Math.floor(height)) });
  context.imageSmoothingQuality = 'medium';
  draw(context);
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
}

/** Whether `next` was cut from `look` as it showed, at the source's own scale or the editor's, or is all of it. */
function isCutFrom(canvas: FabricCanvas, look: Look, next: Look): boolean {
  const bounds = mapRect(look.toScene, wholeOf(look.original));
  const shrink = THUMBNAIL_SIDE / Math.max(bounds.width, bounds.height);
  const toThumbnail = compose(scaling(shrink), translation(-bounds.x, -bounds.y));
  const wholes = [[], look.above].map((above) =>
    thumbnail({ width: bounds.width * shrink + 1, height: bounds.height * shrink + 1 }, (context) => {
      context.setTransform(...compose(toThumbnail, look.toScene));
      context.drawImage(look.source, 0, 0, look.original.width, look.original.height);
      drawObjects(context, canvas, above, toThumbnail);
    }),
  );
  const { width, height } = next.original;
  const own = shrink * Math.hypot(look.toScene[0], look.toScene[1]);
  return [own, shrink, THUMBNAIL_SIDE / Math.max(width, height)].some((scale) => {
    if (Math.max(width, height) * scale > THUMBNAIL_SIDE + 1) return false;
    const part = thumbnail({ width: width * scale, height: height * scale }, (context) =>
      context.drawImage(next.source, 0, 0, width * scale, height * scale),
    );
    return wholes.some((whole) => showsIn(whole, part));
  });
}

/** Shrinks the source once, as each of several thumbnails would otherwise go through all its pixels. */
function shrunk(look: Look): Look {
  const scale = Math.min(1, (4 * THUMBNAIL_SIDE) / Math.max(look.original.width, look.original.height));
  const [width, height] = [Math.ceil(look.original.width * scale), Math.ceil(look.original.height * scale)];
  const context = createContext({ width, height });
  context.imageSmoothingQuality = 'medium';
  context.drawImage(look.source, 0, 0, width, height);
  return { ...look, source: context.canvas };
}

function areAlike(canvas: FabricCanvas, ...looks: [Look, Look]): boolean {
  try {
    const [a, b] = looks.map(shrunk);
    return isCutFrom(canvas, a, b) || isCutFrom(canvas, b, a);
  } catch {
    // A source that cannot be read cannot be shown to be the same picture.
    return false;
  }
}

function mainPhoto({ artboard, layers }: Scene, photos: FabricImage[]): FabricImage | undefined {
  if (artboard.photo) return artboard.photo;
  const alone = layers.length === (artboard.workspace && layers.includes(artboard.workspace) ? 2 : 1);
  return photos.find((photo) => {
    const { width, height } = intersect(boundsIn(artboard.fromScene, photo), wholeOf(artboard));
    return alone || width * height >= LEAST_MAIN_SHARE * artboard.width * artboard.height;
  });
}

export class Picture {
  pictureId = newId();
  geometryId = newId();
  /** The picture that each source seen so far belongs to. */
  private readonly owners = new Map<string, string>();
  private main?: Look;
  /** Whether the main photograph is what this picture began with, and not something put on a design later. */
  private isFounding = false;
  private wasBlank?: boolean;
  private geometry: number[] = [];

  /** Says that a source is a new version of an image of this picture. */
  adopt(source: Source): void {
    this.owners.set(sourceKey(source), this.pictureId);
  }

  includes(canvas: FabricCanvas, photo: FabricImage): boolean {
    const owner = this.owners.get(keyOf(photo));
    return owner ? owner === this.pictureId : !!this.main && areAlike(canvas, this.main, lookOf(photo));
  }

  /** Whether the photograph that the user opened is no longer in the document. */
  isUnloaded({ canvas, layers }: Scene): boolean {
    return this.isFounding && !withChildren(layers).some((each) => isPhoto(each) && this.includes(canvas, each));
  }

  /** Returns whether this is another picture than the last time. */
  update(scene: Scene): boolean {
    const { canvas, layers, artboard } = scene;
    const photos = withChildren(layers).filter(isPhoto);
    const kept = photos.find((photo) => keyOf(photo) === this.main?.key);
    const main = kept ?? mainPhoto(scene, photos);
    const before = this.pictureId;
    if (main && !kept) {
      const isAnother = this.main ? !this.includes(canvas, main) : this.wasBlank;
      if (isAnother) this.pictureId = this.owners.get(keyOf(main)) ?? newId();
      if (isAnother || this.wasBlank === undefined) this.isFounding = true;
    }
    if (main) this.main = lookOf(main, layers.slice(layers.indexOf(rootOf(main)) + 1));
    // A photograph that is not the main one yet may be on its way to replace it.
    for (const photo of photos)
      if (photo === main || !this.main || this.wasBlank === undefined) this.adopt(photo._originalElement);
    this.wasBlank = layers.every((layer) => layer === artboard.workspace);
    if (this.pictureId !== before) this.geometry = [];
    return this.pictureId !== before;
  }

  /** The artboard's size, and where the photograph that it is made of lies on it. */
  updateGeometry({ canvas, artboard }: Scene): void {
    const geometry = [artboard.width, artboard.height];
    const photo = [artboard.photo ?? canvas.backgroundImage].find(isPhoto);
    if (photo) {
      const { width, height } = sourceWindow(photo);
      const [a, b, c, d, e, f] = compose(artboard.fromScene, sourceToScene(photo));
      geometry.push(a * width, b * width, c * height, d * height, e, f);
    }
    const isSame = geometry.every((value, index) => Math.abs(value - (this.geometry[index] ?? value)) < 0.5);
    if (!isSame || this.geometry.length === 0) this.geometryId = newId();
    this.geometry = geometry;
  }
}
