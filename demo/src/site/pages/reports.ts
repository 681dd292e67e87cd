import { html } from 'hono/html';
import { periodName, type Day } from '../../shop/calendar.ts';
import { latestDocuments, type ReportFigures, type ShopDocument } from '../../shop/records.ts';
import { empty, timestamp, type Html, type Page } from '../page.ts';
import { keyFigures, salesTable } from './sales-figures.ts';

const kinds: Record<ShopDocument['kind'], string> = {
  report: 'Report',
  email: 'Draft email',
  social_post: 'Draft social post',
  product_description: 'Draft product description',
};

const incident = (what: string, from: Day | null, to: Day | null): Html | '' =>
  from && to ? html`<li>${what}, ${periodName({ from, to })}.</li>` : '';

function report(figures: ReportFigures, open: boolean): Html {
  const { period, previous, sales, marketing, inventory } = figures;
  const incidents = [
    ...inventory.products.map((row) => incident(`${row.product} was out of stock`, row.out_from, row.out_to)),
    ...marketing.campaigns.map((row) =>
      incident(`${row.campaign} was paused`, row.paused_from, row.paused_to),
    ),
  ].filter(Boolean);
  return html`<p class="muted">${periodName(period)}${previous && `, against ${periodName(previous)}`}</p>
    ${keyFigures(figures)}
    ${
      incidents.length > 0
        ? html`<ul>
            ${incidents}
          </ul>`
        : ''
    }
    <details ${open ? 'open' : ''}>
      <summary>Products and channels</summary>
      ${salesTable('Product', sales.by_product, (row) => row.product)}
      ${salesTable('Channel', sales.by_channel, (row) => row.channel)}
    </details>`;
}

const card = ({ at, kind, title, text, figures }: ShopDocument, index: number): Html =>
  html`<article class="card">
    <div class="row"><span class="tag">${kinds[kind]}</span>${timestamp(at)}</div>
    <h2>${title}</h2>
    ${text && html`<p class="written">${text}</p>`} ${figures && report(figures, index === 0)}
  </article>`;

export const reports: Page = {
  path: '/reports',
  title: 'Reports',
  icon: 'M14 3H6v18h13V8zM14 3v5h5M9 13h7M9 17h5',
  suggestions: [
    'Write a report on last quarter',
    'How did the campaigns do last month?',
    'Draft a social post for the French Press',
  ],
  render(shop) {
    const saved = latestDocuments(shop, 20);
    if (saved.length > 0) return html`${saved.map(card)}`;
    return empty('No reports yet', 'Reports and drafts that the agent saves appear here.');
  },
};
