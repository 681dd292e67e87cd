import { css } from 'lit';
import { styles as tableStyles } from './table.styles.ts';

export const styles = css`
  ${tableStyles}
  .top {
    display: flex;
    align-items: start;
    justify-content: space-between;
    gap: 8px;
  }
  .top > button {
    flex: none;
    margin-block-start: -2px;
    margin-inline-end: -6px;
  }
  .top > [aria-expanded='true'] {
    background: var(--_accent-soft);
    color: var(--_link);
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0 14px;
  }
  :is(.legend, .tip) span {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .key {
    flex: none;
    inline-size: 9px;
    block-size: 9px;
    border-radius: 3px;
    background: currentColor;
    forced-color-adjust: none;
  }
  .plot {
    position: relative;
    contain: inline-size;
  }
  .plot > svg {
    display: block;
    overflow: visible;
    direction: ltr;
    font-size: calc(var(--_size) * 0.84);
    forced-color-adjust: none;
  }
  :host {
    --_series: clamp(0.62, (l - 0.6) * 100000, 0.79);
  }
  .s0 {
    color: oklch(
      from var(--_tone) clamp(1.56 * alpha - 0.78, l, 2 * alpha - 0.38) min(c, 2.12 - 2 * alpha) h / 1
    );
  }
  .s1 {
    color: oklch(from var(--_text) var(--_series) 0.14 66 / 1);
  }
  .s2 {
    color: oklch(from var(--_text) var(--_series) 0.11 182 / 1);
  }
  .s3 {
    color: oklch(from var(--_text) var(--_series) 0.17 351 / 1);
  }
  .s4 {
    color: oklch(from var(--_text) var(--_series) 0.02 264 / 1);
  }
  .s5 {
    color: oklch(from var(--_text) var(--_series) 0.15 128 / 1);
  }
  text {
    fill: var(--_muted);
  }
  text.name {
    fill: var(--_text);
  }
  .grid {
    stroke: var(--_border);
  }
  .zero {
    stroke: var(--_outline);
  }
  .plot :is(rect, .dot, .area) {
    fill: currentColor;
  }
  .plot .band {
    fill: var(--_hover);
  }
  .dot {
    stroke: var(--_surface);
    stroke-width: 1.5;
  }
  .area {
    opacity: 0.1;
  }
  .stroke {
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  /* Lines differ by more than their colour. */
  .s1 .stroke {
    stroke-dasharray: 6 4;
  }
  .s2 .stroke {
    stroke-dasharray: 1 4;
  }
  .s3 .stroke {
    stroke-dasharray: 10 4 1 4;
  }
  .tip {
    position: absolute;
    top: 0;
    left: 48px;
    max-inline-size: 70%;
    padding: 6px 9px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    background: var(--_surface);
    box-shadow: var(--_shadow);
    font-size: var(--_small);
    pointer-events: none;
  }
  .tip.far {
    right: 0;
    left: auto;
  }
  .tip span b {
    flex: none;
    margin-inline-start: auto;
    padding-inline-start: 8px;
  }
  @media (forced-colors: active) {
    text,
    text.name {
      fill: CanvasText;
    }
  }
`;
