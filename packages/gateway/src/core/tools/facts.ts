// A tool's `preview`, and whether it still says what a person was shown.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Limits } from '../config/limits.ts';
import type { LookupContext } from '../config/types.ts';
import { within } from '../util/deadline.ts';
import type { Hide } from '../util/hide.ts';
import { canonical, isRecord, shrink, toJson } from '../util/json.ts';
import { SchemaError } from './authorise.ts';
import { maskSecrets } from './secrets.ts';
import type { ReadyTool } from './tool.ts';

/** What an approval showed, and when that was looked up. */
export interface Shown {
  facts?: unknown;
  at: number;
  /** It was asked because the facts had changed. */
  hadChanged?: boolean;
}

export interface PreviewScope {
  limits: Limits;
  signal?: AbortSignal;
  hide: Hide;
  contextOf(signal: AbortSignal): LookupContext;
}

/** The facts as an approval shows them. */
export async function lookUpFacts(tool: ReadyTool, input: unknown, scope: PreviewScope): Promise<unknown> {
  const { definition, schema, previewMs = scope.limits.toolMs } = tool;
  if (!definition.preview) return undefined;
  const facts = await within(previewMs, scope.signal, async (signal) => {
    // Parsed for this look alone, since `preview` could change its argument.
    const parsed = await schema.parse(structuredClone(input));
    if ('problem' in parsed) throw new SchemaError(parsed.problem);
    return scope.hide(await definition.preview?.(parsed.value, scope.contextOf(signal)));
  }).catch((error: unknown) => Promise.reject(scope.hide(error)));
  if (facts === undefined) return undefined;
  const json = tool.prepares ? toJson(facts) : maskSecrets(toJson(facts), definition);
  return shrink(JSON.parse(json), scope.limits.shownBytes);
}

const timeOfDay = /(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?/;
const halfDay = 12 * 3600;
/** For the time that a look takes, and clocks that differ. */
const slackSeconds = 5;

/** Whether a time, such as "valid until 15:04", has only moved on with the clock. */
function keptTime(then: unknown, now: unknown, seconds: number): boolean {
  if (typeof then === 'number' && typeof now === 'number') {
    // Seconds or milliseconds since 1970, within a month of today.
    return [1, 1000].some(
      (unit) =>
        Math.abs(now / unit - Date.now() / 1000) < 62 * halfDay &&
        now > then &&
        Math.abs((now - then) / unit - seconds) <= slackSeconds,
    );
  }
  if (typeof then !== 'string' || typeof now !== 'string') return false;
  const [from, to] = [timeOfDay.exec(then), timeOfDay.exec(now)];
  if (!from || !to || then.replace(from[0], '') !== now.replace(to[0], '')) return false;
  const secondsOf = ([, h, m, s = '0']: string[]): number => Number(h) * 3600 + Number(m) * 60 + Number(s);
  const moved = (secondsOf(to) - secondsOf(from) + 2 * halfDay) % halfDay;
  return moved > 0 && Math.abs(moved - (seconds % halfDay)) <= slackSeconds + (to[3] ? 0 : 60);
}

/** Down to single words, so that a quote's id hides no price that stands beside it. */
function partsOf(value: unknown): unknown[] {
  if (isRecord(value))
    return Object.keys(value)
      .toSorted()
      .flatMap((key) => [key, value[key]]);
  if (Array.isArray(value)) return value;
  return typeof value === 'string' && /\s/.test(value) ? value.split(/\s+/) : [];
}

const same = (a: unknown, b: unknown): boolean => canonical(a) === canonical(b);

/** Of three looks at a fact, the first `seconds` before the others. One that differs at every look has not changed. */
export function hasChanged(shown: unknown, first: unknown, second: unknown, seconds: number): boolean {
  if (same(shown, second)) return false;
  const [a, b, c] = [partsOf(shown), partsOf(first), partsOf(second)];
  if (a.length !== b.length || b.length !== c.length) return a.length === b.length || b.length === c.length;
  if (a.length > 0) return a.some((part, index) => hasChanged(part, b[index], c[index], seconds));
  return (same(shown, first) || same(first, second)) && !keptTime(shown, second, seconds);
}

/** Long enough for whatever counts seconds to move. */
const tickMs = 1100;

/** Looks again, and gives the facts if they are no longer those that were shown. */
export async function changedFacts(
  tool: ReadyTool,
  input: unknown,
  shown: Shown,
  scope: PreviewScope,
): Promise<{ facts: unknown } | undefined> {
  const first = await lookUpFacts(tool, input, scope);
  if (same(first, shown.facts)) return undefined;
  // A fact that changes twice running may move by itself, only slowly, and asking about it would never end.
  if (shown.hadChanged) await sleep(tickMs, undefined, { signal: scope.signal });
  const facts = await lookUpFacts(tool, input, scope);
  return hasChanged(shown.facts, first, facts, (Date.now() - shown.at) / 1000) ? { facts } : undefined;
}

/** The same question for a tool that `prepares`, which answers it itself. False for any other. */
export async function isPreparedOutdated(
  tool: ReadyTool,
  input: unknown,
  shown: Shown | undefined,
  scope: PreviewScope,
): Promise<boolean> {
  const { prepares, previewMs = scope.limits.toolMs } = tool;
  return (
    !!prepares &&
    within(previewMs, scope.signal, (signal) =>
      prepares.isOutdated(input, !!shown?.hadChanged, scope.contextOf(signal)),
    )
  );
}
