export type Next = 'list_sessions' | 'fix_arguments' | 'ask_user' | 'view' | 'wait_edit' | 'stop';

/** Each error code, with what an agent should do next. */
const NEXT_BY_CODE = {
  not_found: 'list_sessions',
  grant_required: 'ask_user',
  disconnected: 'list_sessions',
  action_timeout: 'view',
  browser_rejected: 'view',
  revoked: 'stop',
  taken_over: 'stop',
  write_denied: 'ask_user',
  edit_in_progress: 'wait_edit',
  engine_unavailable: 'ask_user',
  engine_failed: 'ask_user',
  invalid_arguments: 'fix_arguments',
  rate_limited: 'stop',
  cancelled: 'view',
  hub_unavailable: 'ask_user',
  internal_error: 'ask_user',
} as const satisfies Record<string, Next>;

/** The reasons of `browser_rejected` that call for something other than another look. */
const NEXT_BY_REASON = new Map<string | undefined, Next>([
  ['missing_region', 'fix_arguments'],
  ['invalid_region', 'fix_arguments'],
  ['invalid_arguments', 'fix_arguments'],
  ['selection_required', 'fix_arguments'],
  ['cannot_composite', 'ask_user'],
  ['canvas_tainted', 'ask_user'],
  ['canvas_too_large', 'ask_user'],
  ['editor_busy', 'ask_user'],
]);

export type ErrorCode = keyof typeof NEXT_BY_CODE;

export interface Failure {
  code: ErrorCode;
  message: string;
  reason?: string;
  applied?: boolean | 'unknown';
  editId?: string;
}

export class TabBrushError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export function fail(code: ErrorCode, message: string, more?: Omit<Failure, 'code' | 'message'>): TabBrushError {
  return new TabBrushError({ code, message, ...more });
}

/** The page's refusal. The message says what to change. */
export function rejected(reason: string, message: string): TabBrushError {
  return fail('browser_rejected', message, { reason });
}

export function failureOf(error: unknown): Failure {
  if (error instanceof TabBrushError) return error.failure;
  return { code: 'internal_error', message: error instanceof Error ? error.message : String(error) };
}

export function nextAfter({ code, reason }: Failure): Next {
  return (code === 'browser_rejected' && NEXT_BY_REASON.get(reason)) || NEXT_BY_CODE[code];
}

/** How a result crosses a wire, since thrown errors lose their fields there. */
export type Outcome<T> = { value: T } | { failure: Failure };

export async function attempt<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

export function unwrap<T>(outcome: Outcome<T>): T {
  if ('failure' in outcome) throw new TabBrushError(outcome.failure);
  return outcome.value;
}
