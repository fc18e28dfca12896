import * as z from 'zod';
import { LIMITS } from './limits';

export const OPERATIONS = ['remove', 'blur', 'pixelate', 'fill', 'recolor', 'adjust', 'generate'] as const;
export type Operation = (typeof OPERATIONS)[number];

const amount = z.number().min(-1).max(1).optional();

/** What to do to the masked pixels: the same for `request_edit` and `tabbrush edit`. */
export const editOptions = z.object({
  operation: z.enum(OPERATIONS).optional(),
  prompt: z.string().max(LIMITS.promptLength).optional(),
  strength: z.number().gt(0).max(1).optional().describe('blur, pixelate. The default makes text unreadable'),
  color: z.string().max(64).optional().describe('fill, recolor: a CSS colour'),
  brightness: amount,
  contrast: amount,
  saturation: amount,
  engine: z.string().max(64).optional().describe('A name from list_sessions'),
});
export type EditOptions = z.infer<typeof editOptions>;

/** An engine, as `list_sessions` and File Center show it. */
export interface EngineInfo {
  name: string;
  operations: Operation[];
  /** Whether pixels leave this machine. */
  uploads: boolean;
  bills: boolean;
}
