import type { Cost } from '@agent-run/protocol';
import { html } from 'lit';
import { createTranslate } from '../../messages/translate.ts';

export const t = createTranslate('en');

const percents = new Intl.NumberFormat('en', { style: 'percent', maximumFractionDigits: 1 });
const compacts = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const moments = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });
const steps = {
  hour: new Intl.DateTimeFormat('en', {
    weekday: 'short',
    hour: 'numeric',
    minute: '2-digit',
    hourCycle: 'h23',
  }),
  day: new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeZone: 'UTC' }),
};

export const nothingYet = '–';
export const count = (value: number): string => value.toLocaleString('en');
export const counted = (value: number, one: string, many = `${one}s`): string =>
  `${count(value)} ${value === 1 ? one : many}`;
export const compact = (value: number | null): string =>
  value === null ? nothingYet : compacts.format(value);

/** Rounding never turns "nearly none" into none, or "nearly all" into all. */
export function percent(share: number | null): string {
  if (share === null) return nothingYet;
  if (share > 0 && share < 0.001) return '<0.1%';
  return share > 0.999 && share < 1 ? '>99.9%' : percents.format(share);
}

const cents = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
const fractions = new Intl.NumberFormat('en', {
  style: 'currency',
  currency: 'USD',
  maximumSignificantDigits: 2,
});

/** Most calls cost less than a cent. */
export const dollars = (usd: number | null): string =>
  usd === null ? nothingYet : (usd > 0 && usd < 0.0995 ? fractions : cents).format(usd);

export function money({ usd, known }: Cost): string {
  if (usd !== null) return dollars(usd);
  return known > 0 ? `${dollars(known)} + unknown` : 'Unknown';
}

export function duration(ms: number | null): string {
  if (ms === null) return nothingYet;
  return ms < 999.5 ? `${Math.round(ms)}ms` : t.duration(ms);
}

export const stepName = (at: number, step: keyof typeof steps): string => steps[step].format(at);

const spans = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export function ago(at: number): unknown {
  const ms = Date.now() - at;
  const [unit, size] = spans.find(([, least]) => ms >= least) ?? [];
  const text = unit ? `${counted(Math.floor(ms / size), unit)} ago` : 'just now';
  return html`<time datetime=${new Date(at).toISOString()} title=${moments.format(at)}>${text}</time>`;
}

export function moment(at: number): unknown {
  const iso = new Date(at).toISOString();
  return html`<time datetime=${iso} title=${iso}>${moments.format(at)}</time>`;
}
