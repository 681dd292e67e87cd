import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { monthsFrom, periodBefore, shiftMonths } from './calendar.ts';
import { changePrice, priceOf } from './records.ts';
import { openShop } from './shop.ts';

function shopOn(day, file = ':memory:') {
  const shop = openShop(file, typeof day === 'string' ? () => day : day);
  onTestFinished(() => shop.close());
  return shop;
}

const revenue = (shop, { from, to }, where = 'true') =>
  shop.one(`SELECT sum(revenue) AS sum FROM sales WHERE day BETWEEN ? AND ? AND ${where}`, from, to).sum;

function expectLastMonthsDrop(shop, today) {
  const [last, before] = [monthsFrom(today, -1), monthsFrom(today, -2)];
  const ratio = (where) => revenue(shop, last, where) / revenue(shop, before, where);
  expect(ratio()).toBeLessThan(0.92);
  expect(ratio()).toBeGreaterThan(0.6);
  expect(ratio("product = 'Espresso Machine'")).toBeLessThan(0.65);
  expect(ratio("channel = 'Social'")).toBeLessThan(0.65);
  // Where neither cause reaches, business was as usual.
  expect(ratio("product != 'Espresso Machine' AND channel != 'Social'")).toBeGreaterThan(0.85);

  const during = (sql) => shop.all(sql.replace('$days', 'day BETWEEN ? AND ?'), last.from, last.to);
  expect(
    during('SELECT product, count(*) AS days FROM inventory WHERE $days AND on_hand + sold = 0 GROUP BY 1'),
  ).toEqual([{ product: 'Espresso Machine', days: 16 }]);
  expect(
    during(
      "SELECT campaign, sum(spend) AS spend FROM marketing WHERE $days AND status = 'paused' GROUP BY 1",
    ),
  ).toEqual([{ campaign: 'Video Ads', spend: 0 }]);
}

describe("the shop's history", () => {
  it.each(
    '2027-01-01 2027-02-28 2027-03-31 2027-04-01 2027-05-15 2027-06-30 2027-07-04 2027-08-31 2027-09-01 2027-10-20 2027-11-30 2027-12-31 2028-02-29 2028-03-01'.split(
      ' ',
    ),
  )('shows a drop last month, and its causes, on %s', (today) => {
    const shop = shopOn(today);
    expectLastMonthsDrop(shop, today);
    expect(shop.one('SELECT min(day) AS "from", max(day) AS "to" FROM sales')).toEqual({
      from: monthsFrom(today, -14).from,
      to: today,
    });
  });

  it('keeps stock that adds up with deliveries and sales', () => {
    const { days, wrong } = shopOn('2027-05-15').one(`
      SELECT count(*) AS days, sum(on_hand < 0 OR on_hand != opening + received - units) AS wrong FROM (
        SELECT *, lag(on_hand, 1, 0) OVER (PARTITION BY product ORDER BY day) AS opening FROM inventory
        JOIN (SELECT day, product, sum(units) AS units FROM sales GROUP BY 1, 2) USING (day, product))`);
    expect(days).toBeGreaterThan(3650);
    expect(wrong).toBe(0);
  });

  it('moves on at midnight and leaves past sales as they were', () => {
    let today = '2027-05-15';
    const shop = shopOn(() => today);
    const april = revenue(shop, monthsFrom(today, -1));
    today = '2027-05-16';
    expect(shop.recorded().to).toBe(today);
    expect(revenue(shop, { from: today, to: today })).toBeGreaterThan(0);
    expect(revenue(shop, monthsFrom(today, -1))).toBe(april);
  });

  it('is right when the file is opened months later, and keeps what people changed', () => {
    const folder = mkdtempSync(join(tmpdir(), 'shop-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const first = shopOn('2027-05-15', join(folder, 'shop.db'));
    changePrice(first, 'Travel Mug', 24, 26);
    first.close();

    const later = shopOn('2027-11-03', join(folder, 'shop.db'));
    expectLastMonthsDrop(later, '2027-11-03');
    expect(priceOf(later, 'Travel Mug')).toBe(26);
  });
});

describe('the period to compare with', () => {
  it.each([
    ['2027-03-01', '2027-03-31', '2027-02-01', '2027-02-28'],
    ['2027-01-01', '2027-03-31', '2026-10-01', '2026-12-31'],
    ['2027-03-01', '2027-03-10', '2027-02-01', '2027-02-10'],
    ['2027-03-01', '2027-03-30', '2027-02-01', '2027-02-28'],
    ['2027-03-08', '2027-03-14', '2027-03-01', '2027-03-07'],
    ['2027-03-01', '2027-03-07', '2027-02-01', '2027-02-07'],
  ])('for %s to %s is %s to %s', (from, to, earlierFrom, earlierTo) => {
    expect(periodBefore({ from, to })).toEqual({ from: earlierFrom, to: earlierTo });
  });

  it('a year before a leap February is the whole of that February', () => {
    expect(shiftMonths({ from: '2028-02-01', to: '2028-02-29' }, -12)).toEqual({
      from: '2027-02-01',
      to: '2027-02-28',
    });
  });
});
