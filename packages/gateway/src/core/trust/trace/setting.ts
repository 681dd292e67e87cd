import type { Amount } from '../text/amounts.ts';
import type { Bounds } from '../text/bounds.ts';
import type { Figure } from './figure.ts';
import { lineageOf } from './term.ts';

/** What the user wrote, the latest first. */
export interface Asked {
  amounts: Amount[];
  /** Of the latest message. */
  bounds: Bounds[];
  words: Set<string>;
}

/** What stands around a figure. Only traced figures are in it, so that invented ones cannot support each other. */
export interface Setting {
  /** In its sentence or table row, nearest first. */
  beside: Figure[];
  /** The others, nearest first. */
  around: Figure[];
  /** Runs of like figures in its block and the ones next to it: a table's columns, the same place in each list item. */
  runs: Figure[][];
  /** The fields, formulas and filters of the closest figures, which this one is likely to use again. */
  used: Set<string | undefined>;
  asked: Asked;
}

const REACH = 60;
const MOST_BESIDE = 10;

export function settingOf(figures: Figure[], index: number, asked: Asked, widely: boolean): Setting {
  const { passage } = figures[index] ?? {};
  const [beside, around]: [Figure[], Figure[]] = [[], []];
  for (let distance = 1; distance <= (widely ? REACH : MOST_BESIDE); distance++)
    for (const other of [figures[index - distance], figures[index + distance]]) {
      if (!other?.trace) continue;
      const together = passage?.cell ? other.passage.line === passage.line : other.passage === passage;
      (together && beside.length < MOST_BESIDE ? beside : around).push(other);
    }

  const origins = [...beside, ...around.slice(0, MOST_BESIDE)].flatMap(({ trace }) =>
    trace?.sure ? lineageOf(trace.origin) : [],
  );
  const used = new Set(origins.flatMap(({ field, subject }) => [field, subject?.filter]));
  if (!widely) return { beside, around, runs: [], used, asked };

  const places = new Map<string, number>();
  const placeOf = ({ passage: { block, line, cell }, amount: { kind } }: Figure): string => {
    const onLine = `${line} ${cell?.column} ${kind}`;
    places.set(onLine, (places.get(onLine) ?? 0) + 1);
    return `${block} ${cell?.column} ${kind} ${places.get(onLine)}`;
  };
  const close = figures
    .slice(Math.max(0, index - REACH * 3), index + REACH * 3)
    .filter((other) => Math.abs(other.passage.block - (passage?.block ?? 0)) <= 1);
  const runs = [...Map.groupBy(close, placeOf).values()]
    .map((run) =>
      run.filter(({ trace, cues, amount }) => trace && (!cues.total || amount.kind === 'percent')),
    )
    .filter(({ length }) => length > 1);
  return { beside, around, runs, used, asked };
}
