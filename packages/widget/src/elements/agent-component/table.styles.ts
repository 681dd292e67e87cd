import { css } from 'lit';

export const styles = css`
  .sheet {
    position: relative;
    margin-inline: -12px;
    overflow-x: auto;
    border-block: 1px solid var(--_border);
    outline-offset: -2px;
    contain: inline-size;
  }
  .sheet:first-child {
    margin-block-start: -12px;
    border-block-start: 0;
    border-radius: calc(var(--_radius) - 1px) calc(var(--_radius) - 1px) 0 0;
  }
  .sheet table {
    font-size: calc(var(--_size) * 0.93);
  }
  .sheet th {
    position: static;
    padding: 0;
  }
  .sheet th button {
    justify-content: flex-start;
    gap: 3px;
    inline-size: 100%;
    padding: 4px 12px;
    padding-inline-end: 0;
    border: 0;
    border-radius: 0;
    background: none;
    color: inherit;
    white-space: nowrap;
    outline-offset: -2px;
  }
  .sheet .amount button {
    flex-direction: row-reverse;
    padding-inline-start: 0;
  }
  .sheet th svg {
    inline-size: 12px;
    opacity: 0;
  }
  .sheet th:is(:hover, :focus-within) svg {
    opacity: 0.5;
  }
  .sheet th[aria-sort],
  .sheet th[aria-sort] svg {
    color: var(--_text);
    opacity: 1;
  }
  .sheet td {
    padding-block: 6px;
    padding-inline: 12px 0;
    overflow-wrap: normal;
    white-space: nowrap;
  }
  .sheet td:last-child,
  .sheet th:last-child button {
    padding-inline-end: 12px;
  }
  .sheet .amount + :not(.amount) {
    padding-inline-start: 24px;
  }
  .sheet .amount + th:not(.amount) {
    padding-inline-start: 12px;
  }
  .sheet .words {
    white-space: normal;
  }
  .sheet td > * {
    display: inline;
  }
  .sheet .long {
    min-inline-size: 16em;
    overflow-wrap: anywhere;
    white-space: normal;
  }
  .sheet .amount {
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  .sheet tbody tr:hover {
    background: var(--_raised);
  }
  .box > .pager {
    justify-content: space-between;
    margin: -4px -6px -6px;
  }
  .pager > .actions {
    gap: 2px;
  }
  .pager [role] {
    padding-inline: 6px;
  }
  .previous svg {
    rotate: 180deg;
  }
`;
