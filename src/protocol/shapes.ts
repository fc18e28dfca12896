// Turns shapes into masks. A pixel belongs to a shape when its centre does.
import { boundsOf, cornersOf, mapPoint, type Matrix, type Point, type Rect, type Size } from './geometry';
import { combineRows, maskOfRect, maskOfRows, type Mask } from './mask';

/** The rows of a picture, as shapes are drawn into them. */
class Raster {
  private readonly rows: number[][];

  constructor(private readonly size: Size) {
    this.rows = new Array<number[]>(size.height).fill([]);
  }

  /** Fills by the non-zero winding rule, so a lasso that crosses itself has no holes. */
  polygon(points: Point[]): this {
    const bounds = boundsOf(points);
    const [top, bottom] = this.rowsBetween(bounds.y, bounds.y + bounds.height);
    const crossings = Array.from({ length: bottom - top }, (): { x: number; turn: number }[] => []);
    points.forEach((from, index) => {
      const to = points[(index + 1) % points.length];
      const [first, end] = this.rowsBetween(Math.min(from.y, to.y), Math.max(from.y, to.y));
      for (let y = first; y < Math.min(end, bottom); y++) {
        const x = from.x + ((y + 0.5 - from.y) * (to.x - from.x)) / (to.y - from.y);
        crossings[y - top].push({ x, turn: Math.sign(to.y - from.y) });
      }
    });
    crossings.forEach((row, index) => {
      let [winding, start] = [0, 0];
      for (const { x, turn } of row.sort((a, b) => a.x - b.x)) {
        if (winding === 0) start = x;
        winding += turn;
        if (winding === 0) this.run(top + index, start, x);
      }
    });
    return this;
  }

  /** Fills the unit circle, as `matrix` maps it. */
  ellipse([a, b, c, d, e, f]: Matrix): this {
    const reach = Math.hypot(b, d);
    const [top, bottom] = this.rowsBetween(f - reach, f + reach);
    for (let y = top; y < bottom; y++) {
      const dy = y + 0.5 - f;
      const middle = e + (dy * (a * b + c * d)) / reach ** 2;
      const half = (Math.abs(a * d - b * c) * Math.sqrt(Math.max(0, reach ** 2 - dy ** 2))) / reach ** 2;
      this.run(y, middle - half, middle + half);
    }
    return this;
  }

  toMask(): Mask {
    return maskOfRows(0, this.rows);
  }

  private rowsBetween(from: number, to: number): [number, number] {
    return [firstPixelFrom(from, this.size.height), firstPixelFrom(to, this.size.height)];
  }

  private run(y: number, from: number, to: number): void {
    const [start, end] = [firstPixelFrom(from, this.size.width), firstPixelFrom(to, this.size.width)];
    if (end > start) this.rows[y] = combineRows(this.rows[y], [start, end], 'add');
  }
}

/** The first pixel whose centre is at or after `position`. */
function firstPixelFrom(position: number, limit: number): number {
  return Math.max(0, Math.min(limit, Math.ceil(position - 0.5)));
}

/** In these functions `toPicture` maps the shape's coordinates to the pixels of a picture of `size`. */
export function polygonMask(points: Point[], toPicture: Matrix, size: Size): Mask {
  return new Raster(size).polygon(points.map((point) => mapPoint(toPicture, point))).toMask();
}

export function rectMask(rect: Rect, toPicture: Matrix, size: Size): Mask {
  if (toPicture[1] !== 0 || toPicture[2] !== 0) return polygonMask(cornersOf(rect), toPicture, size);
  const [a, , b] = cornersOf(rect).map((corner) => mapPoint(toPicture, corner));
  const [x, right] = [Math.min(a.x, b.x), Math.max(a.x, b.x)].map((side) => firstPixelFrom(side, size.width));
  const [y, bottom] = [Math.min(a.y, b.y), Math.max(a.y, b.y)].map((side) => firstPixelFrom(side, size.height));
  return maskOfRect({ x, y, width: right - x, height: bottom - y || 0 });
}

export function ellipseMask({ x, y, width, height }: Rect, toPicture: Matrix, size: Size): Mask {
  const [a, b, c, d] = toPicture;
  const centre = mapPoint(toPicture, { x: x + width / 2, y: y + height / 2 });
  const [rx, ry] = [width / 2, height / 2];
  return new Raster(size).ellipse([a * rx, b * rx, c * ry, d * ry, centre.x, centre.y]).toMask();
}

/** A line with round ends and joins. `width` is measured along the shape's x axis. */
export function strokeMask(points: Point[], width: number, toPicture: Matrix, size: Size): Mask {
  const radius = (width * Math.hypot(toPicture[0], toPicture[1])) / 2;
  const path = points.map((point) => mapPoint(toPicture, point));
  const raster = new Raster(size);
  path.forEach((to, index) => {
    raster.ellipse([radius, 0, 0, radius, to.x, to.y]);
    const from = path[index - 1] ?? to;
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    if (length === 0) return;
    const [nx, ny] = [((from.y - to.y) * radius) / length, ((to.x - from.x) * radius) / length];
    const beside = ({ x, y }: Point, side: number): Point => ({ x: x + side * nx, y: y + side * ny });
    raster.polygon([beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1)]);
  });
  return raster.toMask();
}
