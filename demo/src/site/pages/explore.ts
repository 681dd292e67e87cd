import { html } from 'hono/html';
import { count, dollars } from '../../shop/numbers.ts';
import { queryInventory, type StockRow } from '../../shop/queries.ts';
import type { Html, Page } from '../page.ts';
import { table } from '../table.ts';

const line = (row: StockRow): Html =>
  html`<tr data-product="${row.product}">
    <th scope="row">${row.product}</th>
    <td>${dollars(row.price)}</td>
    <td>${count(row.in_stock)}</td>
  </tr>`;

export const explore: Page = {
  path: '/explore',
  title: 'Explore',
  icon: 'M4 4v16h16M8 15l4-5 3 3 5-7',
  agent: 'explorer',
  suggestions: [
    'Show me a dashboard',
    'Compare the channels',
    'Sales by product, as a table',
    'Draft a reorder',
    'Try a discount on the kettle',
    'Highlight the grinder',
  ],
  render: (shop, today) =>
    html`<section class="card">
        <h2>Products <small>the page lends the agent a function that highlights one</small></h2>
        ${table(['Product', 'Price', 'In stock'], queryInventory(shop, { period: { from: today, to: today } }).products.map(line))}
      </section>
      <script src="/demo/explore.js" type="module"></script>`,
};
