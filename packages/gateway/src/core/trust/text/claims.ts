import { type Amount, findAmounts, isSmallCount, rescale } from './amounts.ts';
import { type Bounds, findBounds } from './bounds.ts';
import { type Cues, cuesOf } from './cues.ts';
import type { Passage, Span } from './passages.ts';
import { isWindow, periodKey } from './periods.ts';
import { isProposed } from './proposals.ts';
import { CURRENCIES, MEASURES, SCALES } from './units.ts';
import { SPELLED, wordsOf } from './words.ts';

/** An amount of the answer, in its setting. Offsets count from the start of the answer. */
export interface Claim {
  amount: Amount;
  cues: Cues;
  passage: Passage;
  /** The part of the passage that is about this amount rather than its neighbours. */
  clause: { start: number; end: number };
  /** What it is called: its column's header, or the words that lead up to it. */
  label: Span;
  /** Empty when nothing is cited for it. */
  cites: number[];
  /** The counts and periods of its passage that are not checked, which may have gone into it: "3 seats for $87". */
  counts: number[];
  /** Those of its sentence or row, then of the sentence before. */
  bounds: Bounds[];
  /** The writer chose it, as advice or as an assumption. */
  proposed: boolean;
  /** Set when it is a length of time: it matches the keys of results that hold such lengths. */
  period: RegExp | undefined;
  /** It says when, and not how long something took. */
  window: boolean;
}

const ID_HEADER =
  /^\s*(?:#|no\.?|rank|year|order|invoice|ticket|순위|연도)\s*$|\b(?:id|sku|code|zip|version|port)\b|\w #|번호|코드/i;
const HEADER_UNIT = /[([]([^()[\]]{1,24})[)\]]|(%)/g;
const PUNCTUATION = /[,;—→]| [-–/·] /;
const CONJUNCTION =
  /\b(?:and|but|while|whereas|versus|vs|against|compared|than)\b|(?<=\w.{0,60} )(?:to|from)\b/;

/** Applies a unit that is written once for many cells: `Revenue ($k)`, `(단위: 만 원)`. */
function applyUnits(amount: Amount, note: string): void {
  for (const [, inside, percent] of note.matchAll(HEADER_UNIT)) {
    for (const word of (inside ?? percent ?? '')
      .toLowerCase()
      .match(/[a-z]+|%p?|[$€£¥₩]|백만|[천만억원]|[가-힣]+/g) ?? []) {
      const bare = amount.kind === 'plain' && !amount.measure;
      const currency = CURRENCIES.get(word);
      const scales = amount.kind === 'money' || (bare && !MEASURES.has(word));
      if (scales && amount.scale === 1 && SCALES.has(word)) rescale(amount, SCALES.get(word) ?? 1);
      else if (!bare) continue;
      else if (currency) Object.assign(amount, { kind: 'money', currency });
      else if (word === '%') amount.kind = 'percent';
      else if (word === '%p' || word === 'pp') amount.kind = 'points';
      else amount.measure = MEASURES.get(word);
    }
  }
}

/** Where the words between two amounts stop being about the first, or -1 if both share them. */
function cutIn(gap: string): number {
  const outside = gap.replace(/\([^()]*\)/g, (aside) => '_'.repeat(aside.length));
  const cut = outside.search(PUNCTUATION);
  if (cut >= 0) return cut;
  // Korean names a thing before its figure, so everything past the figure's own ending is the next one's.
  if (/[가-힣]/.test(outside)) return /^ ?\(/.test(outside) ? -1 : outside.search(/\s/);
  return outside.search(CONJUNCTION);
}

export function claimsOf(passage: Passage): Claim[] {
  const { text, start, cell, citations } = passage;
  const found = findAmounts(text);
  if (cell && found.length > 0) {
    const caption = passage.earlier.map(
      (span) => /[([](?:단위|in )[^)\]]{1,20}[)\]]/.exec(span.text)?.[0] ?? '',
    );
    for (const amount of found)
      applyUnits(
        amount,
        `${cell.header.text} ${cell.rowLabel.start === start ? '' : cell.rowLabel.text.replace(/[\d.]+%/g, '')} ${caption.join('')}`,
      );
  }
  const isId = (amount: Amount): boolean =>
    !!cell && amount.kind === 'plain' && ID_HEADER.test(cell.header.text);
  const inPassing = (amount: Amount): boolean =>
    isSmallCount(amount) || (isWindow(text, amount) && !periodKey(text, amount));
  const amounts = found.filter((amount) => !inPassing(amount) && !isId(amount));
  if (amounts.length === 0) return [];
  const spelled = wordsOf(text).flatMap((word) => SPELLED.get(word) ?? []);
  const counts = [
    ...found.filter((each) => inPassing(each) && each.value > 1).map(({ value }) => value),
    ...spelled,
  ].slice(0, 4);

  const cuts = amounts.slice(1).flatMap((amount, index) => {
    const from = amounts[index]?.end ?? 0;
    const cut = cutIn(text.slice(from, amount.start));
    return cut < 0 ? [] : [from + cut];
  });

  const bounding = cell ? [passage, cell.rowLabel, cell.header] : [passage, ...passage.earlier.slice(0, 1)];
  const bounds = bounding.flatMap((span) => findBounds(span.text));

  return amounts.map((amount, index) => {
    const from = cuts.findLast((cut) => cut <= amount.start) ?? 0;
    const to = cuts.find((cut) => cut >= amount.end) ?? text.length;
    const leadStart = Math.max(from, amounts[index - 1]?.end ?? 0, amount.start - 120);
    const before = text.slice(leadStart, amount.start);
    const after = text.slice(amount.end, Math.min(amounts[index + 1]?.start ?? text.length, amount.end + 60));
    // A citation covers what comes before it. What follows the last one is not cited.
    const covered = citations.some((citation) => citation.start >= amount.end);
    const own = covered ? citations.map(({ cite }) => cite) : [];
    return {
      amount: { ...amount, start: start + amount.start, end: start + amount.end },
      cues: cuesOf(before, after, cell ? `${cell.header.text} ${cell.rowLabel.text}` : ''),
      passage,
      clause: { start: start + from, end: start + to },
      label: cell?.header ?? { start: start + leadStart, text: leadStart === from ? before : '' },
      cites: covered ? own : passage.sharedCites,
      counts,
      bounds,
      proposed: isProposed(amount, passage),
      period: periodKey(text, amount),
      window: isWindow(text, amount),
    };
  });
}
