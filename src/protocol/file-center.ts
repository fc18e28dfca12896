// Between File Center's page and the hub. Each method is a POST of JSON to /api/NAME, answered with an `Outcome`.
// The page imports only types from this file.
import * as z from 'zod';
import type { EngineInfo } from './edit';
import type { Size } from './geometry';
import { LIMITS } from './limits';

const id = z.string().max(64);
const nothing = z.object({});
const project = z.object({ projectId: id });
const revision = z.object({ fileKey: id });
/** Lists are newest first, and the page asks for longer ones as the user scrolls. */
const limit = z.int().min(1);
const text = z.string().optional();

export const fileCenterArguments = {
  /** Answers once the stamp is another than `seen`, or after a while. */
  nextChange: z.object({ seen: text }),
  projects: z.object({ search: z.string().max(LIMITS.labelLength), limit }),
  project: project.extend({ limit }),
  rename: project.extend({ title: z.string().trim().min(1).max(LIMITS.labelLength) }),
  lock: project.extend({ locked: z.boolean() }),
  deleteProject: project,
  makeCurrent: revision,
  /** `sessionId` chooses among several tabs that share the project. */
  putBack: revision.extend({ sessionId: id.optional() }),
  deleteRevision: revision,
  usage: z.object({ limit }),
  disk: nothing,
  browsers: nothing,
  unpair: z.object({ browserId: id }),
  engines: nothing,
  addEngine: z.object({ kind: id, name: text, url: text, key: text, model: text, workflow: text }),
  removeEngine: z.object({ name: id }),
};

export type FileCenterMethod = keyof typeof fileCenterArguments;
export type FileCenterArguments<M extends FileCenterMethod> = z.infer<(typeof fileCenterArguments)[M]>;

/** The reasons of failures that the page has words of its own for. */
export type Refusal =
  | 'signed_out'
  | 'gone'
  | 'locked'
  | 'last_revision'
  | 'not_applied'
  | 'not_shared'
  | 'size_differs'
  | 'edit_running'
  | 'file_missing';

export interface Listing<Item> {
  items: Item[];
  total: number;
}

export interface ProjectInfo {
  projectId: string;
  title: string;
  origin: string;
  locked: boolean;
  /** The current revision's. */
  fileKey: string;
  revisions: number;
  updatedAt: number;
  sharedIn: { sessionId: string; title: string; origin: string; agent?: string; since: number }[];
}

export interface RevisionInfo extends Size {
  fileKey: string;
  /** A `result` has none. */
  revision: number | null;
  kind: 'original' | 'edit' | 'export' | 'result';
  /** Equal for equal pixels. */
  hash: string;
  bytes: number;
  agent: string | null;
  operation: string | null;
  engine: string | null;
  arguments: Record<string, unknown>;
  createdAt: number;
}

export interface ProjectDetail extends ProjectInfo {
  timeline: Listing<RevisionInfo>;
  /** These may lie beyond the part of the timeline that was asked for. */
  current: RevisionInfo;
  first: RevisionInfo;
}

export interface Spending {
  engine: string;
  milliseconds: number;
  costs: { amount: number; unit: string }[];
}

export interface EngineTotal extends Spending {
  runs: number;
  failures: number;
}

export interface EngineRun extends Spending {
  editId: string;
  projectId: string;
  /** None once the project is deleted. */
  title: string | null;
  agent: string;
  operation: string;
  succeeded: boolean;
  createdAt: number;
}

/** In bytes. `saved` is what storing identical pictures once has saved. */
export type DiskUse = Record<'pictures' | 'thumbnails' | 'index' | 'models' | 'saved' | 'free', number>;

export interface PairedBrowser {
  browserId: string;
  userAgent: string;
  pairedAt: number;
  connected: boolean;
  /** Whether this File Center was opened from its popup, and so ends with its pairing. */
  isOpener: boolean;
}

export interface EngineEntry extends EngineInfo {
  kind: string;
  url?: string;
  model?: string;
  hasKey: boolean;
}

export interface EngineKind {
  kind: string;
  title: string;
  defaultUrl: string;
  defaultModel?: string;
  bills: boolean;
  needsKey: boolean;
  needsWorkflow: boolean;
}

interface Answers {
  nextChange: { stamp: string };
  projects: Listing<ProjectInfo>;
  project: ProjectDetail;
  usage: { totals: EngineTotal[]; runs: Listing<EngineRun> };
  disk: DiskUse & { folder: string };
  browsers: PairedBrowser[];
  /** `problem` says why stored engines could not be read. */
  engines: { engines: EngineEntry[]; kinds: EngineKind[]; problem?: string };
}

export type FileCenterResult<M extends FileCenterMethod> = M extends keyof Answers ? Answers[M] : void;
