import type { Day } from '../../shop/calendar.ts';
import { count, dollars } from '../../shop/numbers.ts';
import {
  isLow,
  type CampaignRow,
  type Inventory,
  type Marketing,
  type StockRow,
} from '../../shop/queries.ts';
import type { Inquiry } from '../job.ts';
import { among, type Cited } from './evidence.ts';
import { table, type Finding } from './markdown.ts';
import type { Voice } from '../voice.ts';

const when = (from: Day | null, to: Day | null, voice: Voice): string =>
  from && to ? ` (${voice.period({ from, to })})` : '';

export function stockOut(row: StockRow, voice: Voice): string {
  const length = voice.days(row.days_out_of_stock);
  const dates = when(row.out_from, row.out_to, voice);
  return voice.say(
    `**${row.product} was out of stock** for ${length}${dates}.`,
    `**${row.product} 품절**이 ${length} 동안 이어졌습니다${dates}.`,
  );
}

export function pause(row: CampaignRow, voice: Voice): string {
  const length = voice.days(row.days_paused);
  const dates = when(row.paused_from, row.paused_to, voice);
  return voice.say(
    `**The ${row.campaign} campaign was paused** for ${length}${dates}.`,
    `**${row.campaign} 캠페인이 중단**된 기간은 ${length}입니다${dates}.`,
  );
}

export const stockRows = (inquiry: Inquiry, inventory: Inventory): StockRow[] =>
  inventory.products.filter((row) => among(inquiry.products, row.product));

export const campaignRows = (inquiry: Inquiry, marketing: Marketing): CampaignRow[] =>
  marketing.campaigns.filter(
    (row) => among(inquiry.campaigns, row.campaign) && among(inquiry.channels, row.channel),
  );

export function stockFinding(inquiry: Inquiry, inventory: Cited<Inventory>, voice: Voice): Finding {
  const { say, units } = voice;
  const rows = stockRows(inquiry, inventory);
  const day = voice.period({ from: inventory.to, to: inventory.to });
  const gist = rows.filter((row) => row.days_out_of_stock > 0).map((row) => stockOut(row, voice));
  if (gist.length === 0 && inventory.from !== inventory.to) {
    gist.push(
      say(
        `There was no stock-out ${voice.during(inventory)}.`,
        `${voice.during(inventory)}에는 품절이 없었습니다.`,
      ),
    );
  }

  const level = (row: StockRow): string =>
    say(
      `${row.product} had **${units(row.in_stock)}** in stock on ${day}, and is reordered at ${units(row.reorder_at)}.`,
      `${day} 기준 ${row.product} 재고는 **${units(row.in_stock)}**이고, 재주문 기준은 ${units(row.reorder_at)}입니다.`,
    );
  const low = voice.list(rows.filter(isLow).map((row) => `**${row.product}** (${units(row.in_stock)})`));
  if (inquiry.products) gist.push(...rows.map(level));
  else if (low)
    gist.push(say(`Low on stock on ${day}: ${low}.`, `${day} 기준 재고가 부족한 제품은 ${low}입니다.`));
  else gist.push(say(`Nothing was low on stock on ${day}.`, `${day} 기준 재고가 부족한 제품은 없습니다.`));

  const levels = table(
    [say('Product', '제품'), say('In stock', '재고'), say('Reorder at', '재주문 기준')],
    rows
      .toSorted((a, b) => a.in_stock / a.reorder_at - b.in_stock / b.reorder_at)
      .map((row) => [row.product, count(row.in_stock), count(row.reorder_at)]),
  );
  const text = gist.map((sentence) => sentence + inventory.cite).join(' ');
  return { gist, blocks: inquiry.products ? [text] : [text, levels] };
}

export function priceFinding(inquiry: Inquiry, inventory: Cited<Inventory>, { say, money }: Voice): Finding {
  const rows = stockRows(inquiry, inventory);
  const gist = rows.map(({ product, price }) =>
    say(`${product} now costs **${money(price)}**.`, `${product} 현재 가격은 **${money(price)}**입니다.`),
  );
  if (inquiry.products) return { gist, blocks: [gist.join(' ') + inventory.cite] };
  const prices = rows.map(({ product, price }) => [product, dollars(price)]);
  const lead = say('These are the current prices.', '현재 가격은 다음과 같습니다.') + inventory.cite;
  return { gist, blocks: [lead, table([say('Product', '제품'), say('Price', '가격')], prices)] };
}

export function campaignFinding(inquiry: Inquiry, marketing: Cited<Marketing>, voice: Voice): Finding {
  const { say, money, during } = voice;
  const rows = campaignRows(inquiry, marketing);
  if (rows.length === 0) {
    const none = say('No such campaign runs in that channel.', '그 채널에는 해당하는 캠페인이 없습니다.');
    return { gist: [none], blocks: [none + marketing.cite] };
  }
  const result = (name: string, { spend, revenue }: Marketing['total']): string =>
    say(
      `${name} spent **${money(spend)}** ${during(marketing)} and brought in **${money(revenue)}** of revenue.`,
      `${during(marketing)} ${name} 광고비는 **${money(spend)}**, 광고로 생긴 매출은 **${money(revenue)}**입니다.`,
    );
  const whole = rows.length > 1 && rows.length === marketing.campaigns.length;
  const gist = whole
    ? [result(say('In total, the campaigns', '전체'), marketing.total)]
    : rows.map((row) => result(row.campaign, row));

  const ranked = rows
    .filter((row) => row.spend > 0)
    .toSorted((a, b) => b.revenue_per_dollar! - a.revenue_per_dollar!);
  if (ranked.length > 1) {
    const [best, worst] = [ranked[0]!.campaign, ranked.at(-1)!.campaign];
    gist.push(
      say(
        `${best} returned the most for its spend, and ${worst} the least.`,
        `광고비 대비 매출은 ${best} 캠페인이 가장 높고, ${worst} 캠페인이 가장 낮습니다.`,
      ),
    );
  }
  gist.push(...rows.filter((row) => row.days_paused > 0).map((row) => pause(row, voice)));

  const figures = table(
    [say('Campaign', '캠페인'), say('Spend', '광고비'), say('Clicks', '클릭'), say('Revenue', '매출')],
    rows.map((row) => [row.campaign, dollars(row.spend), count(row.clicks), dollars(row.revenue)]),
  );
  return { gist, blocks: [gist.map((sentence) => sentence + marketing.cite).join(' '), figures] };
}
