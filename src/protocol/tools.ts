// The arguments of each MCP tool. The hub parses with these, and the tool list is derived from them.
import * as z from 'zod';
import { editOptions } from './edit';
import { LIMITS } from './limits';

const fraction = z.number().min(0).max(1);
const point = z.strictObject({ x: fraction, y: fraction });
const points = z.array(point).max(LIMITS.polygonPoints);
/** Lets a box such as 0.7 + 0.3 through, whatever floating point makes of the sum. */
const EDGE = 1 + 1e-9;
const box = z
  .strictObject({ x: fraction, y: fraction, width: fraction.gt(0), height: fraction.gt(0) })
  .refine(({ x, y, width, height }) => x + width <= EDGE && y + height <= EDGE, 'x + width or y + height passes 1');

const id = z.string().max(64);
const session = z.strictObject({ sessionId: id });
const space = z.enum(['visible', 'artboard']).optional();
const coordinates = { space, viewId: id.optional() };
/** An object may hang over an edge. */
const position = z.number().min(-1).max(2).optional();

export const GEOMETRY_KEYS = ['region', 'polygon', 'stroke', 'objectId', 'subject', 'previous'] as const;

export const toolArguments = {
  list_sessions: z.object({}),
  select_region: session.extend({
    region: box.optional(),
    shape: z.enum(['rect', 'ellipse']).optional(),
    polygon: points.min(3).optional(),
    stroke: z.strictObject({ points: points.min(1), width: fraction.gt(0) }).optional(),
    objectId: id.optional(),
    subject: z
      .strictObject({ point: point.optional(), box: box.optional() })
      .refine(({ point, box }) => !point !== !box, 'give either point or box')
      .optional(),
    previous: z.boolean().optional(),
    ...coordinates,
    mode: z.enum(['replace', 'add', 'subtract']).optional(),
    grow: z.int().min(0).max(LIMITS.growPixels).optional(),
  }),
  request_edit: session.extend({ ...editOptions.shape, target: id.optional() }),
  undo: session,
  export: session,
  view: session.extend({ region: box.optional(), space, grid: z.boolean().optional() }),
  wait_edit: session.extend({ editId: id }),
  edit_object: session.extend({
    objectId: id,
    text: z.string().max(LIMITS.objectTextLength).optional(),
    color: z.string().max(64).optional(),
    x: position,
    y: position,
    scale: z.number().min(0.01).max(100).optional(),
    angle: z.number().min(-360).max(360).optional(),
    delete: z.boolean().optional(),
    ...coordinates,
  }),
};

export type ToolName = keyof typeof toolArguments;
export type ToolArguments<T extends ToolName> = z.infer<(typeof toolArguments)[T]>;
