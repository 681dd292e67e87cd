import { html } from 'hono/html';
import { count } from '../../shop/numbers.ts';
import { isLow, queryInventory, type StockRow } from '../../shop/queries.ts';
import { priceRange } from '../../tools/writes.ts';
import type { Html, Page } from '../page.ts';
import { table } from '../table.ts';

const line = (row: StockRow): Html =>
  html`<tr>
    <th scope="row">${row.product} <small>${row.sku}</small></th>
    <td>
      <label class="price">
        $<input
          id="price-${row.sku}"
          type="number"
          required
          min="${priceRange.min}"
          max="${priceRange.max}"
          step="0.01"
          value="${row.price.toFixed(2)}"
          autocomplete="off"
          data-product="${row.product}"
          aria-label="Price of ${row.product}"
        />
      </label>
    </td>
    <td>${isLow(row) ? html`<span class="tag warning">Low</span>` : ''} ${count(row.in_stock)}</td>
    <td class="wide muted">${count(row.reorder_at)}</td>
  </tr>`;

export const products: Page = {
  path: '/products',
  title: 'Products',
  icon: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  suggestions: [
    'Raise the price of the mug by 10%',
    'Change a price',
    'Set the kettle to $59 and the grinder to $139',
    'What is low on stock?',
  ],
  render: (shop, today) =>
    html`<section class="card">
      <h2>Prices and stock <small>edit a price here, or ask the agent</small></h2>
      ${table(['Product', 'Price', 'In stock', { wide: 'Reorder at' }], queryInventory(shop, { period: { from: today, to: today } }).products.map(line))}
    </section>`,
};
