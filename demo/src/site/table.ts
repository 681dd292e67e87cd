import { html } from 'hono/html';
import { dollars } from '../shop/numbers.ts';
import type { Html } from './page.ts';

/** A `wide` column is left out on a phone. */
type Heading = string | { wide: string };

const heading = (column: Heading): Html =>
  typeof column === 'string' ? html`<th>${column}</th>` : html`<th class="wide">${column.wide}</th>`;

export const table = (headings: Heading[], rows: Html[]): Html =>
  html`<table>
    <thead>
      <tr>
        ${headings.map(heading)}
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
  </table>`;

export const priceTable = (prices: [product: string, price: number][]): Html =>
  table(
    ['Product', 'Price'],
    prices.map(
      ([product, price]) =>
        html`<tr>
          <th scope="row">${product}</th>
          <td>${dollars(price)}</td>
        </tr>`,
    ),
  );
