import { css } from 'lit';

export const styles = css`
  nav {
    display: flex;
    flex-direction: column;
    block-size: 100%;
    max-block-size: inherit;
  }
  .bar {
    display: flex;
    gap: 8px;
    padding: 12px 12px 8px;
  }
  .bar > button {
    flex: none;
  }
  .search {
    display: flex;
    flex: 1;
    align-items: center;
    min-inline-size: 0;
  }
  .search svg {
    position: relative;
    margin-inline: 10px -26px;
    color: var(--_muted);
  }
  .search input {
    block-size: 100%;
    padding-inline-start: 32px;
    border-color: var(--_border);
    background: var(--_raised);
    text-overflow: ellipsis;
  }
  .note {
    margin: 0 12px 8px;
  }
  .scroller {
    padding: 2px 8px 8px;
    overflow: auto;
    overscroll-behavior: contain;
  }
  .scroller > p {
    margin: 0;
    text-align: center;
  }
  ul:not(:has(li)) + p {
    padding: 32px 16px;
  }
  .scroller > button {
    inline-size: 100%;
  }
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    margin: 0;
    padding: 0;
  }
  li {
    display: flex;
    align-items: center;
    padding-inline-end: 4px;
    border-radius: var(--_radius-small);
  }
  li:hover,
  li:has(form) {
    background: var(--_raised);
  }
  li[part~='thread-current'] {
    outline: 1px solid transparent;
    background: var(--_accent-soft);
  }
  .open,
  .open:hover {
    flex: 1;
    flex-direction: column;
    align-items: stretch;
    gap: 3px;
    min-inline-size: 0;
    padding: 8px;
    border: 0;
    background: none;
    font-weight: 400;
    text-align: start;
  }
  .title {
    overflow: hidden;
    font-weight: 500;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  b {
    color: var(--_link);
    font-weight: 500;
  }
  .waiting {
    color: var(--_warn);
  }
  @media (hover: hover) {
    li:not(:hover, :focus-within, [part~='thread-current']) > .icon {
      opacity: 0;
    }
  }
  form {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 8px;
    padding-block: 10px;
    padding-inline: 8px 4px;
  }
  form > :first-child {
    flex: 1 1 14em;
  }
  .erase,
  .erase:hover {
    border-color: transparent;
    background: var(--_danger);
    color: var(--_surface);
  }
`;
