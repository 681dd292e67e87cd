import type { Figure } from './figure.ts';
import { isPrecise } from './likeness.ts';

/** Which way the figure says that something moved, by its sign or its words. */
export const directionOf = ({ amount, cues }: Figure): number => amount.sign || cues.direction;

export const mayBeChange = ({ amount, cues }: Figure): boolean =>
  amount.sign !== 0 || (!cues.level && (cues.change || !cues.share));
export const mayBeShare = ({ amount, cues }: Figure): boolean =>
  cues.share || (amount.sign === 0 && (!cues.change || cues.level));

export const mayBeDifference = ({ amount, cues }: Figure): boolean =>
  amount.sign !== 0 ||
  amount.kind === 'points' ||
  isPrecise(amount) ||
  cues.change ||
  cues.result ||
  cues.other ||
  cues.share;

/** Offers a change in percent. A fall is measured from the larger value and a rise from the smaller. */
export function offerChange(figure: Figure, a: number, b: number): void {
  const [low, high] = [Math.min(a, b), Math.max(a, b)];
  const direction = directionOf(figure);
  if (direction >= 0) figure.search.offer(((high - low) / low) * 100);
  if (direction <= 0) figure.search.offer(((high - low) / high) * 100);
}

/** Offers what two values of one kind give as a percentage or a multiple. */
export function offerComparison(figure: Figure, a: number, b: number): void {
  const { amount, search } = figure;
  if (amount.kind === 'percent') {
    if (mayBeChange(figure)) offerChange(figure, a, b);
    if (!mayBeShare(figure)) return;
  } else if (amount.kind !== 'multiple' && (amount.kind !== 'plain' || amount.step >= 1 || amount.measure))
    return;
  const factor = amount.kind === 'percent' ? 100 : 1;
  search.offer((a / b) * factor);
  search.offer((b / a) * factor);
}
