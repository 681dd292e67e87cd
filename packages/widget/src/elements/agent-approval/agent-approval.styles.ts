import { css } from 'lit';

export const styles = css`
  :host,
  .root {
    position: relative;
    display: flex;
    flex-direction: column;
    min-block-size: 0;
  }
  .cards {
    max-block-size: min(60dvh, 440px);
    margin-block: 4px;
    overflow: auto;
    border: 1px solid color-mix(in srgb, var(--_link) 45%, var(--_border));
    border-radius: var(--_radius);
    background: var(--_surface);
    outline-offset: -2px;
    /* Keeps a focused field clear of the buttons that stick below it. */
    scroll-padding-block-end: 64px;
  }
  .cards:has(.foot input) {
    scroll-padding-block-end: 140px;
  }
  form {
    margin: 0;
  }
  .card + .card {
    border-block-start: 4px solid var(--_border);
  }
  .head {
    padding: 10px 12px 8px;
  }
  .head p {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 6px;
    margin: 0;
  }
  .kicker {
    color: var(--_link);
    font-size: var(--_small);
    font-weight: 500;
  }
  .expiry {
    font-weight: 400;
    margin-inline-start: auto;
  }
  .head .title {
    justify-content: space-between;
    margin-block-start: 3px;
  }
  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 0 12px 10px;
  }
  .preview {
    margin-inline: -6px;
    padding: 6px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
    font-size: var(--_small);
  }
  .remember {
    display: flex;
    align-items: center;
    gap: 8px;
    min-block-size: 24px;
    padding-inline: 8px;
  }
  .foot {
    position: sticky;
    inset-block-end: 0;
    display: grid;
    gap: 8px;
    padding: 8px;
    border-block-start: 1px solid var(--_border);
    background: var(--_surface);
    container-type: scroll-state;
  }
  /* A later card shows only its top at first, which its buttons would cover. */
  .card + .card .foot {
    position: static;
  }
  /* Says that there is more to read, where scrollbars are hidden. */
  @container scroll-state(stuck: block-end) {
    .foot::before {
      content: '';
      position: absolute;
      inset: auto 0 100%;
      block-size: 20px;
      background: linear-gradient(transparent, color-mix(in srgb, var(--_text) 16%, transparent));
      pointer-events: none;
    }
  }
  .foot .actions {
    gap: 4px;
  }
  [part~='approve'] {
    margin-inline-start: 2px;
  }
`;
