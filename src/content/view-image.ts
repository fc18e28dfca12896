// Finishes the picture of `view` in the tab, so that only a small JPEG travels on.
import { isSameSize, mapPoint, type Matrix, type Size } from '../protocol/geometry';
import { combineRows, isEmptyMask, type Mask } from '../protocol/mask';

type Context = CanvasRenderingContext2D;

function strokeOnAnyColour(context: Context, path: Path2D, colour: string, width: number): void {
  context.lineCap = 'square';
  context.strokeStyle = '#fff';
  context.lineWidth = width + 2;
  context.stroke(path);
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(path);
}

function outlineOf({ top, rows }: Mask, toOutput: Matrix): Path2D {
  const path = new Path2D();
  const line = (x0: number, y0: number, x1: number, y1: number): void => {
    const [from, to] = [mapPoint(toOutput, { x: x0, y: y0 }), mapPoint(toOutput, { x: x1, y: y1 })];
    path.moveTo(from.x, from.y);
    path.lineTo(to.x, to.y);
  };
  // Where each upright edge began, so that a straight side is one line.
  const since = new Map<number, number>();
  [...rows, []].forEach((row, index) => {
    const [y, above] = [top + index, rows[index - 1] ?? []];
    for (const edge of [combineRows(row, above, 'subtract'), combineRows(above, row, 'subtract')]) {
      for (let i = 0; i < edge.length; i += 2) line(edge[i], y, edge[i + 1], y);
    }
    const edges = new Set(row);
    for (const [x, start] of since) {
      if (edges.delete(x)) continue;
      line(x, start, x, y);
      since.delete(x);
    }
    for (const x of edges) since.set(x, y);
  });
  return path;
}

function drawGrid(context: Context): void {
  const { width, height } = context.canvas;
  context.font = `bold ${Math.max(10, Math.round(Math.max(width, height) / 80))}px sans-serif`;
  context.textBaseline = 'top';
  for (let tenth = 1; tenth < 10; tenth++) {
    const [x, y] = [Math.round((width * tenth) / 10), Math.round((height * tenth) / 10)];
    for (const [colour, shift] of [
      ['#0007', 0],
      ['#fff7', 1],
    ] as const) {
      context.fillStyle = colour;
      context.fillRect(x - shift, 0, 1, height);
      context.fillRect(0, y - shift, width, 1);
    }
    Object.assign(context, { fillStyle: '#fff', strokeStyle: '#000', lineWidth: 3, lineJoin: 'round' });
    for (const [left, top] of [
      [x + 3, 3],
      [3, y + 3],
    ]) {
      context.strokeText(`0.${tenth}`, left, top);
      context.fillText(`0.${tenth}`, left, top);
    }
  }
}

/** JPEG has no transparency, so it is shown as editors show it. */
function drawChequerBehind(context: Context): void {
  const tile = new OffscreenCanvas(24, 24).getContext('2d')!;
  tile.fillStyle = '#fff';
  tile.fillRect(0, 0, 24, 24);
  tile.fillStyle = '#ddd';
  tile.fillRect(0, 0, 12, 12);
  tile.fillRect(12, 12, 12, 12);
  context.globalCompositeOperation = 'destination-over';
  context.fillStyle = context.createPattern(tile.canvas, 'repeat')!;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}

function isOpaque({ data }: ImageData): boolean {
  const pixels = new Int32Array(data.buffer);
  let common = -1;
  for (let at = 0; at < pixels.length; at++) common &= pixels[at];
  return common >>> 24 === 255;
}

/** Views come in runs, and fresh memory for each would cost as much as encoding it. */
let lastCanvas: WeakRef<HTMLCanvasElement> | undefined;

function contextOf(size: Size): Context {
  let canvas = lastCanvas?.deref();
  if (!canvas || !isSameSize(canvas, size)) {
    canvas = Object.assign(document.createElement('canvas'), { width: size.width, height: size.height });
    lastCanvas = new WeakRef(canvas);
  }
  return canvas.getContext('2d', { willReadFrequently: true })!;
}

/** In base64. A blob would be encoded only when the page is idle, which a hidden tab may not be for a long time. */
export function viewJpeg(image: ImageData, mask: Mask, toOutput: Matrix, grid: boolean): string {
  const context = contextOf(image);
  context.putImageData(image, 0, 0);
  context.save();
  if (grid) drawGrid(context);
  if (!isEmptyMask(mask)) strokeOnAnyColour(context, outlineOf(mask, toOutput), '#ff00c8', 2);
  if (!isOpaque(image)) drawChequerBehind(context);
  context.restore();
  return context.canvas.toDataURL('image/jpeg', 0.85).split(',')[1];
}
