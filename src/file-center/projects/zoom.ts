import type { Point, Size } from '../../protocol/geometry';

/** The picture's scale, and how far its centre lies from the stage's, in CSS pixels. */
export interface Zoom extends Point {
  scale: number;
}

export const MOST_SCALE = 32;
const MARGIN = 16;

/** The whole picture, never enlarged. */
export function fitted(picture: Size, stage: Size): Zoom {
  const room = (side: number): number => Math.max(1, side - 2 * MARGIN);
  return { scale: Math.min(1, room(stage.width) / picture.width, room(stage.height) / picture.height), x: 0, y: 0 };
}

/** Keeps the picture from leaving the stage. */
export function confined({ scale, x, y }: Zoom, picture: Size, stage: Size): Zoom {
  const within = (offset: number, side: number, room: number): number => {
    const slack = Math.max(0, (side * scale - room) / 2 + MARGIN);
    return Math.max(-slack, Math.min(slack, offset));
  };
  return { scale, x: within(x, picture.width, stage.width), y: within(y, picture.height, stage.height) };
}

/** Changes the scale, and keeps still what lies at `anchor`, which is measured from the stage's centre. */
export function scaled(zoom: Zoom, scale: number, anchor: Point): Zoom {
  const ratio = scale / zoom.scale;
  return { scale, x: anchor.x + (zoom.x - anchor.x) * ratio, y: anchor.y + (zoom.y - anchor.y) * ratio };
}
