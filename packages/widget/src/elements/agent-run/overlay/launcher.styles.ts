import { css } from '../../../first-paint/dom.ts';

export const launcherStyles = css`
  :host {
    display: contents;
  }
  /* Nothing else shows until the window has taken it in. */
  :host > slot,
  :host > .box {
    display: none !important;
  }
  .layer {
    position: fixed;
    display: block;
    padding: 0;
    border: 0;
    z-index: 2147483647;
    --_gap: var(--agent-offset, 20px);
  }
  .layer > * {
    position: fixed;
    inset-inline-end: var(--_gap);
    bottom: var(--_gap);
  }
  .layer > button {
    display: grid;
    place-items: center;
    width: 56px;
    height: 56px;
    padding: 0;
    border: 1px solid #0000;
    border-radius: 50%;
    outline-offset: 2px;
    background: var(--_accent);
    color: var(--_on-accent);
    box-shadow: 0 4px 16px #0004;
    cursor: pointer;
  }
  .layer > button .glyph,
  ::slotted([slot='launcher-icon']) {
    width: 26px;
    height: 26px;
  }
  .layer > .box {
    display: block;
    max-width: 240px;
    margin-bottom: 68px;
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  [aria-expanded='false'] ~ .box {
    display: none;
  }
  @media print {
    .layer {
      display: none;
    }
  }
`;
