import { monthsFrom } from '../../shop/calendar.ts';
import { count, dollars, percent, signed } from '../../shop/numbers.ts';
import type { Sales, SalesRow } from '../../shop/queries.ts';
import type { Inquiry } from '../job.ts';
import { among, comparedWith, type Cited } from './evidence.ts';
import { table, worked, type Finding } from './markdown.ts';
import type { Voice } from '../voice.ts';

type NamedRow = SalesRow & { name: string };

const several = (names: unknown[] | undefined): boolean => (names?.length ?? 0) > 1;

/** The grouping that the question asks for, outright or by naming several things of a kind. */
export const groupingOf = ({ by, products, channels }: Inquiry): Inquiry['by'] =>
  several(products) ? 'product' : several(channels) ? 'channel' : by;

export function rowsOf(sales: Sales, by: Inquiry['by'], inquiry: Inquiry, voice: Voice): NamedRow[] {
  if (by === 'month' && sales.by_month) {
    return sales.by_month.map((row) => ({ ...row, name: voice.period(monthsFrom(`${row.month}-01`, 0)) }));
  }
  if (by === 'channel') {
    return sales.by_channel.flatMap((row) =>
      among(inquiry.channels, row.channel) ? { ...row, name: row.channel } : [],
    );
  }
  return sales.by_product.flatMap((row) =>
    among(inquiry.products, row.product) ? { ...row, name: row.product } : [],
  );
}

export const groupName = (by: Inquiry['by'], { say }: Voice): string =>
  by === 'month' ? say('Month', '월') : by === 'channel' ? say('Channel', '채널') : say('Product', '제품');

export const changeCell = ({ change_percent: change }: SalesRow): string =>
  change === undefined ? '–' : signed(change, percent);

function salesTable(rows: NamedRow[], by: Inquiry['by'], voice: Voice): string {
  const { say } = voice;
  const columns = rows.some((row) => row.change_percent !== undefined) ? 4 : 3;
  return table(
    [groupName(by, voice), say('Units', '수량'), say('Revenue', '매출'), say('Change', '증감률')].slice(
      0,
      columns,
    ),
    rows.map((row) => [row.name, count(row.units), dollars(row.revenue), changeCell(row)].slice(0, columns)),
  );
}

/** The one product and the one channel that the figures are narrowed to. */
const narrowing = ({ products, channels }: Inquiry): string[] =>
  [products, channels].flatMap((names) => (names?.length === 1 ? names : []));

function movement(subject: string, row: SalesRow, sales: Cited<Sales>, voice: Voice): string {
  const { say, money, during } = voice;
  const { revenue, previous_revenue: before, change_percent: change } = row;
  const previous = comparedWith(sales);
  const opening = say(
    `${subject ? `${subject} revenue` : 'Revenue'} was **${money(revenue)}** ${during(sales)}`,
    `${during(sales)} ${subject ? `${subject} ` : ''}매출은 **${money(revenue)}**`,
  );
  if (!previous || before === undefined) return `${opening}${say('.', '입니다.')}${sales.cite}`;
  const earlier = say(`${money(before)} ${during(previous)}`, `${during(previous)} ${money(before)}`);
  if (!change) return `${opening}${say(`, against ${earlier}.`, `이고, ${earlier}였습니다.`)}${sales.cite}`;
  const moved = worked(`abs(change(${before}, ${revenue}))`, percent(change));
  return `${opening}${say(
    `, ${change < 0 ? 'down' : 'up'} **${moved}** from ${earlier}.`,
    `로, ${earlier}보다 **${moved}** ${change < 0 ? '감소' : '증가'}했습니다.`,
  )}${sales.cite}`;
}

/** How revenue moved, led by a correction where the question had it the wrong way round. */
export function headline(inquiry: Inquiry, sales: Cited<Sales>, voice: Voice): string[] {
  const by = groupingOf({ ...inquiry, by: undefined });
  const rows = by ? rowsOf(sales, by, inquiry, voice) : [{ ...sales.total, name: '' }];
  const sentences = rows.map((row) =>
    movement([row.name, ...narrowing(inquiry)].filter(Boolean).join(', '), row, sales, voice),
  );
  const sign = { up: 1, down: -1, none: 0 }[inquiry.premise ?? 'none'];
  if (!rows.every((row) => (row.revenue_change ?? 0) * sign < 0)) return sentences;
  const correction =
    sign < 0
      ? voice.say('Sales did not drop: they rose.', '매출은 줄지 않았고, 오히려 늘었습니다.')
      : voice.say('Sales did not rise: they fell.', '매출은 늘지 않았고, 오히려 줄었습니다.');
  return [`**${correction}**`, ...sentences];
}

export function salesFinding(inquiry: Inquiry, sales: Cited<Sales>, voice: Voice): Finding {
  const { say, units } = voice;
  const by = groupingOf(inquiry);
  const gist = headline(inquiry, sales, voice);
  if (by) return { gist, blocks: [gist.join(' '), salesTable(rowsOf(sales, by, inquiry, voice), by, voice)] };

  const { units: sold, previous_units: before } = sales.total;
  const volume = say(
    `The shop sold **${units(sold)}**${before === undefined ? '' : `, against ${units(before)} before`}.`,
    `판매량은 **${units(sold)}**${before === undefined ? '입니다' : `이고, 비교 기간에는 ${units(before)}였습니다`}.`,
  );
  gist.push(volume + sales.cite);
  return { gist, blocks: [gist.join(' ')] };
}

export function rankingFinding(inquiry: Inquiry, sales: Cited<Sales>, voice: Voice): Finding {
  const { say, money, units, during } = voice;
  const best = inquiry.topic === 'best';
  const by = groupingOf(inquiry) ?? (inquiry.products ? 'channel' : 'product');
  const measure = (row: SalesRow): number => (inquiry.inUnits ? row.units : row.revenue) * (best ? -1 : 1);
  const rows = rowsOf(sales, by, inquiry, voice)
    .toSorted((a, b) => measure(a) - measure(b))
    .slice(0, inquiry.limit || 5);
  const { name, revenue, units: sold } = rows[0]!;
  const within = narrowing(inquiry).length > 0 ? ` (${narrowing(inquiry).join(', ')})` : '';
  const lead = say(
    `By ${inquiry.inUnits ? 'units' : 'revenue'}, **${name}** came ${best ? 'first' : 'last'} ${during(sales)}${within}, with ${money(revenue)} from ${units(sold)}.`,
    `${during(sales)}${within} ${inquiry.inUnits ? '판매량' : '매출'} ${best ? '1위' : '최하위'}는 **${name}**입니다. 매출은 ${money(revenue)}, 판매량은 ${units(sold)}입니다.`,
  );
  return { gist: [lead], blocks: [lead + sales.cite, salesTable(rows, by, voice)] };
}
