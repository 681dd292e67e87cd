import { css } from 'lit';

export const tabStyles = css`
  :host,
  .stack {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 16px;
  }
  section > header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 10px 16px;
    padding: 16px 16px 12px;
  }
  section > header > div:first-child {
    flex: 1 1 240px;
  }
  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 14px;
    padding: 0 16px 16px;
  }
  .text {
    display: grid;
    gap: 4px;
  }
  .text > span,
  legend {
    display: flex;
    justify-content: space-between;
    padding: 0;
    font-size: var(--_small);
    font-weight: 500;
  }
  .text small {
    color: var(--_warn);
    font: inherit;
  }
  input:not([type='checkbox']) {
    min-block-size: 36px;
  }
  textarea {
    min-block-size: 5lh;
    padding-block: 8px;
    resize: vertical;
    field-sizing: content;
  }
  textarea.tall {
    min-block-size: 10lh;
  }
  ::placeholder {
    color: var(--_muted);
  }
  .line {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .line > :is(button, .pill) {
    flex: none;
  }
  .items {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .items > li {
    padding: 12px 16px;
    border-block-start: 1px solid var(--_border);
  }
  .item {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 10px;
  }
  .item > :first-child {
    flex: 1 1 200px;
    min-inline-size: 0;
  }
  .item b {
    margin-inline-end: 6px;
    font-weight: 550;
  }
  .excerpt {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .empty {
    padding-block: 20px 32px;
  }
  .more {
    padding: 10px 16px;
    border-block-start: 1px solid var(--_border);
    text-align: center;
  }
  .loaded {
    gap: 0;
  }
  section > .note.danger {
    margin: 0 16px 16px;
  }
`;
