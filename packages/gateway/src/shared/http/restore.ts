// The automatic restore: it puts back what one write changed, and nothing that others have changed since.
import { FaultError, ToolError } from '../../core/util/errors.ts';
import { canonical, isRecord } from '../../core/util/json.ts';

type Fields = Record<string, unknown>;

/** How a write relates to the record that its preview reads. */
export interface Restore {
  /** The values that the write sends, by the record's fields. */
  sent(input: any): Fields;
  /** The fields that it sets or empties. */
  fields(input: any, before: unknown): string[];
  /** The input that finds the record after the write, which may have renamed it. */
  moved?(input: any, before: unknown): unknown;
  /** Refuses a change that could not be taken back. */
  check(input: any, before: unknown): Promise<void>;
}

/** `after` is missing if the first try's outcome was unknown, or the record could not be read after it. */
export interface Kept {
  before: Fields;
  after?: Fields;
}

/** Many APIs leave out a field that is null. */
const same = (a: unknown, b: unknown): boolean => canonical(a ?? null) === canonical(b ?? null);

/** Servers trim texts, give decimals as texts, and write a time in their own zone. */
function normalised(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const text = value.trim();
  if (/^\d{4}-\d\d-\d\dT/.test(text)) return Date.parse(text) || text;
  return /^-?(0|[1-9]\d{0,11})(\.\d{1,3})?$/.test(text) ? Number(text) : text;
}

function merged(old: unknown, sent: unknown): unknown {
  if (!isRecord(old) || !isRecord(sent)) return sent;
  const all = Object.keys({ ...old, ...sent }).map((key) => [
    key,
    Object.hasOwn(sent, key) ? merged(old[key], sent[key]) : old[key],
  ]);
  return Object.fromEntries(all.filter(([key]) => sent[key as string] !== null));
}

/** A merge keeps the keys that it does not name, so those that the call added are named as null. */
export function withoutAdded(old: unknown, sent: unknown): unknown {
  if (!isRecord(old) || !isRecord(sent)) return old;
  const named = Object.entries(sent).map(([key, value]) => [
    key,
    Object.hasOwn(old, key) ? withoutAdded(old[key], value) : null,
  ]);
  return { ...old, ...Object.fromEntries(named) };
}

/** Whether `now` holds a key, at any depth, that `sent` added to `old`. */
function holdsAdded(old: unknown, sent: unknown, now: unknown): boolean {
  if (!isRecord(old) || !isRecord(sent) || !isRecord(now)) return false;
  return Object.keys(sent).some((key) =>
    Object.hasOwn(old, key) ? holdsAdded(old[key], sent[key], now[key]) : (now[key] ?? null) !== null,
  );
}

export interface Access {
  /** Reads the record as it is after the write. */
  read(): Promise<unknown>;
  /** Reads it once it has its old values. */
  readRestored(): Promise<unknown>;
  write(record: Fields, round: string): Promise<unknown>;
}

export async function restoreRecord(
  restore: Restore,
  { input, output, before, after }: Kept & { input: unknown; output: unknown },
  access: Access,
): Promise<void> {
  const sent = restore.sent(input);
  const touched = restore.fields(input, before).filter((one) => !same(before[one], (after ?? sent)[one]));
  const now = await access.read();
  if (!isRecord(now)) throw new ToolError('Nothing was undone, since the record could not be read.');
  const isOurs = (field: string): boolean => {
    const left = after ?? (isRecord(output) ? output : {});
    // The old value is there already if an earlier undo, of unknown outcome, went through.
    const known = [before, left].filter((one) => Object.hasOwn(one, field)).map((one) => one[field]);
    if (known.some((value) => same(value, now[field]))) return true;
    const asked = [sent[field], merged(before[field], sent[field])];
    return asked.some((value) =>
      after ? same(value, now[field]) : same(normalised(value), normalised(now[field])),
    );
  };
  const edited = touched.filter((field) => !isOurs(field));
  if (edited.length > 0)
    throw new ToolError(
      `Nothing was undone, since that would overwrite a later change to ${edited.join(', ')}.`,
    );
  const recordWith = (old: (field: string) => unknown): Fields => ({
    ...now,
    ...Object.fromEntries(touched.map((field) => [field, old(field)])),
  });
  const restored = recordWith((field) => before[field]);
  await restore.check(input, restored);
  await access.write(restored, 'undo');

  // Only the record can tell whether the server merges an object or replaces it.
  const withAdded = (record: any): string[] =>
    touched.filter((field) => holdsAdded(before[field], sent[field], record?.[field]));
  let left = withAdded(sent);
  if (left.length === 0) return;
  let cause: unknown;
  try {
    if ((left = withAdded(await access.readRestored())).length === 0) return;
    await access.write(
      recordWith((field) =>
        left.includes(field) ? withoutAdded(before[field], sent[field]) : before[field],
      ),
      'undo added keys',
    );
    if ((left = withAdded(await access.readRestored())).length === 0) return;
  } catch (error) {
    cause = error;
  }
  const message = `The old values are back, but what was added to ${left.join(', ')} may still be there.`;
  throw new FaultError({ kind: 'tool_error', message, inPart: true }, { cause });
}
