import { boundsOf, cornersOf, invert, mapPoint, type Matrix, type Point } from '../../protocol/geometry';
import { LIMITS } from '../../protocol/limits';
import type { Mask } from '../../protocol/mask';
import type { PageState } from '../../protocol/page';
import { polygonMask, strokeMask } from '../../protocol/shapes';
import { isRound, type Tool } from './paint-tools';
import { clientToArtboard } from './place';

/** One press, drag and release. Its points are kept on the artboard, so they stay put if the page scrolls meanwhile. */
export class Gesture {
  private readonly points: Point[] = [];

  constructor(
    readonly tool: Tool,
    readonly size: number,
    readonly mode: 'add' | 'subtract',
    /** The meaning of artboard pixels when it began. */
    readonly geometryId: string,
  ) {}

  extend(client: Point, page: PageState): void {
    const isFull = this.points.length === (this.tool === 'rectangle' ? 2 : LIMITS.polygonPoints);
    if (isFull) this.points.pop();
    this.points.push(mapPoint(clientToArtboard(page), client));
  }

  /** The line of a stroke or the corners of a shape, in client coordinates. */
  path(page: PageState): Point[] {
    const toClient: Matrix = invert(clientToArtboard(page));
    const points = this.points.map((point) => mapPoint(toClient, point));
    return this.tool === 'rectangle' ? cornersOf(boundsOf(points)) : points;
  }

  toMask(page: PageState): Mask {
    const [path, toArtboard] = [this.path(page), clientToArtboard(page)];
    return isRound(this.tool) ? strokeMask(path, this.size, toArtboard, page) : polygonMask(path, toArtboard, page);
  }
}
