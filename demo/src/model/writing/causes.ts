import { lengthOf } from '../../shop/calendar.ts';
import { dollars, signed } from '../../shop/numbers.ts';
import type { Sales, SalesRow } from '../../shop/queries.ts';
import type { Inquiry } from '../job.ts';
import { comparedWith, type Cited, type Evidence } from './evidence.ts';
import { bullets, table, type Finding } from './markdown.ts';
import { campaignRows, pause, stockOut, stockRows } from './operations.ts';
import { changeCell, groupingOf, groupName, headline, rowsOf } from './sales.ts';
import type { Voice } from '../voice.ts';

interface Cause {
  /** Which way it pushes sales. */
  sign: number;
  fact: string;
  /** The product or channel that it bears on, with its sales. */
  subject: string;
  row?: SalesRow;
}

function findCauses(inquiry: Inquiry, { sales, marketing, inventory }: Evidence, voice: Voice): Cause[] {
  const { say, days } = voice;
  const causes: Cause[] = [];
  for (const row of inventory ? stockRows(inquiry, inventory) : []) {
    const { product, previous_days_out_of_stock: before = 0 } = row;
    const sign = Math.sign(before - row.days_out_of_stock);
    const recovery = say(
      `**${product} was back in stock**, after ${days(before)} out of stock in the earlier period.`,
      `**${product} 재고가 회복**되었습니다. 비교 기간에는 ${days(before)} 동안 품절이었습니다.`,
    );
    const fact = (sign < 0 ? stockOut(row, voice) : recovery) + inventory?.cite;
    causes.push({
      sign,
      fact,
      subject: product,
      row: sales?.by_product.find((each) => each.product === product),
    });
  }
  for (const row of marketing ? campaignRows(inquiry, marketing) : []) {
    const { campaign, channel, previous_days_paused: before = 0 } = row;
    const sign = Math.sign(before - row.days_paused);
    const recovery = say(
      `**The ${campaign} campaign ran again**, after ${days(before)} paused in the earlier period.`,
      `**${campaign} 캠페인이 재개**되었습니다. 비교 기간에는 ${days(before)} 동안 중단되었습니다.`,
    );
    const fact = (sign < 0 ? pause(row, voice) : recovery) + marketing?.cite;
    const subject = say(`the ${channel} channel`, `${channel} 채널`);
    causes.push({ sign, fact, subject, row: sales?.by_channel.find((each) => each.channel === channel) });
  }
  return causes;
}

/** Said only where the subject's revenue did move the way that the cause would push it. */
function effect({ sign, subject, row }: Cause, { say, money }: Voice, cite = ''): string {
  if (row?.previous_revenue === undefined || Math.sign(row.revenue_change ?? 0) !== sign) return '';
  const [before, after] = [money(row.previous_revenue), money(row.revenue)];
  return say(
    ` Revenue from ${subject} ${sign < 0 ? 'fell' : 'rose'} from ${before} to ${after}.${cite}`,
    ` ${subject} 매출은 ${before}에서 ${after}로 ${sign < 0 ? '줄었' : '늘었'}습니다.${cite}`,
  );
}

function unexplained(sales: Cited<Sales>, { marketing, inventory }: Evidence, { say }: Voice): string {
  const previous = comparedWith(sales)!;
  const longer = Math.sign(lengthOf(sales) - lengthOf(previous));
  const sentences = [
    inventory && say('No stock-out explains it.', '품절로는 설명되지 않습니다.') + inventory.cite,
    marketing &&
      say('No paused campaign explains it.', '캠페인 중단으로는 설명되지 않습니다.') + marketing.cite,
    longer === Math.sign(sales.total.revenue_change ?? 0) &&
      say(
        `The period has ${longer < 0 ? 'fewer' : 'more'} days than the earlier one, which plays a part.`,
        `비교 기간보다 날수가 ${longer < 0 ? '적은' : '많은'} 영향은 있습니다.`,
      ),
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Why sales moved: the stock-outs and pauses that push the way that they went. */
export function causesFinding(inquiry: Inquiry, evidence: Evidence, voice: Voice): Finding {
  const { say } = voice;
  const { sales } = evidence;
  const lead = sales ? headline(inquiry, sales, voice) : [];
  const change = sales?.total.revenue_change;
  const causes = findCauses(inquiry, evidence, voice).filter(({ sign }) =>
    change ? sign === Math.sign(change) : sign !== 0,
  );

  const blocks = [lead.join(' ')];
  if (causes.length > 0) {
    const title = change ? say('Likely causes', '유력한 원인') : say('What happened', '확인된 사실');
    blocks.push(
      `### ${title}`,
      bullets(causes.map((cause) => cause.fact + effect(cause, voice, sales?.cite))),
    );
  } else if (sales && change) blocks.push(unexplained(sales, evidence, voice));
  else if (!sales)
    blocks.push(say('What I could read shows no cause.', '조회한 자료에서는 원인을 찾지 못했습니다.'));

  if (sales && change) {
    const by = groupingOf({ ...inquiry, by: undefined }) ?? (inquiry.products ? 'channel' : 'product');
    const movers = rowsOf(sales, by, inquiry, voice)
      .toSorted((a, b) => Math.abs(b.revenue_change ?? 0) - Math.abs(a.revenue_change ?? 0))
      .slice(0, 4);
    const head = [groupName(by, voice), say('Revenue change', '매출 증감') + sales.cite, '%'];
    const rows = movers.map((row) => [row.name, signed(row.revenue_change ?? 0, dollars), changeCell(row)]);
    blocks.push(`### ${say('Largest changes', '변화가 큰 항목')}`, table(head, rows));
  }
  return { blocks, gist: [...lead, ...causes.map(({ fact }) => fact)] };
}
