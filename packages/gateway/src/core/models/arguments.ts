import type { JsonSchema } from '@agent-run/protocol';
import { isRecord } from '../util/json.ts';
import { portableSchema, propertiesOf, requiredOf } from './schema.ts';

type Input = Record<string, unknown>;
export type Reading = { inputs: Input[] } | { problem: string };

const problem = (cause: string, fix: string) => ({ problem: `The call was not run: ${cause}. ${fix}.` });
const notJson = problem(
  'its arguments were not one complete JSON object',
  'Call the tool again with valid JSON',
);
const runTogether = problem(
  'the arguments of several calls were run together',
  'Make each call on its own, with one JSON object',
);
export const unfinished = problem('its arguments never ended', 'Call the tool again');
export const overLimit = problem(
  'your reply reached the output limit, so none of its calls ran',
  'Make fewer calls at once, or shorter ones',
);

// A string (with its colon, if it is a key), a number or a bracket. An unclosed string matches to the end.
const jsonToken = /("[^"\\]*(?:\\.[^"\\]*)*"?)(\s*:)?|-?\d[\d.eE+-]*|[{}[\]]/gs;

/** Cuts `json` after each top-level value, and finds what `JSON.parse` would silently change. */
function split(json: string, maxDepth: number): string[] | { problem: string } {
  const values: string[] = [];
  const keysByDepth: Set<string>[] = [];
  let start = 0;
  for (const { 0: token, 1: string, 2: colon, index } of json.matchAll(jsonToken)) {
    if (string) {
      const keys = colon ? keysByDepth.at(-1) : undefined;
      if (keys?.has(string)) return problem('a field was given twice', 'Give each field once');
      keys?.add(string);
    } else if (token === '{' || token === '[') {
      if (keysByDepth.push(new Set()) > maxDepth)
        return problem('its arguments nest too deeply', 'Flatten them');
    } else if (token === '}' || token === ']') {
      keysByDepth.pop();
      if (keysByDepth.length === 0) values.push(json.slice(start, (start = index + 1)));
    } else if (changesWhenRead(token)) {
      return problem('a number has too many digits to be read exactly', 'Pass it as a string');
    }
  }
  return start < json.length ? [...values, json.slice(start)] : values;
}

function changesWhenRead(literal: string): boolean {
  const value = Number(literal);
  return Math.abs(value) === Infinity || (/^-?\d+$/.test(literal) && BigInt(value) !== BigInt(literal));
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Whether each is a whole input of this tool, and so neither another tool's nor a piece of one input. */
function areSeparateCalls(inputs: Input[], toolSchema: JsonSchema): boolean {
  const schema = portableSchema(toolSchema);
  const known = propertiesOf(schema);
  const open = Object.keys(known).length === 0 && schema.additionalProperties !== false;
  return inputs.every((input) => {
    const names = Object.keys(input);
    return (
      requiredOf(schema).every((name) => Object.hasOwn(input, name)) &&
      (open || names.every((name) => Object.hasOwn(known, name))) &&
      names.some((name) => Object.hasOwn(inputs[0]!, name))
    );
  });
}

/** Reads a call's arguments as the inputs that the model meant, or says why that would be a guess. */
export function readArguments(raw: string, schema: JsonSchema | undefined, maxDepth: number): Reading {
  const json = raw.trim();
  if (json === '' || json === 'null') return { inputs: [{}] };
  if (json.startsWith('"')) {
    const inner = parse(json);
    return typeof inner === 'string' ? readArguments(inner, schema, maxDepth) : notJson;
  }

  const pieces = split(json, maxDepth);
  if ('problem' in pieces) return pieces;
  const values = pieces.map(parse);
  if (!values.every(isRecord)) return notJson;

  // Some servers open with `{}`, or repeat the whole arguments at the end. Neither is a call of its own.
  const distinct = new Map(values.map((value) => [JSON.stringify(value), value]));
  if (distinct.size > 1) distinct.delete('{}');
  const inputs = [...distinct.values()];
  return inputs.length === 1 || (schema && areSeparateCalls(inputs, schema)) ? { inputs } : runTogether;
}
