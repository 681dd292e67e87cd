import { html } from 'hono/html';
import { catalog } from '../../shop/catalog.ts';
import { priceOf } from '../../shop/records.ts';
import type { Page } from '../page.ts';
import { priceTable } from '../table.ts';

/** With a product twice, one that the shop does not sell and a price that is none, to show what the checks find. */
export const sample = [
  'Product,New price',
  ...catalog.map(({ name, price }) => `${name},${(Math.round(price * 1.08) - 0.05).toFixed(2)}`),
  'Travel Mug,24.95',
  'Milk Frother,39.95',
  'Decaf Beans,ask Sam',
  '',
].join('\r\n');

export const priceList: Page = {
  path: '/price-list',
  title: 'Price list',
  icon: 'M4 5h16v14H4zM4 10h16M4 14.5h16M14 5v14',
  agent: 'pricer',
  // A suggestion is sent as text alone, so it would leave the attached file behind.
  suggestions: [],
  render: (shop) =>
    html`<section class="card">
        <h2>Set prices from a file <small>every row is checked, and you approve once</small></h2>
        <p>
          <a download="prices.csv" href="data:text/csv;charset=utf-8,${encodeURIComponent(sample)}"
            >Download the sample</a
          >, or use a CSV or xlsx file of your own with a product and a price in each row. Attach it with the
          paperclip, and write “Set the prices from my file”.
        </p>
      </section>
      <section class="card">
        <h2>Prices now</h2>
        ${priceTable(catalog.map(({ name }) => [name, priceOf(shop, name)]))}
      </section>`,
};
