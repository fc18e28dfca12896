import type { Failure } from './errors';

export interface ToolResult {
  json: object;
  /** The picture of `view`, in base64. */
  jpeg?: string;
}

const CHANGING_TOOLS = new Set(['request_edit', 'wait_edit', 'edit_object', 'undo']);

/** Gives the failure of a tool that changes the canvas its `applied`, unless it has one. */
export function withApplied(tool: string, failure: Failure, outcome: Pick<Failure, 'applied' | 'editId'>): Failure {
  return CHANGING_TOOLS.has(tool) && failure.applied === undefined ? { ...failure, ...outcome } : failure;
}
