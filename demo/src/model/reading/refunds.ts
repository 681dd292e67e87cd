import { findAmounts } from './prices.ts';
import { cues } from './vocabulary.ts';

export interface RefundOrder {
  order: number;
  /** Absent for the whole order. */
  amount?: number;
}

const orderNumber =
  /(?:\border (?:number |no\.? )?#?|#|주문 ?(?:번호)? ?)(\d{1,9})\b|\b(\d{1,9}) ?번(?: ?주문)?/g;
const declines = /\b(?:don't|do not|no|not|never|cancel)\b|하지 ?[마말]|취소/;

/** Money is not guessed at: it takes one order's number, and either no other figure or one sum in dollars. */
export function findRefund(text: string): RefundOrder | undefined {
  const [named, ...others] = text.matchAll(orderNumber);
  const rest = text.replaceAll(orderNumber, ' ');
  if (!named || others.length > 0 || !/\brefund\b|환불/.test(rest)) return undefined;
  if (cues.question.test(rest) || declines.test(rest) || /\bhalf\b|절반|반만/.test(rest)) return undefined;
  const order = Number(named[1] ?? named[2]);
  if (!/\d/.test(rest)) return { order };
  const [amount, ...more] = findAmounts(rest);
  const inDollars = /\$|dollar|달러/.test(rest) && amount?.kind !== 'percent';
  return amount && inDollars && more.length === 0 ? { order, amount: amount.value } : undefined;
}
