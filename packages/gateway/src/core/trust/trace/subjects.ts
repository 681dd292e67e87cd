import type { Dimension } from '../results/dimensions.ts';
import type { Group } from '../results/groups.ts';
import type { Sheet } from '../results/sheets.ts';
import type { Pick } from './picks.ts';

/** One reading of which rows of a sheet a figure is about. */
export interface Subject {
  sheet: Sheet;
  /** The calls first, then the names from the most telling down. */
  picks: Pick[];
  rows: Group;
  /** It has rows that are not the figure's own, so only its totals count, and not its single values. */
  wider?: boolean;
  /** The key of the filter that its rows have passed. */
  filter?: string;
}

const HOLDS = { own: 0, near: 1, loose: 2 };
const MOST_PICKS = 8;
const MOST_PARTS = 8;

function rowsOf(sheet: Sheet, picks: Pick[]): Group {
  return picks.reduce((group, { dimension, keys }) => group.where(dimension, keys), sheet.all);
}

const isInput = ({ field }: Dimension): boolean => field.includes('<\0');
const leafOf = ({ field }: Dimension): string => field.slice(field.lastIndexOf('\0') + 1);

/** Narrows by each name in turn. A name that would leave no row was about something else. */
function narrow(sheet: Sheet, call: Pick, named: Pick[]): Subject | undefined {
  const subject = { sheet, picks: [call], rows: rowsOf(sheet, [call]) };
  for (const pick of named) {
    const rows = subject.rows.where(pick.dimension, pick.keys);
    if (rows.rows.length > 0) Object.assign(subject, { rows, picks: [...subject.picks, pick] });
    // The row that is named is not in the cited step.
    else if (
      subject.picks.length === 1 &&
      pick.hold === 'own' &&
      !isInput(pick.dimension) &&
      subject.rows.distinct(pick.dimension) > 0
    )
      return undefined;
  }
  return subject;
}

/** With and without the loose names, and with each reading of a word that names two fields. */
function readings(named: Pick[]): Pick[][] {
  const loose = named.filter(({ hold }) => hold === 'loose');
  const firm = named.filter(({ hold }) => hold !== 'loose');
  const twins = named.filter((pick) =>
    named.some((other) => other.at === pick.at && other.dimension.field !== pick.dimension.field),
  );
  const all = [named];
  if (loose.length > 1) all.push(...loose.map((pick) => named.filter((other) => other !== pick)));
  if (loose.length > 0) all.push(firm);
  for (const field of new Set(twins.map(({ dimension }) => dimension.field)))
    for (const picks of [named, firm])
      all.push(picks.filter((pick) => pick.dimension.field === field || !twins.includes(pick)));
  return all;
}

/** Whether the figure's own row is named in another sheet's field of the same name, and is missing here. */
function lacksRow(sheet: Sheet, picks: Map<Dimension, Pick>, named: Pick[]): boolean {
  for (const { dimension, hold, at } of picks.values()) {
    if (hold !== 'own' || dimension.grain || isInput(dimension) || named.some((pick) => pick.at === at))
      continue;
    if (named.some((pick) => pick.hold === 'own' && !pick.dimension.grain)) return false;
    if (sheet.dimensions.some((own) => own.keys.length > 1 && leafOf(own) === leafOf(dimension))) return true;
  }
  return false;
}

export function subjectsOf(
  sheet: Sheet,
  picks: Map<Dimension, Pick>,
  cites: string[] | undefined,
): Subject[] {
  const keys = cites ? cites.filter((cite) => sheet.calls.keys.includes(cite)) : sheet.calls.keys;
  const named = sheet.dimensions
    .flatMap((dimension) => picks.get(dimension) ?? [])
    .toSorted((a, b) => HOLDS[a.hold] - HOLDS[b.hold] || b.dimension.keys.length - a.dimension.keys.length)
    .slice(0, MOST_PICKS);
  if (keys.length === 0 || lacksRow(sheet, picks, named)) return [];
  const call: Pick = { dimension: sheet.calls, keys, around: keys, hold: 'own', at: -1 };
  const subjects = readings(named).flatMap((reading) => narrow(sheet, call, reading) ?? []);
  return subjects.filter(
    (subject, index) =>
      subjects.findIndex(
        ({ rows, picks: used }) => rows === subject.rows && used.length === subject.picks.length,
      ) === index,
  );
}

/** The same subject with other keys for one name. Coarser periods of the same date go, so that January can follow December. */
export function moved({ sheet, picks, wider }: Subject, dimension: Dimension, keys: string[]): Subject {
  const coarser = (pick: Pick): boolean =>
    pick.dimension.field === dimension.field && pick.dimension.keys.length <= dimension.keys.length;
  const next = picks
    .map((pick) => (pick.dimension === dimension ? { ...pick, keys } : pick))
    .filter((pick) => pick.dimension === dimension || !coarser(pick));
  if (!next.some((pick) => pick.dimension === dimension))
    next.push({ dimension, keys, around: keys, hold: 'loose', at: -1 });
  const around = picks.some(
    (pick) => pick.dimension === dimension && pick.around === keys && keys.length > pick.keys.length,
  );
  return { sheet, picks: next, rows: rowsOf(sheet, next), wider: wider || around };
}

export function without({ sheet, picks }: Subject, drop: (pick: Pick) => boolean): Subject {
  const kept = picks.filter((pick, index) => index === 0 || !drop(pick));
  return { sheet, picks: kept, rows: rowsOf(sheet, kept), wider: true };
}

/** A subject that names several things stands for them together, for each alone, and for the periods from one to the other. */
export function partsOf(subject: Subject): Subject[] {
  let parts = [subject];
  for (const { dimension, keys, around } of subject.picks) {
    const choices = keys.length > 1 ? keys.slice(-MOST_PARTS).map((key) => [key]) : [];
    if (around.length > keys.length) choices.push(around);
    if (dimension.grain && keys.length === 2) {
      const [from = 0, to = 0] = keys.map((key) => dimension.keys.indexOf(key)).toSorted((a, b) => a - b);
      if (to - from > 1) choices.push(dimension.keys.slice(from, to + 1));
    }
    const more = parts.flatMap((part) => choices.map((choice) => moved(part, dimension, choice)));
    parts = [...parts, ...more.filter(({ rows }) => rows.rows.length > 0)].slice(0, MOST_PARTS * 3);
  }
  return parts;
}

/** The larger sets of rows that a subject is part of. */
export function wholesOf(subject: Subject, mayDrop: (pick: Pick) => boolean): Subject[] {
  const droppable = subject.picks.slice(1).filter(mayDrop);
  const wholes = droppable.map((pick) => without(subject, (other) => other === pick));
  if (droppable.length > 1)
    wholes.push(
      without(subject, (pick) => mayDrop(pick) && !pick.dimension.grain),
      without(subject, mayDrop),
    );
  return wholes.filter(({ rows }) => rows.rows.length > subject.rows.rows.length);
}

/** The dimensions that the answer leaves open, and along which the subject's rows differ. */
export function openDimensions({ sheet, picks, rows }: Subject): Dimension[] {
  if (rows.rows.length < 2) return [];
  const open = sheet.dimensions.filter(
    (dimension) =>
      dimension.keys.length > 1 && !dimension.derived && !picks.some((pick) => pick.dimension === dimension),
  );
  return open.slice(0, MOST_PICKS * 2).filter((dimension) => rows.distinct(dimension) > 1);
}

/** The pairs of row sets that a change or a difference may be between. */
export function pairsOf(subject: Subject): [Subject, Subject][] {
  const pairs: [Subject, Subject][] = [];
  let spelledOut = false;
  const add = (dimension: Dimension, a: string | undefined, b: string | undefined): void => {
    if (a === undefined || b === undefined || a === b) return;
    const pair: [Subject, Subject] = [moved(subject, dimension, [a]), moved(subject, dimension, [b])];
    if (pair.every(({ rows }) => rows.rows.length > 0)) pairs.push(pair);
  };
  for (const { dimension, keys, around } of subject.picks) {
    const [named, count] = [around.slice(-4), pairs.length];
    for (const [index, key] of named.entries())
      for (const other of named.slice(0, index))
        if (keys.includes(key) || keys.includes(other)) add(dimension, other, key);
    if (dimension !== subject.sheet.calls && pairs.length > count && named.length > 1) spelledOut = true;
    const [key] = keys;
    if (!key || keys.length > 1 || (named.length === 2 && spelledOut) || dimension === subject.sheet.calls)
      continue;
    if (dimension.grain) {
      const index = dimension.keys.indexOf(key);
      add(dimension, dimension.keys[index - 1], key);
      if (index === dimension.keys.length - 1 && index > 1) add(dimension, dimension.keys[0], key);
      add(
        dimension,
        key.replace(/^\d{4}/, (year) => String(Number(year) - 1)),
        key,
      );
      if (around.length === 1 && index === dimension.keys.length - 2)
        add(dimension, key, dimension.keys[index + 1]);
    } else if (dimension.keys.length === 2) add(dimension, ...(dimension.keys as [string, string]));
  }
  for (const dimension of openDimensions(subject)) {
    if (spelledOut && subject.picks.some((pick) => pick.dimension.field === dimension.field)) continue;
    if (!dimension.grain && subject.rows.distinct(dimension) > 2) continue;
    const keys = subject.rows.keys(dimension);
    add(dimension, keys.at(-2), keys.at(-1));
    if (keys.length > 2) add(dimension, keys[0], keys.at(-1));
  }
  return pairs;
}

/** Whether the rows of `part` are among those of `whole`, judged by the first. */
export function contains(whole: Subject, part: Subject): boolean {
  const row = part.rows.rows[0] ?? 0;
  return (
    whole.sheet === part.sheet &&
    whole.rows.rows.length > part.rows.rows.length &&
    whole.picks.every(({ dimension, keys }) => keys.includes(dimension.keyOf[row] ?? ''))
  );
}
