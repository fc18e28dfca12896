import type { Point } from '../../protocol/geometry';
import type { PageState } from '../../protocol/page';
import type { Gesture } from './gesture';
import { TINTS } from './mask-overlay';
import { isRound } from './paint-tools';
import type { CanvasView } from './visible-area';

const ERASING = 'rgb(255 255 255 / 0.55)';
const CROSS_ARM = 7;

function outline(context: CanvasRenderingContext2D, path: Path2D): void {
  Object.assign(context, { strokeStyle: 'rgb(20 14 48 / 0.7)', lineWidth: 3 }).stroke(path);
  Object.assign(context, { strokeStyle: '#fff', lineWidth: 1.25 }).stroke(path);
}

function drawGesture(context: CanvasRenderingContext2D, gesture: Gesture, page: PageState): void {
  const path = new Path2D();
  const points = gesture.path(page);
  path.moveTo(points[0].x, points[0].y);
  // The small offset gives a single click a length, without which a browser draws no dot.
  for (const { x, y } of points) path.lineTo(x + 0.01, y);
  const colour = gesture.mode === 'add' ? TINTS.user : ERASING;
  if (isRound(gesture.tool))
    return Object.assign(context, { strokeStyle: colour, lineWidth: gesture.size }).stroke(path);
  path.closePath();
  Object.assign(context, { fillStyle: colour }).fill(path);
  outline(context, path);
}

/** Draws what is not yet in the mask: the gesture under way, and the cursor, as a ring of its size or as a cross. */
export function drawPreview(
  canvas: HTMLCanvasElement,
  { page, visible }: CanvasView,
  gesture?: Gesture,
  cursor?: Point & { size: number },
): void {
  const ratio = devicePixelRatio;
  const [width, height] = [Math.round(canvas.clientWidth * ratio), Math.round(canvas.clientHeight * ratio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d')!;
  context.reset();
  context.scale(ratio, ratio);
  context.lineCap = context.lineJoin = 'round';

  // The rest of the page is dimmed, to show that it takes no clicks for now.
  const picture = new Path2D();
  picture.rect(visible.x, visible.y, visible.width, visible.height);
  const surround = new Path2D(picture);
  surround.rect(0, 0, canvas.clientWidth, canvas.clientHeight);
  Object.assign(context, { fillStyle: 'rgb(12 10 24 / 0.35)' }).fill(surround, 'evenodd');

  context.clip(picture);
  if (gesture) drawGesture(context, gesture, page);
  if (!cursor) return;
  const { x, y, size } = cursor;
  const mark = new Path2D(
    size > 0 ? '' : `M${x - CROSS_ARM} ${y}h${2 * CROSS_ARM}M${x} ${y - CROSS_ARM}v${2 * CROSS_ARM}`,
  );
  if (size > 0) mark.arc(x, y, size / 2, 0, 2 * Math.PI);
  outline(context, mark);
}
