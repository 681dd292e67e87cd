import {
  addDays,
  covers,
  daysOf,
  monthOf,
  monthsFrom,
  weekdayOf,
  type Day,
  type Period,
} from './calendar.ts';
import { campaigns, catalog, channels, channelShares, type Campaign, type Product } from './catalog.ts';

type Row = (string | number)[];

/** Fourteen whole months, so that last month can also be set against the same month a year before. */
export const recordedPeriod = (today: Day): Period => ({ from: monthsFrom(today, -14).from, to: today });

/** What went wrong. Last month's troubles are deep enough to show even where March follows February. */
function incidents(today: Day): { of: Product | Campaign; period: Period }[] {
  const during = (offset: number, first: number, last: number): Period => {
    const { from } = monthsFrom(today, offset);
    return { from: addDays(from, first - 1), to: addDays(from, last - 1) };
  };
  return [
    { of: 'Search Ads', period: during(-9, 3, 16) },
    { of: 'Burr Grinder', period: during(-6, 10, 21) },
    { of: 'Espresso Machine', period: during(-1, 8, 23) },
    { of: 'Video Ads', period: during(-1, 6, 27) },
  ];
}

/** In [0, 1) and fixed by its key, so that a day's figures stay the same when the history is written again. */
function chance(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

const wobble = (key: string, size: number): number => 1 + (chance(key) * 2 - 1) * size;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

const byWeekday = [1.02, 0.95, 0.93, 0.96, 1, 1.08, 1.06];
const byMonth = [1.01, 1.02, 0.99, 0.99, 0.98, 0.98, 0.97, 0.98, 1, 1.01, 1.03, 1.03];
const daysBetweenDeliveries = 14;
const spareDays = 3;

/** Rows for the `sales`, `inventory` and `marketing` tables, which agree with one another day by day. */
export function history(today: Day): Record<'sales' | 'inventory' | 'marketing', Row[]> {
  const rows = { sales: [] as Row[], inventory: [] as Row[], marketing: [] as Row[] };
  const troubles = incidents(today);
  const halted = (of: string, day: Day): boolean =>
    troubles.some((trouble) => trouble.of === of && covers(trouble.period, day));

  // Deliveries are sized by the demand to come, so demand is worked out past today.
  const days = daysOf({ from: recordedPeriod(today).from, to: addDays(today, daysBetweenDeliveries) });
  const traffic = days.map((day, index) => {
    const growth = 0.97 + index * 0.00012;
    const level = growth * byWeekday[weekdayOf(day)]! * byMonth[monthOf(day) - 1]! * wobble(day, 0.08);
    return channels.map((channel) => {
      const paused = campaigns.filter((each) => each.channel === channel && halted(each.name, day));
      return level * channelShares[channel] * (1 - sum(paused.map(({ brings }) => brings)));
    });
  });
  const revenue = days.map(() => channels.map(() => 0));

  for (const [place, { name, price, unitsPerDay }] of catalog.entries()) {
    const demand = days.map((day, index) =>
      traffic[index]!.map((share, channel) => {
        const key = `${day} ${name} ${channel}`;
        const expected = halted(name, day) ? 0 : unitsPerDay * share * wobble(key, 0.25);
        return Math.floor(expected + chance(`${key} rounding`));
      }),
    );
    const sold = demand.map(sum);
    const runsOut = days.findIndex((day) => halted(name, day));
    let onHand = 0;
    for (const [index, day] of days.entries()) {
      if (day > today) break;
      const sinceDelivery = (index + place * 3) % daysBetweenDeliveries;
      let received = 0;
      if (!halted(name, day) && (sinceDelivery === 0 || onHand === 0)) {
        const untilNext = sum(sold.slice(index, index + daysBetweenDeliveries - sinceDelivery));
        const available = index < runsOut ? sum(sold.slice(index, runsOut)) : Infinity;
        received = Math.max(0, Math.min(untilNext + spareDays * unitsPerDay, available) - onHand);
      }
      onHand += received - sold[index]!;
      rows.inventory.push([day, name, received, sold[index]!, onHand]);
      for (const [channel, units] of demand[index]!.entries()) {
        rows.sales.push([day, name, channels[channel]!, units, units * price]);
        revenue[index]![channel]! += units * price;
      }
    }
  }

  for (const [index, day] of days.entries()) {
    if (day > today) break;
    for (const { name, channel, spendPerDay, costPerClick, brings } of campaigns) {
      const running = halted(name, day) ? 0 : 1;
      const spend = Math.round(running * spendPerDay * wobble(`${day} ${name}`, 0.15));
      const clicks = Math.round((spend / costPerClick) * wobble(`${day} ${name} clicks`, 0.2));
      const brought = Math.round(running * brings * revenue[index]![channels.indexOf(channel)]!);
      rows.marketing.push([day, name, channel, running ? 'active' : 'paused', spend, clicks, brought]);
    }
  }
  return rows;
}
