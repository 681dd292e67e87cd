import { html } from 'hono/html';
import { dollars } from '../../shop/numbers.ts';
import { allOrders, type Order } from '../../shop/orders.ts';
import type { Html, Page } from '../page.ts';
import { consoleLink } from '../sign-in.ts';
import { table } from '../table.ts';

const line = ({ id, product, quantity, paid, refunded }: Order): Html =>
  html`<tr>
    <th scope="row">#${id} <small>${quantity} × ${product}</small></th>
    <td>${dollars(paid)}</td>
    <td>${refunded > 0 ? html`<span class="tag warning">${dollars(refunded)}</span>` : '–'}</td>
  </tr>`;

export const orders: Page = {
  path: '/orders',
  title: 'Orders',
  icon: 'M6 3h12v18l-3-2-3 2-3-2-3 2zM9.5 8h5M9.5 12h5',
  suggestions: ['Refund order 1042', 'Refund $20 of order 1043'],
  render: (shop) =>
    html`<section class="card">
      <h2>Recent orders</h2>
      <p class="muted">
        A refund waits for the finance team, in
        <a href="${consoleLink}#view=inbox" target="_blank">the console’s inbox</a>.
      </p>
      ${table(['Order', 'Paid', 'Refunded'], allOrders(shop).map(line))}
    </section>`,
};
