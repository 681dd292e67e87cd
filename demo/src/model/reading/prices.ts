import { products, type Product } from '../../shop/catalog.ts';
import { cues, findProducts } from './vocabulary.ts';

export interface Amount {
  kind: 'to' | 'by' | 'percent';
  value: number;
}

export interface PriceOrder {
  /** The order can be carried out once exactly one is left. */
  candidates: Product[];
  amount?: Amount;
  direction?: 'up' | 'down';
}

const figure =
  /(?<before>\bby |\bfrom |\bnot )?(?<![\w.])(?<minus>-)?\$? ?(?<digits>\d[\d,]*(?:\.\d+)?) ?(?<unit>%|percent|퍼센트|프로|dollars?|달러|불|만? ?원(?!두)|won|euros?)?(?<after> ?(?:으?로|에서|off))?/g;

export function directionOf(text: string): 'up' | 'down' | undefined {
  const [down, up] = [cues.down.test(text), cues.up.test(text)];
  return down === up ? undefined : down ? 'down' : 'up';
}

export function findAmounts(text: string): (Amount & { start: number })[] {
  return [...text.matchAll(figure)].flatMap(({ groups = {}, index: start }) => {
    const { before = '', minus = '', digits = '', unit = '', after = '' } = groups;
    // The old price is no order, and another currency is not guessed at.
    if (/from|not|에서/.test(before + after) || /원|won|euro/.test(unit)) return [];
    const value = Number(minus + digits.replaceAll(',', ''));
    if (/%|percent|퍼센트|프로/.test(unit)) return { kind: 'percent', value, start };
    const koreanStep = /[가-힣]/.test(text) && !after && directionOf(text);
    return { kind: before || after.includes('off') || koreanStep ? 'by' : 'to', value, start };
  });
}

/** Each product takes the amount that follows it, and the direction of its own clause. */
export function findPriceOrders(text: string): PriceOrder[] {
  const amounts = findAmounts(text);
  const mentions = findProducts(text);
  const everything = cues.all.test(text);
  if (mentions.length === 0) mentions.push({ candidates: everything ? products : [], start: 0 });
  let direction: PriceOrder['direction'];
  return mentions.flatMap(({ candidates, start }) => {
    const found = amounts.find((each) => each.start > start) ?? amounts.at(-1);
    const clause =
      text
        .slice(0, start)
        .split(/\band\b|, |고 /)
        .at(-1) + text.slice(start).split(/\band\b|, |고 /)[0]!;
    direction = directionOf(clause) ?? direction ?? directionOf(text);
    const order = { amount: found && { kind: found.kind, value: found.value }, direction };
    const groups = everything && candidates.length > 0 ? candidates.map((each) => [each]) : [candidates];
    return groups.map((group) => ({ candidates: group, ...order }));
  });
}
