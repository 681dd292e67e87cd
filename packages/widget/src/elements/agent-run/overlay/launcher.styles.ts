import { css } from './dom.ts';

export const styles = css`
  .layer {
    position: fixed;
    display: block;
    padding: 0;
    overflow: visible;
    border: 0;
    z-index: 2147483647;
    --_fill: var(--agent-accent, #3d5bdc);
    --_gap: var(--agent-offset, 20px);
    --_lit: clamp(0, (0.179 - y) * 100000, 1);
  }
  .layer > * {
    position: fixed;
    inset-inline-end: var(--_gap);
    bottom: calc(var(--_below, 0px) + var(--_gap));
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
    background: var(--_fill);
    color: #fff;
    box-shadow: 0 4px 16px #0004;
    cursor: pointer;
  }
  /* Black or white by the accent's luminance, as on the app's own buttons. */
  @supports (color: color(from red xyz x y z)) {
    .layer > button {
      color: color(from var(--_fill) xyz calc(var(--_lit) * 0.9505) var(--_lit) calc(var(--_lit) * 1.089));
    }
  }
  .glyph,
  ::slotted([slot='launcher-icon']) {
    width: 26px;
    height: 26px;
  }
  .glyph {
    fill: none;
    stroke: currentColor;
    stroke-width: 1.25;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .layer > .box {
    display: block;
    max-width: 240px;
    margin-bottom: 68px;
    border-radius: 12px;
    background: Canvas;
    color: CanvasText;
  }
  @media print {
    .layer {
      display: none;
    }
  }
`;
