import { html } from 'hono/html';
import { latestNotifications, type Notification } from '../../shop/records.ts';
import { empty, timestamp, type Html, type Page } from '../page.ts';

const card = ({ at, team, subject, message, corrects }: Notification): Html =>
  html`<article class="card">
    <div class="row">
      <span class="tag ${corrects ? 'warning' : ''}">To the ${team} team</span>${timestamp(at)}
    </div>
    <h2>${subject}</h2>
    <p class="written">${message}</p>
  </article>`;

export const outbox: Page = {
  path: '/outbox',
  title: 'Outbox',
  icon: 'M21 3L10 14M21 3l-7 18-4-7-7-4z',
  suggestions: ['Check what is low on stock and tell the warehouse', 'Send a message to the support team'],
  render(shop) {
    const sent = latestNotifications(shop, 50);
    if (sent.length > 0) return html`${sent.map(card)}`;
    return empty(
      'Nothing sent yet',
      'Notifications that you approve appear here. None leaves this computer.',
    );
  },
};
