import type { AuditEntry } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { icon } from '../../icons.ts';
import { isProblem, sentenceOf } from '../../templates/audit-sentence.ts';
import { fields, visible } from '../../templates/fields.ts';
import { t } from './format.ts';

/** An entry of the trail as a sentence, which opens into all that is on record. */
export function entryView(entry: AuditEntry): unknown {
  const values = entry.input?.values;
  const view = html`<details class="entry">
    <summary>
      ${icon('chevron')}
      <span>
        <span class=${isProblem(entry) ? 'trouble' : ''}
          >${visible(sentenceOf(entry, t, { named: true }))}</span
        >
        ${
          values
            ? html`<span class="muted values"
                >${visible(
                  Object.entries(values)
                    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
                    .join(', '),
                )}</span
              >`
            : nothing
        }
      </span>
    </summary>
    <div class="record">${fields({ ...entry, at: new Date(entry.at).toISOString() }, t)}</div>
  </details>`;
  // Or the entry that takes its row on another page would be open too.
  return keyed(entry.n, view);
}

export const entryStyles = css`
  .entry > summary {
    display: flex;
    align-items: baseline;
    gap: 4px;
  }
  .entry > summary > svg {
    color: var(--_muted);
    translate: 0 3px;
  }
  .entry[open] > summary > svg {
    rotate: 90deg;
  }
  .trouble {
    color: var(--_danger);
  }
  .values {
    display: block;
  }
  .record {
    margin-block: 6px;
    padding: 8px 10px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
    font-size: 12px;
  }
`;
