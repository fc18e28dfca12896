// Finds the picture in the editor's surround. Zoom and pan never change the answer.
import { compose, mapRect, scaling, translation, wholeOf } from '../../protocol/geometry';
import type { Matrix, Point, Rect, Size } from '../../protocol/geometry';
import type { Editor } from '../editors/editor';
import { isPatch, isPhoto, sourceToScene, sourceWindow } from '../fabric/images';
import { boundsIn, boxOf, IDENTITY, isLocked, labelOf, typeOf } from '../fabric/objects';
import type { FabricCanvas, FabricImage, FabricObject } from '../fabric/types';
import { withOverrides } from '../overrides';

export interface Artboard extends Size {
  /** From Fabric's coordinates at zoom 1 to artboard pixels. It only scales and shifts. */
  fromScene: Matrix;
  /** The object that the editor draws as the page. */
  workspace?: FabricObject;
  /** The image whose own pixels are the artboard's. */
  photo?: FabricImage;
}

/** The canvas at zoom 1, and the size that its element had then. */
interface Page {
  element: Size;
  size: Size;
  density?: Point;
}

const WORKSPACE_NAME = /work.?(space|area)|art.?board|montage|sketch|^(page|paper|clip|frame|board|canvas|stage)\b/i;
/** A workspace lies at the bottom, but a backdrop or two can lie beneath it. */
const BOTTOM_LAYERS = 4;
/** An image stretched further than this is a texture, whose size says nothing of the document's. */
const MOST_STRETCH = 4;

const near = (a: number, b: number, tolerance = 1): boolean => Math.abs(a - b) <= tolerance;
const isUpright = ({ angle }: FabricObject): boolean => near(angle, Math.round(angle / 90) * 90, 0.001);
const isRect = (object: FabricObject): boolean => typeOf(object) === 'rect' && isUpright(object);
const sameSize = (a: Size, b: Size): boolean => near(a.width, b.width) && near(a.height, b.height);
const photoBounds = (photo: FabricImage): Rect => mapRect(sourceToScene(photo), sourceWindow(photo));

function holds({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;
}

export function covers(outer: Rect, inner: Rect, slack = 1): boolean {
  const [right, bottom] = [outer.x + outer.width + slack, outer.y + outer.height + slack];
  if (inner.x < outer.x - slack || inner.y < outer.y - slack) return false;
  return inner.x + inner.width <= right && inner.y + inner.height <= bottom;
}

/** Fabric shifts a shape by half of its stroke width even when it has no stroke. Editors export without that. */
function frameOf(object: FabricObject): Rect {
  return withOverrides((overrides) => {
    overrides.set(object, { strokeWidth: 0 });
    return mapRect(object.calcTransformMatrix(), boxOf(object));
  });
}

/** Source pixels for each unit of the scene, across and down. */
function densityOf(photo: FabricImage): Point {
  const [a, b, c, d] = sourceToScene(photo);
  const [along, across] = [1 / Math.hypot(a, b), 1 / Math.hypot(c, d)];
  const most = Math.max(along, across);
  if (!Number.isFinite(most) || most < 1 / MOST_STRETCH) return { x: 1, y: 1 };
  // A photograph that was stretched out of shape is exported as it looks.
  if (!near(along / across, 1, 0.02)) return { x: most, y: most };
  return Math.abs(a) >= Math.abs(b) ? { x: along, y: across } : { x: across, y: along };
}

function artboardOf(rect: Rect, density: Point = { x: 1, y: 1 }): Artboard {
  return {
    width: Math.max(1, Math.round(rect.width * density.x) || 1),
    height: Math.max(1, Math.round(rect.height * density.y) || 1),
    fromScene: compose(scaling(density.x, density.y), translation(-rect.x, -rect.y)),
  };
}

/** Remembers what it found, since an editor's undo can drop the names and locks that it went by. */
export class ArtboardFinder {
  private workspaceSize?: Size;
  private followsPhoto = false;
  private page?: Page;

  /** What held for one picture says nothing of the next. */
  forgetPicture(): void {
    this.followsPhoto = false;
    this.page = undefined;
  }

  /** `content` is the canvas's objects, bottom first, without guides. */
  find(canvas: FabricCanvas, editor: Editor, content: FabricObject[]): Artboard {
    const stated = editor.artboard?.();
    if (stated) return artboardOf(stated);
    const clip = canvas.clipPath && frameOf(canvas.clipPath);
    const workspace = this.findWorkspace(canvas, content, clip);
    if (workspace) {
      const frame = frameOf(workspace);
      this.workspaceSize = frame;
      return { ...artboardOf(frame), workspace };
    }
    const background = canvas.backgroundVpt === false ? undefined : canvas.backgroundImage;
    const photo = [background ?? content.find((object) => !isRect(object))].find(isPhoto);
    if (!clip) return this.findWithoutFrame(canvas, content, photo);
    if (!photo || !covers(photoBounds(photo), clip)) return artboardOf(clip);
    return { ...artboardOf(clip, densityOf(photo)), photo };
  }

  private findWorkspace(canvas: FabricCanvas, content: FabricObject[], clip?: Rect): FabricObject | undefined {
    if (canvas.backgroundImage && isRect(canvas.backgroundImage)) return canvas.backgroundImage;
    const bottom = canvas._objects.slice(0, BOTTOM_LAYERS).filter((object) => object.width > 0 && isUpright(object));
    const shapes = bottom.filter(
      (object) => !isPhoto(object) && !isPatch(object) && !object._objects && object.text === undefined,
    );
    if (clip) return shapes.find((shape) => covers(frameOf(shape), clip) && covers(clip, frameOf(shape)));
    const named = shapes.filter((shape) => WORKSPACE_NAME.test(labelOf(shape)));
    const marked =
      named.findLast((shape) => isRect(shape) && isLocked(shape)) ?? named.find((shape) => shape === bottom[0]);
    if (marked) return marked;
    const { workspaceSize } = this;
    const remembered = workspaceSize && shapes.find((shape) => sameSize(frameOf(shape), workspaceSize));
    if (remembered) return remembered;

    const [first] = canvas._objects;
    if (!first || !isRect(first) || canvas.backgroundImage) return undefined;
    const frame = frameOf(first);
    const others = content.filter((object) => object !== first);
    const share = others.filter((object) => holds(frame, boundsCentre(object))).length / others.length;
    if (isLocked(first)) return others.length === 0 || share > 0.5 ? first : undefined;
    // With neither name nor lock, it must look the part: all lies on it, and a photograph fills it.
    const isFilled = others.some((object) => isPhoto(object) && covers(photoBounds(object), frame, frame.width / 10));
    return share === 1 && isFilled ? first : undefined;
  }

  private findWithoutFrame(canvas: FabricCanvas, content: FabricObject[], photo?: FabricImage): Artboard {
    const page = this.findPage(canvas, content, photo);
    const whole = wholeOf(page.size);
    if (!photo) return artboardOf(whole, page.density);
    const bounds = photoBounds(photo);
    const isFixed = photo === canvas.backgroundImage || isLocked(photo);
    const spans = near(bounds.width, whole.width) || near(bounds.height, whole.height);
    if (spans && covers(bounds, whole)) {
      // It fills the page, or is cut off by it. The page stays the artboard if the user then moves the photograph.
      page.density = densityOf(photo);
      if (!this.followsPhoto) return { ...artboardOf(whole, page.density), photo: isFixed ? photo : undefined };
    }
    if (isFixed && page.density) this.followsPhoto = true;
    const isBeside = (object: FabricObject): boolean => {
      const centre = boundsCentre(object);
      return object !== photo && object.visible && !holds(bounds, centre) && holds(whole, centre) && !isPatch(object);
    };
    const isMain = this.followsPhoto || (!page.density && (isFixed || this.isFitted(canvas, bounds, whole)));
    const isLevel = isUpright(photo) || photo === canvas.backgroundImage;
    if (!isMain || !isLevel) return artboardOf(whole, page.density);
    // A caption or a second picture beside the photograph makes the page the document.
    if (covers(whole, bounds) && content.some(isBeside)) return artboardOf(whole, page.density);
    this.followsPhoto = true;
    return { ...artboardOf(bounds, densityOf(photo)), photo };
  }

  /** Whether the editor scaled or zoomed a movable photograph to show all of it. */
  private isFitted(canvas: FabricCanvas, bounds: Rect, whole: Rect): boolean {
    const fits = (inner: Rect, outer: Rect): boolean => {
      const fill = Math.max(inner.width / outer.width, inner.height / outer.height);
      const centred =
        near(2 * inner.x + inner.width, outer.width, 4) && near(2 * inner.y + inner.height, outer.height, 4);
      return covers(outer, inner) && (fill > 0.995 || (centred && fill >= 0.75));
    };
    return fits(bounds, whole) || fits(mapRect(canvas.viewportTransform, bounds), wholeOf(canvas));
  }

  /** The canvas at zoom 1. Some editors resize the element as they zoom, and others keep its size. */
  private findPage(canvas: FabricCanvas, content: FabricObject[], photo?: FabricImage): Page {
    const element = { width: canvas.width, height: canvas.height };
    const [zoom, , , , panX, panY] = canvas.viewportTransform;
    const unzoomed = { width: element.width / zoom, height: element.height / zoom };
    const { page } = this;
    if (page && (sameSize(page.element, element) || sameSize(page.size, unzoomed)))
      return Object.assign(page, { element });
    let size = element;
    if (zoom !== 1 && panX === 0 && panY === 0) {
      const all = [...content.map((object) => boundsIn(IDENTITY, object)), ...(photo ? [photoBounds(photo)] : [])];
      const spills = (over: Size): boolean => all.some((bounds) => !covers(wholeOf(over), bounds));
      if (zoom < 1 ? spills(element) : all.some((bounds) => sameSize(bounds, unzoomed))) size = unzoomed;
    }
    return (this.page = { element, size });
  }
}

function boundsCentre(object: FabricObject): Point {
  if (!object.group) return object.getCenterPoint();
  const [, , , , x, y] = object.calcTransformMatrix();
  return { x, y };
}
