import { css } from 'lit';

export const styles = css`
  :host {
    max-inline-size: 1100px;
  }
  .heading {
    margin-block-end: 14px;
  }
  .bar {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 12px;
    padding: 10px 12px 10px 16px;
  }
  .bar > svg {
    color: var(--_ok);
    scale: 1.15;
  }
  .bar.open {
    border-color: color-mix(in srgb, var(--_link) 35%, var(--_surface));
    background: var(--_accent-soft);
  }
  .bar.open > svg {
    color: var(--_link);
  }
  .bar.open :is(.muted, .quiet, time) {
    color: var(--_text);
  }
  .bar p {
    display: grid;
    flex: 1 1 200px;
    line-height: 1.35;
  }
  .bar .actions {
    margin-inline-start: auto;
  }
  nav {
    display: flex;
    gap: 4px;
    margin-block: 10px 16px;
    border-block-end: 1px solid var(--_border);
  }
  nav a {
    margin-block-end: -1px;
    padding: 10px 12px;
    border-block-end: 2px solid transparent;
    border-radius: 0;
    color: var(--_muted);
    font-weight: 500;
    text-decoration: none;
    white-space: nowrap;
  }
  nav a:hover,
  nav a[aria-current='page'] {
    color: var(--_text);
  }
  nav a[aria-current='page'] {
    border-color: var(--_link);
  }
  .conflict {
    margin-block-end: 16px;
    padding: 14px 16px 16px;
    border-radius: var(--_radius);
    background: var(--_warn-soft);
  }
  .conflict :is(h2, dt) {
    color: var(--_warn);
  }
  .conflict button {
    margin-block-start: 8px;
  }
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr));
    column-gap: 16px;
  }
  @media (forced-colors: active) {
    nav a:not([aria-current='page']) {
      border-color: Canvas;
    }
  }
  @media (width < 520px) {
    nav {
      flex-wrap: wrap;
      gap: 0;
    }
    nav a {
      flex: auto;
      padding-inline: 4px;
      text-align: center;
    }
  }
`;
