import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { toJson } from './json.ts';

/** A job that yields wherever it can be paused. */
export type Work<Result = void> = Generator<void, Result, void>;

const TURN_MS = 4;
const JSON_SLICE = 256 * 1024;
const LIST_SLICE = 100;

/** Jobs stand in one line, so that a turn of the event loop is as short with many of them as with one. */
let line: Promise<unknown> = Promise.resolve();

/** Lets the event loop serve others every few milliseconds. */
export async function inTurns<Result>(work: Work<Result>, signal?: AbortSignal): Promise<Result> {
  for (let since = performance.now(); ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() - since < TURN_MS) continue;
    await (line = line.then(() => setImmediate()));
    signal?.throwIfAborted();
    since = performance.now();
  }
}

let steps = 0;

/** For a loop over rows, where a `yield` through several generators costs more than the row: true every so often. */
export const isDue = (): boolean => (steps = (steps + 1) % 64) === 0;

/** For a job that is known to be small. */
export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** `toJson` for a value that may hold the event loop: its long lists are written a few members at a time. */
export function* writeInSlices(value: unknown): Work<string> {
  const lists: unknown[][] = [];
  const gap = randomUUID();
  const [first, ...rest] = toJson(value, (item) =>
    Array.isArray(item) && item.length > LIST_SLICE && lists.push(item.slice()) ? gap : item,
  ).split(`"${gap}"`);
  const parts = [first];
  for (const [index, list] of lists.entries()) {
    for (let at = 0; at < list.length; at += LIST_SLICE)
      yield void parts.push(at ? ',' : '[', toJson(list.slice(at, at + LIST_SLICE)).slice(1, -1));
    parts.push(']', rest[index]);
  }
  return parts.join('');
}

/** Where the JSON string that opens at `start` closes. */
function endOfString(json: string, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return at;
}

/** `JSON.parse` for a text that would hold the event loop: a large list or object is parsed a few members at a time. */
export function* parseInSlices(text: string, levels = 6): Work<unknown> {
  const json = text.trim();
  const [open, close] = [json[0], json.at(-1)];
  if (json.length <= JSON_SLICE || levels === 0 || !/^(?:\[\]|\{\})$/.test(`${open}${close}`))
    return JSON.parse(json);
  const members: unknown[] = [];
  const take = (from: number, to: number): void => {
    if (to <= from) return;
    const part = JSON.parse(open + json.slice(from, to) + close) as unknown[];
    for (const member of open === '[' ? part : Object.entries(part)) members.push(member);
  };
  // `from` is where the members not yet parsed begin, and `start` where the last of them does.
  for (let at = 1, depth = 0, from = 1, start = 1, pause = 0; at < json.length; at++) {
    const char = json[at];
    if (at > pause) yield void (pause = at + JSON_SLICE);
    if (char === '"') at = endOfString(json, at);
    else if (char === '[' || char === '{') depth++;
    else if (depth === 0 && (char === ',' || at === json.length - 1)) {
      if (at - start > JSON_SLICE) {
        take(from, start - 1);
        const colon =
          open === '[' ? start - 1 : json.indexOf(':', endOfString(json, json.indexOf('"', start)));
        const value = yield* parseInSlices(json.slice(colon + 1, at), levels - 1);
        members.push(open === '[' ? value : [JSON.parse(json.slice(start, colon)), value]);
        from = at + 1;
      } else if (at - from > JSON_SLICE || char !== ',') {
        take(from, at);
        from = at + 1;
      }
      start = at + 1;
      if (char !== ',') return open === '[' ? members : Object.fromEntries(members as [string, unknown][]);
    } else if (char === ']' || char === '}') depth--;
  }
  throw new SyntaxError('The JSON has a bracket or a quote that is not closed.');
}
