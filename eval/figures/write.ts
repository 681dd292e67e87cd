// What the answers are written with. Nothing here comes from the checker: figures are computed from the
// data and formatted by Intl, and «» labels each amount.
import type { Evidence } from '../../packages/gateway/src/core/trust/types.ts';

export interface Case {
  answer: string;
  evidence: Evidence;
}

/** Answers, each with its question, that rest on the same calls. The calls are cited as 1, 2, 3 in order. */
export function given(
  calls: [input: unknown, output: unknown][],
  ...turns: [question: string, answer: string][]
): Case[] {
  const sources = calls.map(([input, output], index) => ({
    cite: index + 1,
    succeeded: output !== undefined,
    input,
    output,
  }));
  return turns.map(([question, answer]) => ({ answer, evidence: { sources, userWords: [question] } }));
}

export const digits = (value: number, places = 0): string =>
  Math.abs(value).toLocaleString('en-US', { minimumFractionDigits: places, maximumFractionDigits: places });
export const n = (value: number, places = 0, unit = ''): string => `«${digits(value, places)}${unit}»`;
export const usd = (value: number, places = 0, unit = ''): string => `«$${digits(value, places)}${unit}»`;
export const won = (value: number): string => n(value, 0, '원');
export const pct = (fraction: number, places = 1): string => n(fraction * 100, places, '%');
export const signed = (label: string, value: number): string => `«${value < 0 ? '−' : '+'}${label.slice(1)}`;
export const change = (from: number, to: number, places = 1): string =>
  signed(pct(to / from - 1, places), to - from);

/** `1억 2,300만 원`, rounded to 만. */
export function man(value: number): string {
  const units = Math.round(Math.abs(value) / 1e4);
  const [eok, rest] = [Math.floor(units / 1e4), units % 1e4];
  return `«${[eok && `${digits(eok)}억`, rest && `${digits(rest)}만`].filter(Boolean).join(' ')} 원»`;
}

/** A rise in percent. It throws if the data fell, so that an answer's words cannot disagree with its data. */
export function rose(from: number, to: number, places = 1): string {
  if (to <= from) throw new Error(`${from} to ${to} is no rise.`);
  return pct(to / from - 1, places);
}

export function fell(from: number, to: number, places = 1): string {
  if (to >= from) throw new Error(`${from} to ${to} is no fall.`);
  return pct(1 - to / from, places);
}

export const inEnglish = (date: string): string =>
  new Date(date).toLocaleDateString('en-US', { month: 'long', day: 'numeric', timeZone: 'UTC' });
export const inKorean = (date: string): string =>
  `${Number(date.slice(5, 7))}월 ${Number(date.slice(8, 10))}일`;
