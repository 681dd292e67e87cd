import type { Day, Period } from '../../shop/calendar.ts';
import type { Campaign, Channel, DraftKind, Product } from '../../shop/catalog.ts';
import { findNotice, type Notice } from './notice.ts';
import { findPeriods, numberOf, smallNumber, type Mention } from './periods.ts';
import { directionOf, findAmounts, findPriceOrders, type Amount, type PriceOrder } from './prices.ts';
import { findRefund, type RefundOrder } from './refunds.ts';
import {
  anyOf,
  campaignWords,
  channelWords,
  cues,
  draftWords,
  findProducts,
  hasStrayWord,
  named,
  withoutProducts,
} from './vocabulary.ts';

export type Language = 'en' | 'ko';
export type Topic = 'why' | 'sales' | 'best' | 'worst' | 'stock' | 'campaigns' | 'prices';

/** What a question is about. A field is absent when the words do not speak of it. */
export interface Focus {
  period?: Period;
  against?: Period | 'year_before';
  products?: Product[];
  channels?: Channel[];
  campaigns?: Campaign[];
  by?: 'product' | 'channel' | 'month';
  inUnits?: boolean;
  limit?: number;
}

/** What one message says, without regard to those before it. */
export interface Reading {
  language?: Language;
  topics: Topic[];
  focus: Focus;
  /** Which way the user believes that sales went. */
  premise?: 'up' | 'down';
  /** "And the month before?" */
  stepsBack: boolean;
  prices: PriceOrder[];
  refund?: RefundOrder;
  /** A figure on its own, as in "make it 25". */
  amount?: Amount;
  draft?: DraftKind;
  report?: boolean;
  notice?: Notice | false;
  unknownProduct?: string;
  unsupported: boolean;
  /** It has a word that the patterns do not know, which may be the very thing that it asks. */
  stray: boolean;
  manner: Record<'followUp' | 'also' | 'instead' | 'cancel', boolean>;
}

/** The patterns are made for a question, and some would take long over an essay. */
const readChars = 1000;

const yearBefore =
  /(?:the )?same (?:month|period|time|quarter) (?:last year|a year \w+)|(?:a|the) year (?:before|ago|earlier)|year[- ]o(?:n|ver)[- ]year|\byoy\b|(?<=(?:than|vs\.?|with|to|against) )last year|(?:전년|작년) ?(?:동월|동기|같은 ?(?:달|기간)|(?=대비|보다))/;
const periodBefore = /(?:previous|prior) month|month before(?! last)|전월|그 ?전 ?달/;
const setAside =
  /\b(?:instead of|rather than|, not) (?:the |to )?\S+(?: team| month| mug| beans)?|\S+(?<!지) ?(?:말고|대신|[이가] 아니라)/gi;
const noReport =
  /\b(?:no|without(?: a| the)?|skip the|don'?t (?:write|need|save|make) (?:a|the)) report\b|보고서[는를]? ?(?:빼|필요 ?없|없이|취소|(?:쓰|만들|작성하)지 ?[마말])\S*/;

const takesBack = /\b(?:cancel|undo|revert|don't|do not)\b|취소|되돌|지 ?마/;

function findTimes(text: string, mentions: Mention[], today: Day): Focus & { backwards?: boolean } {
  const [first, last] = [mentions[0], mentions.at(-1)];
  if (!first || !last) return {};
  const before = ({ start }: Mention): string => text.slice(0, start);
  const after = ({ end }: Mention): string => text.slice(end);
  const isBaseline = (mention: Mention): boolean =>
    /\b(?:than|vs\.?|versus|against|compar\w+ .*\b(?:to|with)) (?:in )?$/.test(before(mention)) ||
    /^ ?(?:보다|대비|(?:[과와]|이?랑|하고) 비교)/.test(after(mention));

  if (first === last) {
    const open = before(first).endsWith('since ') || /^ ?(?:부터|이후)/.test(after(first));
    if (open) return { period: { from: first.period.from, to: today } };
    return isBaseline(first) ? { against: first.period } : { period: first.period };
  }
  const ordered = mentions.toSorted((a, b) => a.period.from.localeCompare(b.period.from));
  const [early, late] = [ordered[0]!, ordered.at(-1)!];
  const joined = /^ ?(?:to|through|until|[-–~]|부터|에서) ?$/.test(text.slice(first.end, last.start));
  const spans =
    (joined || before(first).endsWith('between ')) && !cues.compare.test(text) && !directionOf(text);
  const whole = { from: early.period.from, to: late.period.to };
  if (mentions.length > 2) return { period: whole, by: 'month' };
  if (spans) return { period: whole };
  return { period: late.period, against: early.period, backwards: isBaseline(late) && !/비교/.test(text) };
}

function findGrouping(text: string): Focus['by'] {
  if (
    /\b(?:by|per|each|which|what|best|worst) month\b|\bmonthly\b|\btrend|월별|추이|(?:어느|몇) ?[달월]/.test(
      text,
    )
  )
    return 'month';
  if (
    /\b(?:by|per|each|which|what|best|worst|top) (?:sales )?channel|\bchannels\b|채널(?:별|[이은])/.test(text)
  )
    return 'channel';
  return /\b(?:by|per|each) product|(?:제품|상품)별/.test(text) ? 'product' : undefined;
}

function findTopics(text: string, focus: Focus): Topic[] {
  const sales = cues.sales.test(text);
  const topics: Topic[] = [];
  if (cues.stock.test(text)) topics.push('stock');
  if (cues.campaigns.test(text) || focus.campaigns) topics.push('campaigns');
  if (cues.why.test(text) && (sales || topics.length === 0)) {
    const aboutShop = sales || directionOf(text) || Object.keys(focus).length > 0 || cues.followUp.test(text);
    return aboutShop ? ['why'] : [];
  }
  const rank = cues.worst.test(text) ? 'worst' : cues.best.test(text) ? 'best' : undefined;
  const ranksGoods = sales || focus.by || focus.limit || /product|item|best-?sell|제품|상품|셀러/.test(text);
  if (rank && ranksGoods && !topics.includes('campaigns')) topics.unshift(rank);
  else if (cues.prices.test(text) && topics.length === 0) topics.push('prices');
  else if (sales && (topics.length === 0 || /\band\b|[과와랑] |하고 /.test(text))) topics.unshift('sales');
  return topics;
}

const notGoods =
  /^(?:we|you|i|it|they|things|all|each|every\w*|total|overall|our|the|this|that|last|units?|items?|products?|sales|shop|store|business|orders|channels?|month|week|year|were|was|did|do|have|are|of)$/;
const notKoreanGoods =
  /^(?:우리|저희|전체|총|가게|쇼핑몰|회사|왜|현재|지금|요즘|최근|그럼|그리고|그때|모든|제품|상품|채널|스토어|기간|동안|대비|보다|가장|제일|남은|어떤|어느|무슨|부터|까지)|^.$|[별의은는이가을를에서과와랑고한된간도만면게]$/;

function findUnknownProduct(text: string): string | undefined {
  const english =
    /\b(?:(?:sales|price|stock|revenue) (?:of|for)|how many) (?:the |our |an? )?([a-z]+)|\bhow (?:did|does|do) (?:the|our) ([a-z]+) sell/.exec(
      text,
    );
  const word = english?.[1] ?? english?.[2];
  if (word) return notGoods.test(word) ? undefined : word;
  const korean = /(?:^| )([가-힣]+) (?:매출|재고|판매량|가격)/.exec(text)?.[1];
  return korean && !notKoreanGoods.test(korean) ? korean : undefined;
}

const some = <Item>(items: Item[]): Item[] | undefined =>
  items.length > 0 ? [...new Set(items)] : undefined;

export function read(message: string, today: Day): Reading {
  const words = message.slice(0, readChars).normalize('NFC').replaceAll('’', "'").replaceAll(/\s+/g, ' ');
  const lower = words.toLowerCase();
  const { notice, rest: request } = findNotice(words.replaceAll(setAside, ' '));
  const language = /[가-힣]/.test(words) ? 'ko' : /[a-z]{2}/.test(withoutProducts(lower)) ? 'en' : undefined;
  const manner = {
    followUp: cues.followUp.test(request.toLowerCase()),
    also: cues.also.test(lower),
    instead: cues.instead.test(lower),
    cancel: false,
  };
  const refund = findRefund(request.toLowerCase());
  // An order's number is no year and its sum no price, so nothing else is looked for.
  if (refund)
    return {
      language,
      topics: [],
      focus: {},
      stepsBack: false,
      prices: [],
      refund,
      notice,
      unsupported: false,
      stray: false,
      manner,
    };
  const dated = request.toLowerCase().replace(noReport, ' ').replace(yearBefore, ' ');
  const { mentions, rest } = findPeriods(dated, today);
  const { backwards, ...times } = findTimes(dated, mentions, today);

  const kind =
    named(draftWords, rest)[0] ?? (cues.copy.test(rest) && !cues.report.test(rest) ? 'email' : undefined);
  const draft = cues.write.test(rest) ? kind : undefined;
  const text = draft ? rest.replace(draftWords[draft], ' ').replace(cues.copy, ' ') : rest;

  const limit = new RegExp(
    `(?:top|bottom|best|worst|상위|하위) ?(${smallNumber})|(${smallNumber}) ?(?:best|worst|개(?!월)|가지)`,
  ).exec(text);
  const stated: Focus = {
    by: findGrouping(text),
    ...times,
    ...(yearBefore.test(lower) && { against: 'year_before' }),
    products: some(findProducts(text).flatMap(({ candidates }) => candidates)),
    channels: some(named(channelWords, text)),
    campaigns: some(named(campaignWords, text)),
    inUnits: cues.units.test(text) || undefined,
    limit: limit ? numberOf(limit[1] ?? limit[2]!) : undefined,
  };
  const focus: Focus = Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== undefined));

  const amount = limit ? undefined : findAmounts(text).at(-1);
  // "Cancel the price change" asks for no work, and "Cancel that, set it to $5" does.
  const lastClause = text.split(/[,.;!] |\band\b|하고 /).findLast((clause) => clause.trim()) ?? '';
  const retracts = takesBack.test(lastClause) && notice === undefined && !cues.question.test(text);
  const ordersPrice =
    !draft &&
    cues.change.test(text) &&
    !cues.question.test(text) &&
    !retracts &&
    (cues.prices.test(text) || (!!amount && !!focus.products));
  const direction = directionOf(text);
  const plain = withoutProducts(text).replaceAll(
    new RegExp(`${anyOf(channelWords)}|${anyOf(campaignWords)}`, 'g'),
    '§',
  );

  return {
    language,
    topics: ordersPrice || draft || retracts ? [] : findTopics(text, focus),
    focus,
    premise: direction && backwards ? (direction === 'up' ? 'down' : 'up') : direction,
    stepsBack: periodBefore.test(text) && !cues.compare.test(text) && !focus.period,
    prices: ordersPrice ? findPriceOrders(text) : [],
    amount,
    draft,
    report: noReport.test(lower) ? false : cues.report.test(text) || undefined,
    notice,
    unknownProduct: focus.products ? undefined : findUnknownProduct(plain),
    unsupported: cues.unsupported.test(text) && !draft,
    stray: retracts || hasStrayWord(plain),
    manner: { ...manner, cancel: cues.cancel.test(text) },
  };
}
