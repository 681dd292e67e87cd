import { COUNTED, CURRENCIES, type Measure, MEASURES, SCALES } from '../text/units.ts';
import { stem } from '../text/words.ts';

/** What a key says about the numbers under it. A `rate` may be a percentage, a fraction or a price. */
export interface Field {
  kind: 'id' | 'percent' | 'rate' | 'money' | 'count' | 'unknown';
  /** The words of its own key, without units. */
  words: string[];
  /** 0.01 for `price_cents`, 1,000,000 for `revenue_millions`. */
  scale: number;
  currency?: string | undefined;
  measure?: Measure | undefined;
}

const ID =
  /(?:^| )(?:id|ids|uuid|sku|zip|code|phone|version|timestamp|port|no)$|^(?:year|fiscal year|rank|index)$|(?:번호|코드|연도)$/;
const PERCENT = /\b(?:pct|percent|percentage|pp)\b|%|퍼센트/;
const RATE =
  /\b(?:rate|rates|ratio|share|margin|growth|change|delta|ctr|cvr|roi|yield|apr|apy|churn|retention|uptime|availability|utili[sz]ation|occupancy|discount|probability|humidity|accuracy|coverage|conversion|progress|cpu|memory|[myqw]o[myqw])\b|[율률]|비중|습도|금리/;
const MONEY =
  /\b(?:revenue|price|cost|costs|spend|spent|fee|fees|salary|profit|income|budget|mrr|arr|gmv|fare|rent|cents)\b|매출|금액|가격|단가|비용|요금|예산|급여/;
const COUNT = /\b(?:count|qty|quantity|num|stock|headcount|on hand)\b|수량|건수|재고|인원|판매량/;

export function fieldOf(path: string): Field {
  const [name = '', parent = ''] = path
    .split('\0')
    .slice(-2)
    .toReversed()
    .map((key) =>
      key
        .slice(0, 80)
        .replace(/(?<=[a-z])(?=[A-Z])|[^\p{L}\d%$€£₩]+/gu, ' ')
        .trim()
        .toLowerCase(),
    );
  const parts = name.split(' ');
  const last = parts.at(-1) ?? '';
  const currency = [...parts, ...parent.split(' ')]
    .map((part) => (part === 'won' ? undefined : CURRENCIES.get(part)))
    .find(Boolean);
  const money = !!currency || MONEY.test(name);
  const scaleWord =
    parts.length > 1 && (money || !MEASURES.has(last))
      ? parts.find((part, index) => index > 0 && SCALES.has(part))
      : undefined;
  const measure =
    money || parts.includes('per') || name === 'min' || name === 'day' ? undefined : MEASURES.get(last);

  let kind: Field['kind'] = 'unknown';
  if (ID.test(name)) kind = 'id';
  else if (PERCENT.test(name)) kind = 'percent';
  else if (RATE.test(name)) kind = 'rate';
  else if (money) kind = COUNT.test(name) && !currency && !MONEY.test(last) ? 'count' : 'money';
  else if ((COUNT.test(name) && !/value/.test(name)) || (COUNTED.test(last) && !parts.includes('per')))
    kind = 'count';
  else if (PERCENT.test(parent) || RATE.test(parent)) kind = 'rate';

  const words = parts.filter(
    (part) => part && part !== scaleWord && !CURRENCIES.has(part) && !/^(?:pct|cents)$/.test(part),
  );
  const scale = parts.includes('cents')
    ? 0.01
    : parts.includes('micros')
      ? 1e-6
      : (SCALES.get(scaleWord ?? '') ?? 1);
  return { kind, words: words.map(stem), scale, currency, measure };
}
