import { monthsFrom, type Period } from '../../demo/src/shop/calendar.ts';
import { catalog } from '../../demo/src/shop/catalog.ts';
import { allOrders } from '../../demo/src/shop/orders.ts';
import { latestDocuments, latestNotifications, priceOf } from '../../demo/src/shop/records.ts';
import type { Shop } from '../../demo/src/shop/shop.ts';
import { states } from '../../packages/gateway/src/testing/cases/match.ts';
import type { Facts, Outcome } from './task.ts';

function createViews(shop: Shop, periods: Record<string, Period>): void {
  for (const table of ['sales', 'marketing', 'inventory']) {
    for (const [name, { from, to }] of Object.entries(periods)) {
      shop.run(
        `CREATE TEMP VIEW IF NOT EXISTS ${table}_${name} AS SELECT * FROM ${table} WHERE day BETWEEN '${from}' AND '${to}'`,
      );
    }
  }
}

/** How the shop and the last answer differ from the outcome. A task is finished if there is nothing. */
export function judge(shop: Shop, answer: string, outcome: Outcome): string[] {
  const today = shop.recorded().to;
  const lastMonth = monthsFrom(today, -1);
  createViews(shop, {
    today: { from: today, to: today },
    last_month: lastMonth,
    month_before: monthsFrom(today, -2),
  });
  const faults: string[] = [];

  function compare(what: string, actual: unknown, expected: unknown): boolean {
    const [is, should] = [JSON.stringify(actual), JSON.stringify(expected)];
    if (is !== should) faults.push(`${what}: ${is}, not ${should}`);
    return is === should;
  }
  function read(what: string, text: string, facts: Facts = []): void {
    for (const sql of facts) {
      const values = shop.all<Record<string, string | number>>(sql).flatMap((row) => Object.values(row));
      if (values.length === 0) throw new Error(`This query gives nothing to look for: ${sql}`);
      for (const value of values) if (!states(text, value)) faults.push(`${what} lacks ${value}`);
    }
  }

  for (const { name, price } of catalog)
    compare(`price of ${name}`, priceOf(shop, name), outcome.prices?.[name] ?? price);
  for (const { id, refunded } of allOrders(shop))
    compare(`refund of order ${id}`, refunded, outcome.refunds?.[id] ?? 0);

  const { notifications = [], documents = [] } = outcome;
  const sent = latestNotifications(shop, 100).toReversed();
  const teams = (list: { team: string }[]): string[] => list.map(({ team }) => team);
  if (compare('notified', teams(sent), teams(notifications))) {
    for (const [index, { subject, message }] of sent.entries())
      read('the notification', `${subject}\n${message}`, notifications[index]!.states);
  }

  const saved = latestDocuments(shop, 100).toReversed();
  const same = compare(
    'saved',
    saved.map(({ kind, figures }) => ({
      kind,
      product: figures?.product,
      channel: figures?.channel,
      period: figures?.period,
    })),
    documents.map(({ kind, product, channel }) => ({
      kind,
      product,
      channel,
      period: kind === 'report' ? lastMonth : undefined,
    })),
  );
  if (same) {
    for (const [index, { title, text }] of saved.entries())
      read('the document', `${title}\n${text}`, documents[index]!.states);
  }

  read('the answer', answer, outcome.answer);
  return faults;
}
