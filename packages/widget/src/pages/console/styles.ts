import { css } from 'lit';
import { baseStyles, tokens } from '../../tokens.ts';
import { fieldStyles } from '../../templates/fields.ts';

const own = css`
  h1,
  h2,
  h3,
  p {
    margin: 0;
  }
  h1 {
    font-size: 24px;
    font-weight: 650;
    line-height: 1.25;
    letter-spacing: -0.02em;
  }
  h2 {
    font-size: 15px;
    font-weight: 600;
  }
  b {
    font-weight: 600;
  }
  a {
    border-radius: 4px;
    color: var(--_link);
    text-underline-offset: 2px;
  }
  code {
    font: 0.9em var(--_mono);
  }
  time {
    color: var(--_muted);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  summary {
    min-block-size: 24px;
    border-radius: 4px;
    cursor: pointer;
  }
  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    justify-content: space-between;
    gap: 12px 24px;
    margin-block-end: 20px;
  }
  .heading > :first-child {
    flex: 1 1 280px;
  }
  .heading > .actions {
    justify-content: start;
  }
  .lead {
    margin-block-start: 4px;
    color: var(--_muted);
  }
  .panel {
    min-inline-size: 0;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
    box-shadow: 0 1px 2px #00000008;
  }
  h2 > .muted,
  code + .muted {
    margin-inline-start: 6px;
    font-weight: 400;
  }
  section.panel > h2 {
    padding: 14px 16px 10px;
  }
  .loaded {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 16px;
  }
  .loaded[aria-busy='true'] {
    opacity: 0.6;
    transition: opacity 0.15s 0.2s;
  }
  .loading {
    justify-content: center;
    padding: 64px 0;
  }
  .button {
    display: inline-flex;
    align-items: center;
    min-block-size: 34px;
    padding: 4px 14px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    background: var(--_surface);
    color: var(--_text);
    font-weight: 500;
    text-decoration: none;
  }
  .button:hover {
    background: var(--_raised);
  }
  .pager {
    display: flex;
    justify-content: end;
    gap: 8px;
  }
  .filters {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    gap: 10px;
    margin-block-end: 16px;
  }
  .field {
    position: relative;
    display: grid;
    flex: 0 1 190px;
    gap: 3px;
    min-inline-size: 0;
  }
  .field > span {
    color: var(--_muted);
    font-size: var(--_small);
    font-weight: 500;
  }
  .filters > button,
  .field > :is(input, select) {
    block-size: 36px;
  }
  .field.search {
    flex: 1 1 260px;
  }
  .search > svg {
    position: absolute;
    inset: auto auto 10px 10px;
    color: var(--_muted);
  }
  .search > input {
    padding-inline-start: 32px;
  }
  .pill {
    display: inline-block;
    padding: 1px 8px;
    border: 1px solid transparent;
    border-radius: 99px;
    background: var(--_raised);
    color: var(--_muted);
    font-size: 12px;
    font-weight: 500;
    white-space: nowrap;
  }
  .pill.accent {
    background: var(--_accent-soft);
    color: var(--_link);
  }
  .pill.ok,
  .note.ok {
    background: var(--_ok-soft);
    color: var(--_ok);
  }
  .note.ok {
    padding: 8px 10px;
    border-radius: var(--_radius-small);
  }
  .pill.warn {
    background: var(--_warn-soft);
    color: var(--_warn);
  }
  .pill.danger {
    background: var(--_danger-soft);
    color: var(--_danger);
  }
  .empty {
    display: grid;
    justify-items: center;
    gap: 4px;
    padding: 56px 24px;
    text-align: center;
  }
  .mark {
    display: grid;
    place-items: center;
    inline-size: 40px;
    block-size: 40px;
    margin-block-end: 8px;
    border-radius: 12px;
    background: var(--_accent-soft);
    color: var(--_link);
  }
  .mark svg {
    scale: 1.25;
  }
  .rows {
    inline-size: 100%;
    border-spacing: 0;
  }
  .rows :is(th, td) {
    padding: 10px 8px;
    text-align: start;
    vertical-align: baseline;
  }
  .rows :is(th, td):first-child {
    padding-inline-start: 16px;
  }
  .rows :is(th, td):last-child {
    padding-inline-end: 16px;
  }
  .rows th {
    color: var(--_muted);
    font-size: var(--_small);
    font-weight: 500;
    overflow-wrap: normal;
  }
  .rows td {
    border-block-start: 1px solid var(--_border);
  }
  .rows td:not(.main) {
    overflow-wrap: normal;
  }
  .rows .number {
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  .rows .tight {
    inline-size: 1%;
    white-space: nowrap;
  }
  .rows a {
    text-decoration: none;
  }
  .rows a:hover {
    text-decoration: underline;
  }
  .rows .muted a {
    text-decoration: underline;
  }
  @media (width < 720px) {
    .field {
      flex: 1 1 130px;
    }
    .rows,
    .rows tbody {
      display: block;
    }
    .rows thead {
      display: none;
    }
    .rows tr {
      display: flex;
      flex-wrap: wrap;
      align-items: baseline;
      gap: 4px 14px;
      padding: 12px 16px;
    }
    .rows tr + tr,
    h2 + .rows tr {
      border-block-start: 1px solid var(--_border);
    }
    .rows tr td:nth-child(n) {
      inline-size: auto;
      padding: 0;
      border: 0;
      text-align: start;
    }
    .rows td.main {
      flex: 1 0 100%;
      order: -1;
    }
    .rows td:not(.main) {
      font-size: var(--_small);
    }
    .rows td:is(.number, .word)::before {
      content: attr(data-label) ' ';
      color: var(--_muted);
    }
  }
`;

export const consoleStyles = [tokens, baseStyles, fieldStyles, own];
