import type * as z from 'zod';
import { fail, rejected } from '../../protocol/errors';
import { GEOMETRY_KEYS, toolArguments, type ToolArguments, type ToolName } from '../../protocol/tools';

const COORDINATE_KEYS = new Set<unknown>(['region', 'polygon', 'stroke', 'subject', 'x', 'y']);
const SHOWN_ISSUES = 4;

/** Some clients send null for an argument that was left out. */
export function givenArguments(args: unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null));
}

function checkOneGeometry(args: Record<string, unknown>): void {
  const given = GEOMETRY_KEYS.filter((key) => args[key] !== undefined && args[key] !== false);
  if (given.length === 0) {
    throw rejected(
      'missing_region',
      'Say what to select: region {x, y, width, height} in 0..1, or polygon, stroke, objectId, subject or previous: true.',
    );
  }
  if (given.length > 1) {
    throw rejected(
      'invalid_region',
      `Give only one of ${given.join(' and ')}. To join shapes, call again with mode "add".`,
    );
  }
}

/** Names the argument and the rule, and never repeats a value, which could be the prompt. */
function describe({ code, path, message }: z.core.$ZodIssue, known: string[]): string {
  if (path.length > 0) return `${path.join('.')}: ${message}`;
  return code === 'unrecognized_keys' ? `${message.slice(0, 200)}. This tool takes ${known.join(', ')}` : message;
}

export function parseArguments<T extends ToolName>(tool: T, args: Record<string, unknown>): ToolArguments<T> {
  if (tool === 'select_region') checkOneGeometry(args);
  const schema = toolArguments[tool];
  const parsed = schema.safeParse(args);
  if (parsed.success) return parsed.data as ToolArguments<T>;

  const { issues } = parsed.error;
  const shown = issues.slice(0, SHOWN_ISSUES);
  const problems = shown.map((issue) => describe(issue, Object.keys(schema.shape))).join('. ');
  const geometric = issues.filter(({ path }) => COORDINATE_KEYS.has(path[0]));
  if (geometric.length === 0) throw fail('invalid_arguments', `${problems}.`);
  const arePixels = geometric.some((issue) => issue.code === 'too_big' && issue.origin === 'number');
  const advice = arePixels
    ? 'These values are out of range and look like pixels. Divide them by the width and height: coordinates are 0..1.'
    : 'Coordinates are fractions in the range 0..1, from the top left.';
  throw rejected('invalid_region', `${problems}. ${advice}`);
}
