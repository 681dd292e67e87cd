import { type Amount, findAmounts } from './amounts.ts';
import { hedgeOf } from './cues.ts';

/** Limits that a text puts on some rows: "over $500", "31–60 days", "4 or 5", 30대. */
export interface Bounds {
  low?: Amount;
  high?: Amount;
}

const RANGE = /^ ?(?:[-–~]|to|or) ?$/;

export function findBounds(text: string): Bounds[] {
  const amounts = findAmounts(text);
  return amounts.flatMap((amount, index): Bounds[] => {
    const [before, after] = [text.slice(0, amount.start).slice(-20), text.slice(amount.end, amount.end + 20)];
    const next = amounts[index + 1];
    if (next && next.value > amount.value && (next.kind === amount.kind || amount.kind === 'plain')) {
      const gap = text.slice(amount.end, next.start);
      if (
        (RANGE.test(gap) && !/from $/i.test(before)) ||
        /between $/i.test(before) ||
        /^\S{0,2} ?이상 $/.test(gap)
      )
        return [{ low: amount, high: next }];
    }
    if (after.startsWith('대') && /^[1-9]0$/.test(String(amount.value)) && !/^대 ?이[상하]/.test(after))
      return [{ low: amount, high: { ...amount, value: amount.value + 9 } }];
    const hedge = hedgeOf(before, after);
    return hedge === 'over' ? [{ low: amount }] : hedge === 'under' ? [{ high: amount }] : [];
  });
}
