import { css } from 'lit';
import { fieldStyles } from '../../templates/fields.ts';
import { stepStyles } from '../../templates/step.ts';

export const styles = css`
  ${fieldStyles}
  ${stepStyles}
  .batch,
  .detail {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  .batch > [role='status']:not(:has(*)) {
    position: absolute;
  }
  progress {
    margin-block-start: 4px;
  }
  .source,
  .encoding {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 8px;
  }
  .source {
    padding: 8px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
  }
  .source p {
    margin: 0;
  }
  .file,
  .encoding {
    flex: 100%;
  }
  .file,
  .repeat {
    display: flex;
    align-items: center;
    gap: 6px;
    font-size: var(--_small);
  }
  .file {
    font-weight: 600;
  }
  .setting {
    display: grid;
    flex: 1 1 8em;
    grid-template: 1fr auto / minmax(0, 1fr);
    min-inline-size: 0;
    justify-items: start;
    gap: 2px;
    font-size: var(--_small);
  }
  .source .muted,
  .note .muted {
    font-size: inherit;
  }
  .setting > :last-child:not(select) {
    align-content: center;
    min-block-size: 30px;
    font-weight: 500;
  }
  select {
    min-block-size: 30px;
    padding: 2px 4px;
    text-overflow: ellipsis;
  }
  .encoding > * {
    flex-basis: 12em;
  }
  .question {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 4px 8px;
    padding: 6px 8px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    font-size: var(--_small);
  }
  .question.open {
    border-color: var(--_link);
    font-weight: 600;
  }
  .note ul {
    margin: 0;
    padding: 0;
    color: var(--_text);
    list-style: none;
  }
  .facts,
  .filters {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }
  .facts {
    column-gap: 24px;
  }
  .facts p {
    display: grid;
    margin: 0;
  }
  b {
    font-variant-numeric: tabular-nums;
  }
  .facts b {
    font-size: 1.25em;
    line-height: 1.2;
  }
  .filters button {
    gap: 5px;
    border-radius: calc(var(--_radius) * 2);
    font-weight: 400;
  }
  .filters [aria-pressed='true'] {
    border-color: var(--_link);
    background: var(--_accent-soft);
  }
  .done {
    --tone: var(--_ok);
  }
  .invalid,
  .failed,
  .undo_failed {
    --tone: var(--_danger);
  }
  .unknown,
  .undo_unknown {
    --tone: var(--_warn);
  }
  .running,
  .undoing {
    --tone: var(--_link);
  }
  :is(.filters, .row) svg {
    inline-size: 14px;
    /* The step has a spinner already, and one in each row repaints the table on every frame. */
    animation: none;
    color: var(--tone, var(--_muted));
  }

  .area {
    --line: max(28px, 2.2em);
    --row: var(--line);
    --width: calc(5.6em + var(--chars) * 1ch);
    max-block-size: calc(var(--line) * 7.5);
    overflow: auto;
    overflow-anchor: none;
    /* Keeps the header below the buttons that stick to the foot of an approval. */
    isolation: isolate;
    scroll-padding-block-start: var(--line);
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    font-size: var(--_small);
    font-variant-numeric: tabular-nums;
    outline-offset: -2px;
  }
  .remarks {
    --row: calc(var(--line) + 1.6em);
  }
  .rows {
    min-inline-size: var(--width);
    block-size: calc(var(--total) * var(--row));
    padding-block-start: calc(min(var(--from), var(--total)) * var(--row));
  }
  .row {
    display: grid;
    grid-template: var(--line) / 5.6em var(--tracks);
    align-items: center;
    min-inline-size: var(--width);
    block-size: var(--row);
    box-shadow: 0 -1px var(--_border);
    cursor: pointer;
  }
  .row > span {
    grid-row: 1;
    padding-inline: 0 10px;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .row > .number {
    text-align: end;
  }
  .row > .fact {
    color: var(--_muted);
  }
  .row > .old + [role='cell']:not(.fact) {
    font-weight: 600;
  }
  .row > .remark {
    grid-area: 2 / 1 / 3 / calc(var(--fields) + 2);
    align-self: start;
    margin-block-start: -3px;
    padding-inline-start: 28px;
    color: var(--tone, var(--_muted));
  }
  .row:hover,
  .row.open {
    background: var(--_raised);
  }
  .row.invalid > [role='cell']:not(.remark) {
    color: var(--_muted);
  }
  .row.header {
    position: sticky;
    inset-block-start: 0;
    z-index: 1;
    block-size: var(--line);
    background: var(--_raised);
    box-shadow: 0 1px var(--_border);
    color: var(--_muted);
    cursor: default;
  }
  /* Not on the row, whose columns are measured in its font. */
  .header > span {
    font-weight: 600;
  }
  .header > :first-child {
    padding-inline: 8px 0;
  }
  .row > [role='rowheader'] {
    padding: 0;
  }
  .row button {
    display: flex;
    justify-content: start;
    inline-size: 100%;
    min-block-size: var(--line);
    padding: 0;
    padding-inline-start: 8px;
    border: 0;
    background: none;
    color: var(--_muted);
    font-weight: 400;
    outline-offset: -2px;
  }

  .detail {
    padding: 8px 10px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
    font-size: var(--_small);
  }
  .why {
    margin: 0 0 4px;
    color: var(--tone, var(--_muted));
  }
  .detail ol {
    margin: 0;
    padding-inline-start: 1.6em;
  }
  @media (forced-colors: active) {
    .filters [aria-pressed='true'],
    .row.open {
      outline: 2px solid Highlight;
      outline-offset: -2px;
    }
  }
`;
