import type { PlannedStep, Reversibility } from '@agent-run/protocol';
import type { LookupContext, Tool } from '../config/types.ts';
import { head, isRecord } from '../util/json.ts';
import type { Log } from '../util/log.ts';
import { toSchema, type Schema } from './schema.ts';

/** What an extension says of its tools. The core asks only these, and never where a tool came from. */
export interface Traits {
  /** Passed on to clients, and nothing else. */
  source?: PlannedStep['source'];
  /** Running it again cannot do harm. */
  repeatable?: boolean;
  /** It may suspend, and after a restart it can go on from its last checkpoint. */
  resumable?: boolean;
  /** Its `preview` stores what will run, out of the user's own data. So that cannot be approved for good, or be a secret from the user. */
  prepares?: boolean;
  /** How long its `preview` may take. Default: `limits.toolMs`. */
  previewMs?: number;
  /** It is offered only while the user's page says that it can run it, so even a visitor sees its input and result. */
  needsPage?: boolean;
  /** It only shows something: it needs no review, and makes its own view. */
  onlyShows?: boolean;
  /** Its result is no evidence for the answer's figures. */
  provesNothing?: boolean;
  /** Follows its result, for the model. */
  caveat?: string;
  /** What it sends beside its output comes from a third party, and stays hidden where `show` picks from that output. */
  hasForeignExtras?: boolean;
  /** Called with the last checkpoint when its step is stopped or skipped. */
  cancel?(state: any, context: LookupContext): unknown;
}

export interface ReadyTool extends Traits {
  name: string;
  definition: Tool;
  risk: 'read' | 'write';
  reversibility?: Reversibility;
  component?: string;
  schema: Schema;
}

export function readyTool(name: string, definition: Tool, traits: Traits = {}): ReadyTool {
  const { risk = 'write', undo, idempotent = false, component } = definition;
  return {
    name,
    definition,
    risk,
    component,
    reversibility: risk === 'write' ? (undo?.kind ?? 'irreversible') : undefined,
    repeatable: risk === 'read' || idempotent,
    schema: toSchema(definition.input),
    ...traits,
  };
}

function fill(template: string, input: unknown): string {
  return template.replace(/\{([\w-]+)\}/g, (_, field: string) => {
    const value = isRecord(input) && Object.hasOwn(input, field) ? input[field] : undefined;
    return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
  });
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
    const text = typeof label === 'function' ? label(value) : label && fill(label, value);
    if (text) return text.length > labelChars ? `${head(text, labelChars)}…` : text;
  } catch (error) {
    log('warn', "A tool's label threw, so its name is shown.", { tool: name, error });
  }
  return plainName(name);
}
