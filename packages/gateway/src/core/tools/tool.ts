import type { PlannedStep, Reversibility } from '@agent-run/protocol';
import type { LookupContext, Tool } from '../config/types.ts';
import { shortened, isRecord } from '../util/json.ts';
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
  /** Its undo keeps track of its own work, so it may hand over with a `Suspension`, and goes on after a restart. */
  resumesUndo?: boolean;
  /** Its `preview` stores what will run, out of the user's own data. So it is called only while no approval is open, and is no secret from the user. */
  prepares?: {
    /** Asked just before the start, in place of a second `preview`. `hadChanged` is as in `Shown`. */
    isOutdated(input: any, hadChanged: boolean, context: LookupContext): Promise<boolean>;
  };
  /** How long its `preview` may take. Default: `limits.toolMs`. */
  previewMs?: number;
  /** It is offered only while the user's page says that it can run it, so even a visitor sees its input and result. */
  needsPage?: boolean;
  /** Visitors do not get it by default, even if it is a read. */
  needsSignIn?: boolean;
  /** What the model may give of its input. This drops the other fields, so that only a person's edit can set them. */
  proposal?: Schema;
  /** It is one of many that came together. Where there are too many to offer at once, the model searches for these. */
  catalogue?: { name: string; topics?: string[] };
  /** It only shows something: it needs no review, and makes its own view. */
  onlyShows?: boolean;
  /** It is part of a help desk. Clients show an agent that has no other tools as a plain conversation. */
  isHelp?: boolean;
  /** Its result is no evidence for the answer's figures. */
  provesNothing?: boolean;
  /** Joins the instructions of a model that has it. Tools that share one have it said once. */
  guide?: string;
  /** Follows its result, for the model. */
  caveat?: string | ((output: any) => string);
  /** What it sends beside its output comes from a third party, and stays hidden where `show` picks from that output. */
  hasForeignExtras?: boolean;
  /** Called with the last checkpoint when its step is stopped or skipped, or its undo is. A text that it gives is for the model. */
  cancel?(state: any, context: LookupContext): Promise<string | void>;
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
  return template.replace(/\{([\w-]+(?:\.[\w-]+)*)\}/g, (whole, path: string, at: number) => {
    const value = path
      .split('.')
      .reduce(
        (item, field) => (isRecord(item) && Object.hasOwn(item, field) ? item[field] : undefined),
        input,
      );
    const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
    // "$26.4" reads as a slip.
    const isMoney =
      /\p{Sc} ?$/u.test(template.slice(0, at)) || /^ ?\p{Sc}/u.test(template.slice(at + whole.length));
    return isMoney && typeof value === 'number' && /\.\d$/.test(text) ? `${text}0` : text;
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

function wordsOf<Value>(
  label: string | ((value: Value) => string) | undefined,
  value: Value,
  fields: unknown,
  warn: (error: unknown) => void,
): string | undefined {
  try {
    const text = typeof label === 'function' ? label(value) : label && fill(label, fields);
    if (text) return shortened(text, labelChars);
  } catch (error) {
    warn(error);
  }
  return undefined;
}

export function labelOf({ name, definition: { label } }: ReadyTool, value: unknown, log: Log): string {
  const warn = (error: unknown): void =>
    log('warn', "A tool's label threw, so its name is shown.", { tool: name, error });
  return wordsOf(label, value, value, warn) ?? plainName(name);
}

export function undoLabelOf(
  { name, definition: { undo } }: ReadyTool,
  done: { input: unknown; output: unknown },
  log: Log,
): string | undefined {
  const fields = Object.assign({}, ...[done.input, done.output].filter(isRecord)) as unknown;
  return wordsOf(undo?.label, done, fields, (error) =>
    log('warn', "An undo's label threw.", { tool: name, error }),
  );
}
