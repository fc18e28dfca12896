import * as z from 'zod';
import type { Operation } from '../../protocol/edit';
import type { Size } from '../../protocol/geometry';
import type { Cost } from '../hooks';
import type { Raster } from '../picture';
import type { Link } from './link';

export const SERVICE_KINDS = ['openai', 'gemini', 'comfyui', 'a1111', 'iopaint'] as const;
export type ServiceKind = (typeof SERVICE_KINDS)[number];

/** A name is also a file's name. */
export const serviceName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,31}$/, 'use up to 32 lower-case letters, digits and hyphens');

/** ComfyUI's API format: nodes by their ID. */
export const workflowSchema = z.record(
  z.string(),
  z.looseObject({ class_type: z.string(), inputs: z.record(z.string(), z.unknown()) }),
);
export type Workflow = z.infer<typeof workflowSchema>;

/** A service that the user added, as it is stored. */
export const serviceSchema = z.object({
  name: serviceName,
  kind: z.enum(SERVICE_KINDS),
  url: z.url(),
  key: z.string().optional(),
  model: z.string().optional(),
  workflow: workflowSchema.optional(),
  timeoutSeconds: z.number().positive(),
  /** False for a server whose model only erases. */
  followsPrompts: z.boolean(),
  addedAt: z.number(),
});
export type Service = z.infer<typeof serviceSchema>;

export interface PaintRequest {
  image: Raster;
  /** 255 where to paint. */
  hole: Uint8Array;
  prompt: string;
  /** Whether the edit only removes what is in the hole. */
  removes: boolean;
  onCost(cost: Cost): void;
}

/** One service's request and reply. */
export interface Adapter {
  title: string;
  defaultUrl: string;
  defaultModel?: string;
  /** A paid service needs a key, and always takes pixels off this machine. */
  bills: boolean;
  nativeSide: number;
  fit(crop: Size, service: Service): Size;
  authorize(key: string): Record<string, string>;
  /** Tests the address, the key and the model, at no cost. */
  probe(link: Link, service: Service): Promise<{ followsPrompts: boolean }>;
  /** Returns an encoded picture. */
  paint(link: Link, service: Service, request: PaintRequest): Promise<Uint8Array>;
}

export function operationsOf({ followsPrompts }: Service): Operation[] {
  return followsPrompts ? ['generate', 'remove'] : ['remove'];
}
