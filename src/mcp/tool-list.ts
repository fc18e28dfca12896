import type { Tool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { toolArguments, type ToolName } from '../protocol/tools';
import { TOOLS } from './descriptions';

/** Every agent pays for this list in each conversation, so the limits that only errors need to state are left out. */
const UNSAID = new Set(['$schema', 'additionalProperties', 'maxLength', 'maxItems', 'minItems']);

function isUnsaid(schema: Record<string, unknown>, key: string): boolean {
  const isFraction = schema.maximum === 1 && (schema.minimum === 0 || schema.exclusiveMinimum === 0);
  return UNSAID.has(key) || (isFraction && /imum$/.test(key) && !schema.description);
}

export function toolList(): Tool[] {
  return (Object.keys(TOOLS) as ToolName[]).map((name) => {
    const json = JSON.stringify(z.toJSONSchema(toolArguments[name]), function (key: string, value: unknown) {
      return isUnsaid(this, key) ? undefined : value;
    });
    return { name, ...TOOLS[name], inputSchema: JSON.parse(json) as Tool['inputSchema'] };
  });
}
