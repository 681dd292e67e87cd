import { monthSpan, type Day, type Period } from './calendar.ts';
import type { Campaign, Channel, Product } from './catalog.ts';
import { percentChange, rounded } from './numbers.ts';
import type { Shop } from './shop.ts';

export interface Query {
  period: Period;
  previous?: Period;
  product?: Product;
  channel?: Channel;
}

export interface SalesRow {
  revenue: number;
  units: number;
  previous_revenue?: number;
  previous_units?: number;
  revenue_change?: number;
  change_percent?: number;
}

export interface Sales {
  total: SalesRow;
  by_product: ({ product: Product } & SalesRow)[];
  by_channel: ({ channel: Channel } & SalesRow)[];
  by_month?: ({ month: string } & SalesRow)[];
}

export interface CampaignRow {
  campaign: Campaign;
  channel: Channel;
  spend: number;
  clicks: number;
  revenue: number;
  revenue_per_dollar?: number;
  days_paused: number;
  paused_from: Day | null;
  paused_to: Day | null;
  previous_spend?: number;
  previous_revenue?: number;
  previous_days_paused?: number;
}

export interface Marketing {
  total: { spend: number; revenue: number };
  campaigns: CampaignRow[];
}

export interface StockRow {
  product: Product;
  sku: string;
  price: number;
  in_stock: number;
  reorder_at: number;
  days_out_of_stock: number;
  out_from: Day | null;
  out_to: Day | null;
  previous_days_out_of_stock?: number;
}

export interface Inventory {
  products: StockRow[];
}

export const isLow = (row: StockRow): boolean => row.in_stock <= row.reorder_at;

export function querySales(shop: Shop, { period, previous, product, channel }: Query): Sales {
  const sums = ({ from, to }: Period, group: string): ({ name: string } & SalesRow)[] =>
    shop.all(
      `SELECT ${group} AS name, sum(revenue) AS revenue, sum(units) AS units FROM sales
       WHERE day BETWEEN ? AND ? AND product = coalesce(?, product) AND channel = coalesce(?, channel)
       GROUP BY 1 ORDER BY 2 DESC`,
      from,
      to,
      product ?? null,
      channel ?? null,
    );
  function compared(group: string): ({ name: string } & SalesRow)[] {
    const earlier = previous ? sums(previous, group) : [];
    return sums(period, group).map((row) => {
      const before = earlier.find(({ name }) => name === row.name);
      if (!before) return row;
      return {
        ...row,
        previous_revenue: before.revenue,
        previous_units: before.units,
        revenue_change: row.revenue - before.revenue,
        change_percent: percentChange(before.revenue, row.revenue),
      };
    });
  }

  const { name: _, ...total } = compared("'total'")[0]!;
  const months = monthSpan(period) > 1 ? sums(period, 'substr(day, 1, 7)') : undefined;
  return {
    total,
    by_product: compared('product').map(({ name, ...row }) => ({ product: name as Product, ...row })),
    by_channel: compared('channel').map(({ name, ...row }) => ({ channel: name as Channel, ...row })),
    by_month: months
      ?.toSorted((a, b) => a.name.localeCompare(b.name))
      .map(({ name, ...row }) => ({ month: name, ...row })),
  };
}

export function queryMarketing(shop: Shop, { period, previous, channel }: Query): Marketing {
  const sums = ({ from, to }: Period): CampaignRow[] =>
    shop.all(
      `SELECT campaign, channel, sum(spend) AS spend, sum(clicks) AS clicks, sum(revenue) AS revenue,
         count(*) FILTER (WHERE status = 'paused') AS days_paused,
         min(day) FILTER (WHERE status = 'paused') AS paused_from,
         max(day) FILTER (WHERE status = 'paused') AS paused_to
       FROM marketing WHERE day BETWEEN ? AND ? AND channel = coalesce(?, channel)
       GROUP BY campaign ORDER BY revenue DESC`,
      from,
      to,
      channel ?? null,
    );
  const earlier = previous ? sums(previous) : [];
  const total = { spend: 0, revenue: 0 };
  const campaigns = sums(period).map((row) => {
    const before = earlier.find(({ campaign }) => campaign === row.campaign);
    total.spend += row.spend;
    total.revenue += row.revenue;
    return {
      ...row,
      revenue_per_dollar: row.spend > 0 ? rounded(row.revenue / row.spend, 2) : undefined,
      previous_spend: before?.spend,
      previous_revenue: before?.revenue,
      previous_days_paused: before?.days_paused,
    };
  });
  return { total, campaigns };
}

export function queryInventory(shop: Shop, { period, previous, product }: Query): Inventory {
  const levels = ({ from, to }: Period): StockRow[] =>
    shop.all(
      `SELECT product, sku, price, max(on_hand) FILTER (WHERE day = ?2) AS in_stock, reorder_at,
         count(*) FILTER (WHERE on_hand + sold = 0) AS days_out_of_stock,
         min(day) FILTER (WHERE on_hand + sold = 0) AS out_from,
         max(day) FILTER (WHERE on_hand + sold = 0) AS out_to
       FROM products JOIN inventory USING (product)
       WHERE day BETWEEN ?1 AND ?2 AND product = coalesce(?3, product)
       GROUP BY product ORDER BY products.rowid`,
      from,
      to,
      product ?? null,
    );
  const earlier = previous ? levels(previous) : [];
  return {
    products: levels(period).map((row, index) => ({
      ...row,
      previous_days_out_of_stock: earlier[index]?.days_out_of_stock,
    })),
  };
}
