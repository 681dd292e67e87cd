import { html } from 'hono/html';
import { count, dollars, percentChange } from '../../shop/numbers.ts';
import type { SalesRow } from '../../shop/queries.ts';
import type { ReportFigures } from '../../shop/records.ts';
import { trend, type Html } from '../page.ts';
import { table } from '../table.ts';

export function keyFigures({
  sales: { total },
  marketing,
}: Pick<ReportFigures, 'sales' | 'marketing'>): Html {
  const spentBefore = marketing.campaigns.reduce((sum, row) => sum + (row.previous_spend ?? 0), 0);
  const figure = (name: string, value: string, change: number | undefined): Html =>
    html`<div>
      <dt>${name}</dt>
      <dd><strong>${value}</strong> ${trend(change)}</dd>
    </div>`;
  return html`<dl class="figures">
    ${figure('Revenue', dollars(total.revenue), total.change_percent)}
    ${figure('Units sold', count(total.units), percentChange(total.previous_units ?? 0, total.units))}
    ${figure('Ad spend', dollars(marketing.total.spend), percentChange(spentBefore, marketing.total.spend))}
  </dl>`;
}

export function salesTable<Row extends SalesRow>(
  heading: string,
  rows: Row[],
  name: (row: Row) => string,
): Html {
  const line = (row: Row): Html =>
    html`<tr>
      <th scope="row">${name(row)}</th>
      <td class="wide">${count(row.units)}</td>
      <td>${dollars(row.revenue)}</td>
      <td>${trend(row.change_percent)}</td>
    </tr>`;
  return table([heading, { wide: 'Units' }, 'Revenue', 'Change'], rows.map(line));
}
