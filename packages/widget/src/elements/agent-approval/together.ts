// Several calls that wait, as one list that one click approves.
import { ownApprovals, type Approval } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { consentMessages } from '../../messages/english/consent.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { fields, isBlank, visible } from '../../templates/fields.ts';
import { button, isRepeat, refusal, type Click, type RunScope } from '../../templates/scope.ts';
import { reversibilityTag } from '../../templates/step.ts';
import { askedAgain, askedAgainStyles } from './asked-again.ts';

interface List {
  open: boolean;
  toggle: () => void;
  /** The list has just changed. */
  settling: boolean;
  /** One of the calls has an edit that the list would not show. */
  editing: boolean;
}

function item(approval: Approval, scope: RunScope): unknown {
  const { run, t } = scope;
  const label = run.steps.find(({ id }) => id === approval.step)?.description ?? '';
  const {
    notice,
    input = fields(approval.input, t),
    facts = fields(approval.preview, t),
  } = askedAgain(approval, scope);
  return html`<li part="approval-item">
    <p>
      <b part="card-heading" dir="auto">${visible(label)}</b>${reversibilityTag(approval.reversibility, t)}
    </p>
    ${notice} ${isBlank(approval.input ?? undefined) ? nothing : html`<div part="data">${input}</div>`}
    ${isBlank(approval.preview) ? nothing : html`<div part="data preview">${facts}</div>`}
    ${refusal(scope, { approval: approval.id })}
  </li>`;
}

export function together(scope: RunScope, { open, toggle, settling, editing }: List): unknown {
  const { host, run, t } = scope;
  const say = translator(t, consentMessages);
  exportParts(host, 'review-all approval-item approve-all');
  // A batch's rows do not fit in a list, nor does a hand-over's form.
  const calls = ownApprovals(run).filter(
    ({ step }) => !['batch', 'handover'].includes(run.steps.find(({ id }) => id === step)?.source ?? ''),
  );
  if (!open && calls.length < 2) return nothing;
  const total = calls.length;
  const approveAll = (event: Click): void => {
    if (isRepeat(event) || settling) return;
    for (const { id } of calls) scope.ask({ type: 'approve', approval: id });
  };
  const held = total === 0 || calls.some(({ id }) => scope.busy({ approval: id }));
  const label = open ? say('approval.oneByOne') : say('approval.reviewAll', { total });
  // The button comes after the last call and does not stick, so the way to it leads past them all.
  return html`<div class="together">
    <div class="actions">
      <span class="kicker">${say('approval.several', { total })}</span>
      ${button({ part: 'review-all', label, held: editing, expanded: open }, toggle)}
    </div>
    ${
      open
        ? html`<ol>
              ${calls.map((approval) => item(approval, scope))}
            </ol>
            <div class="actions">
              ${button({ part: 'approve-all', label: say('approval.approveAll', { total }), look: 'primary', held, dimmed: settling }, approveAll)}
            </div>`
        : nothing
    }
  </div>`;
}

export const styles = css`
  ${askedAgainStyles}
  .cards:has(.together ol) {
    max-block-size: 70dvh;
  }
  .together > .actions {
    padding: 6px 8px;
  }
  .together .kicker {
    flex: 1;
    padding-inline: 4px;
  }
  .together + .card {
    border-block-start: 1px solid var(--_border);
  }
  .together > ol {
    margin: 0;
    padding: 0;
    border-block-start: 1px solid var(--_border);
    list-style: none;
  }
  [part='approval-item'] {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    padding: 6px 12px;
    border-block-end: 1px solid var(--_border);
  }
  [part='approval-item'] > p {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    gap: 0 6px;
    margin: 0;
  }
  [part='approval-item'] > div > dl:not(:has(dl, ul)) {
    display: block;
    font-size: var(--_small);
  }
  [part='approval-item'] > div > dl:not(:has(dl, ul)) > * {
    display: inline;
  }
  [part='approval-item'] > div > dl > dd {
    margin-inline-end: 10px;
  }
`;
