import { html } from 'hono/html';
import { monthsFrom, periodName } from '../../shop/calendar.ts';
import { dollars } from '../../shop/numbers.ts';
import { queryMarketing, querySales, type Sales } from '../../shop/queries.ts';
import type { Html, Page } from '../page.ts';
import { keyFigures, salesTable } from './sales-figures.ts';

function chart(months: NonNullable<Sales['by_month']>): Html {
  const highest = Math.max(...months.map(({ revenue }) => revenue));
  const bar = ({ month, revenue }: (typeof months)[number]): Html => {
    const name = periodName(monthsFrom(`${month}-01`, 0));
    const description = `${name}: ${dollars(revenue)}`;
    // SVG attributes carry the heights, because the page's policy allows no inline style.
    const top = Math.round(100 - (revenue / highest) * 88);
    return html`<li title="${description}">
      <svg role="img" aria-label="${description}">
        <text x="50%" y="${top}%" dy="-6">${Math.round(revenue / 1000)}</text>
        <rect y="${top}%" width="100%" height="100%" rx="4" />
      </svg>
      <span aria-hidden="true">${name.slice(0, 3)}</span>
    </li>`;
  };
  return html`<ol class="chart">
    ${months.map(bar)}
  </ol>`;
}

export const overview: Page = {
  path: '/',
  title: 'Overview',
  icon: 'M4 20h16M7 16v-5M12 16V5M17 16V9',
  suggestions: [
    'Why did sales drop last month? Write a report and tell the team.',
    'What were the best sellers?',
    '지난달 매출이 왜 떨어졌어?',
  ],
  render(shop, today) {
    const query = { period: monthsFrom(today, -1), previous: monthsFrom(today, -2) };
    const sales = querySales(shop, query);
    const year = querySales(shop, { period: monthsFrom(today, -12, 12) });
    return html`<section class="card">
        <h2>${periodName(query.period)} <small>against ${periodName(query.previous)}</small></h2>
        ${keyFigures({ sales, marketing: queryMarketing(shop, query) })}
      </section>
      <section class="card">
        <h2>Revenue by month <small>in thousands of dollars</small></h2>
        ${chart(year.by_month ?? [])}
      </section>
      <section class="card">
        <h2>Channels <small>${periodName(query.period)}</small></h2>
        ${salesTable('Channel', sales.by_channel, (row) => row.channel)}
      </section>`;
  },
};
