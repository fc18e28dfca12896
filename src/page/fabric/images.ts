import type { Binary } from '../../protocol/binary';
import { rejected } from '../../protocol/errors';
import { compose, intersect, scaling, translation, wholeOf } from '../../protocol/geometry';
import type { Matrix, Rect, Size } from '../../protocol/geometry';
import { markChanged } from './objects';
import type { FabricCanvas, FabricImage, FabricObject, Filter, Source } from './types';

/** An empty private PNG chunk. It marks a patch by its `src`, the one property that every saved document keeps. */
const PATCH_CHUNK = new Uint8Array([0, 0, 0, 0, 0x74, 0x62, 0x50, 0x74, 0x63, 0x99, 0x1f, 0xe8]);
const PNG_HEADER_BYTES = 33;
const PATCH_MARK = btoa(String.fromCharCode(...PATCH_CHUNK));
const PATCH_MARK_AT = 'data:image/png;base64,'.length + (PNG_HEADER_BYTES / 3) * 4;
/** Reading a longer `src` copies megabytes, so it is read once. */
const SHORT_URL = 2048;

const keys = new WeakMap<Source, string>();

export function isImage(object: FabricObject | null | undefined): object is FabricImage {
  return !!(object as FabricImage | null | undefined)?._originalElement;
}

export function sizeOf(source: Source): Size {
  if ('naturalWidth' in source) return { width: source.naturalWidth, height: source.naturalHeight };
  if ('videoWidth' in source) return { width: source.videoWidth, height: source.videoHeight };
  return { width: source.width, height: source.height };
}

/** Gives a canvas that was painted on a new key, or an earlier one back. */
export function setSourceKey(source: Source, key = Math.random().toString(36)): string {
  keys.set(source, key);
  return key;
}

/** A short name for a source's pixels, the same for every element loaded from the same URL. */
export function sourceKey(source: Source): string {
  const known = keys.get(source);
  if (known) return known;
  if (!('src' in source)) return setSourceKey(source);
  const { src } = source;
  if (!src.startsWith('data:') && src.length <= SHORT_URL) return src;
  return setSourceKey(source, digestOf(src));
}

/** Samples of a long URL. Its end is whole, and a PNG has the checksum of its pixels there. */
function digestOf(src: string): string {
  let hash = 0;
  for (let at = 0, step = Math.ceil(src.length / 2 ** 16); at < src.length; at += step) {
    hash = (Math.imul(hash, 31) + src.charCodeAt(at)) | 0;
  }
  const kind = src.startsWith(PATCH_MARK, PATCH_MARK_AT) ? 'patch' : 'data';
  return `${kind} ${src.length} ${hash} ${src.slice(-48)}`;
}

/** Read afresh, unlike its key, since an element can be given another `src`. */
export function sourceNameOf(source: Source): string | undefined {
  const src = source instanceof HTMLImageElement && source.complete ? source.currentSrc : '';
  return src.startsWith('data:image/png;') ? digestOf(src) : undefined;
}

export function markAsPatch(png: Binary): Blob {
  return new Blob([png.slice(0, PNG_HEADER_BYTES), PATCH_CHUNK, png.slice(PNG_HEADER_BYTES)]);
}

/** Whether it is a layer that TabBrush added, now or before the document was saved. */
export function isPatch(object: FabricObject): boolean {
  return isImage(object) && sourceKey(object._originalElement).startsWith('patch ');
}

export function isPhoto(object: FabricObject | null | undefined): object is FabricImage {
  return isImage(object) && sizeOf(object._originalElement).width > 0 && !isPatch(object);
}

/** Fabric 1 stretches the source over the image's box. Later versions crop it. */
const stretches = (image: FabricImage): boolean => image.cropX === undefined;

/** The part of the source that shows. */
export function sourceWindow(image: FabricImage): Rect {
  const whole = wholeOf(sizeOf(image._originalElement));
  if (stretches(image)) return whole;
  return intersect(whole, { x: image.cropX ?? 0, y: image.cropY ?? 0, width: image.width, height: image.height });
}

export function sourceToScene(image: FabricImage): Matrix {
  const { x, y, width, height } = sourceWindow(image);
  const toBox = stretches(image) ? scaling(image.width / width, image.height / height) : translation(-x, -y);
  return compose(image.calcTransformMatrix(), translation(-image.width / 2, -image.height / 2), toBox);
}

export function activeFilters(image: FabricImage): Filter[] {
  return (image.filters ?? []).filter((filter): filter is Filter => !!filter && !filter.isNeutralState?.());
}

/** Fabric's `setElement` also resets the size and the crop, differently in each version. */
export function setSource(image: FabricImage, source: Source): void {
  image.removeTexture?.(`${image.cacheKey}`);
  image.removeTexture?.(`${image.cacheKey}_filtered`);
  Object.assign(image, { _element: source, _originalElement: source, _filteredEl: undefined });
  // A scale that it never had makes the next render run the resize filter again.
  if (image.resizeFilter) Object.assign(image, { _lastScaleX: 0 });
  if (activeFilters(image).length > 0) image.applyFilters();
  markChanged(image);
}

function dataUrlOf(png: Binary): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([png], { type: 'image/png' }));
  });
}

/** Fabric's own method, beneath any subclass of the app's. */
function baseLoader(canvas: FabricCanvas): FabricCanvas['loadFromJSON'] {
  let loader = canvas.loadFromJSON;
  for (let at: Partial<FabricCanvas> | null = canvas; at?.loadFromJSON; at = Object.getPrototypeOf(at)) {
    loader = at.loadFromJSON;
  }
  return loader;
}

/** Builds objects as opening a saved document would, which is the one way to the page's classes. */
function enliven(canvas: FabricCanvas, objects: object[]): Promise<FabricObject[]> {
  return new Promise((resolve, reject) => {
    // Early releases of Fabric 1.7 insert what they build, and later ones hand it to the callback.
    const catcher = { insertAt: (made: FabricObject) => resolve([made]) };
    if (canvas._enlivenObjects) return canvas._enlivenObjects.call(catcher, objects, (made = []) => resolve(made));
    const standIn = { clear: () => {}, set: () => {}, add: (...made: FabricObject[]) => resolve(made) };
    (baseLoader(canvas).call(standIn, { objects }) as Promise<unknown>).catch(reject);
  });
}

/** An image of the page's own class, not yet on the canvas. Its `src` is a `data:` URL, so that it can be saved. */
export async function createImage(canvas: FabricCanvas, png: Binary, { width, height }: Size): Promise<FabricImage> {
  const saved = { type: 'image', src: await dataUrlOf(png), width, height, filters: [] };
  const [image] = await enliven(canvas, [saved]).catch(() => []);
  if (isImage(image) && sizeOf(image._originalElement).width === width) return image;
  throw rejected('cannot_composite', 'This page does not let its editor load an image from a data: URL.');
}
