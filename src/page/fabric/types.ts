// The parts of Fabric that TabBrush touches, as versions 1.7 to 7 have them. What only some versions have is optional.
import type { Matrix, Point } from '../../protocol/geometry';

export type Context = CanvasRenderingContext2D;
export type Source = HTMLImageElement | HTMLCanvasElement | HTMLVideoElement;
export type Listener = (event?: object) => void;
type Origin = string | number;

export interface Filter {
  type?: string;
  isNeutralState?(): boolean;
}

export interface FabricObject {
  type: string;
  /** Fabric has no `id` or `name`, but most editors add one. */
  id?: unknown;
  name?: unknown;
  left: number;
  top: number;
  width: number;
  height: number;
  scaleX: number;
  scaleY: number;
  angle: number;
  originX: Origin;
  originY: Origin;
  opacity: number;
  visible: boolean;
  fill?: unknown;
  stroke?: unknown;
  strokeWidth: number;
  objectCaching?: boolean;
  shadow?: unknown;
  globalCompositeOperation?: string;
  clipPath?: FabricObject;
  selectable: boolean;
  evented: boolean;
  lockMovementX?: boolean;
  lockMovementY?: boolean;
  excludeFromExport?: boolean;
  dirty?: boolean;
  canvas?: FabricCanvas;
  /** Its group, or the selection that holds it for the moment. */
  group?: FabricObject;
  _objects?: FabricObject[];
  text?: string;
  isEditing?: boolean;
  set(values: object): unknown;
  setCoords(): unknown;
  /** In its group's coordinates before Fabric 6, and in the scene's since. */
  getCenterPoint(): Point;
  getRelativeCenterPoint?(): Point;
  setPositionByOrigin(point: Point, originX: Origin, originY: Origin): void;
  calcTransformMatrix(): Matrix;
  render(context: Context): void;
  toObject(...args: unknown[]): object;
  fire(name: string, event?: object): unknown;
  shouldCache?(): boolean;
  renderCache?(options: object): void;
  _limitCacheSize?(size: { width: number; height: number }): object;
  enterEditing?(): unknown;
  exitEditing?(): unknown;
  removeStyle?(property: string): void;
  initDimensions?(): void;
  addWithUpdate?(): unknown;
  triggerLayout?(): void;
}

export interface FabricImage extends FabricObject {
  /** What is drawn, after filters. */
  _element: Source;
  _originalElement: Source;
  _filteredEl?: Source;
  cropX?: number;
  cropY?: number;
  /** In Fabric 1, anything but `none` fits the source inside the box. */
  alignX?: string;
  filters?: (Filter | undefined)[];
  resizeFilter?: Filter;
  cacheKey?: string;
  _render(context: Context, ...rest: unknown[]): void;
  applyFilters(): unknown;
  removeTexture?(key: string): void;
}

export interface FabricCanvas {
  width: number;
  height: number;
  viewportTransform: Matrix;
  lowerCanvasEl: HTMLCanvasElement;
  upperCanvasEl?: HTMLCanvasElement;
  disposed?: boolean;
  backgroundColor?: unknown;
  backgroundImage?: FabricObject | null;
  backgroundVpt?: boolean;
  overlayColor?: unknown;
  overlayImage?: FabricObject | null;
  clipPath?: FabricObject;
  imageSmoothingEnabled?: boolean;
  _objects: FabricObject[];
  _activeObject?: FabricObject | null;
  _activeGroup?: FabricObject | null;
  _currentTransform?: object | null;
  _isCurrentlyDrawing?: boolean;
  __eventListeners?: Record<string, (Listener | false)[] | undefined>;
  on(name: string, listener: Listener): unknown;
  off(name: string, listener: Listener): unknown;
  fire(name: string, event?: object): unknown;
  add(object: FabricObject): unknown;
  insertAt(first: FabricObject | number, second: FabricObject | number): unknown;
  remove(object: FabricObject): unknown;
  renderAll(): unknown;
  setDimensions(size: { width: number; height: number }): unknown;
  setActiveObject(object: FabricObject): unknown;
  discardActiveObject(): unknown;
  discardActiveGroup?(): unknown;
  loadFromJSON(json: unknown, ...rest: unknown[]): unknown;
  drawClipPathOnCanvas?(context: Context, path: FabricObject): void;
  _toObjectMethod(...args: unknown[]): unknown;
  _onStackOrderChanged?(): void;
  _enlivenObjects?(objects: object[], done: (objects: FabricObject[]) => void): void;
}
