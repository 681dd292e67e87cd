import type { Reversibility } from '@agent-run/protocol';
import type { Tool } from '../config/types.ts';
import { head } from '../json.ts';
import type { Log } from '../log.ts';
import { toSchema, type Schema } from './schema.ts';

export interface ReadyTool {
  name: string;
  definition: Tool;
  risk: 'read' | 'write';
  reversibility?: Reversibility;
  /** Running it again cannot do harm. */
  repeatable: boolean;
  schema: Schema;
}

export function readyTool(name: string, definition: Tool): ReadyTool {
  const { risk = 'write', undo, idempotent = false } = definition;
  return {
    name,
    definition,
    risk,
    reversibility: risk === 'write' ? (undo?.kind ?? 'irreversible') : undefined,
    repeatable: risk === 'read' || idempotent,
    schema: toSchema(definition.input),
  };
}

/** `query_sales_db` and `querySalesDb` read as "Query sales db". */
export function plainName(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[_-]+/g, ' ')
    .trim()
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const labelChars = 300;

export function labelOf({ name, definition: { label } }: ReadyTool, value: unknown, log: Log): string {
  try {
    const text = typeof label === 'function' ? label(value) : label;
    if (text) return text.length > labelChars ? `${head(text, labelChars)}…` : text;
  } catch (error) {
    log('warn', "A tool's label threw, so its name is shown.", { tool: name, error });
  }
  return plainName(name);
}
