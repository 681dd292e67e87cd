import { css, unsafeCSS } from 'lit';
import { firstStyles } from './first-paint/index.ts';

/** The private tokens, derived from the public `--agent-*` ones. Those of the first paint are in `firstStyles`. */
export const tokens = css`
  :host {
    --_raised: color-mix(in srgb, var(--_text) 4.5%, var(--_surface));
    --_outline: color-mix(in srgb, var(--_text) 53%, var(--_surface));
    --_accent-soft: color-mix(
      in srgb,
      oklch(from var(--_tone) max(1.56 * alpha - 0.78, l) c h / 1) 11%,
      var(--_surface)
    );
    /* A lightness that reads where the text does. */
    --_legible: clamp(0.47, (l - 0.6) * 100000, 0.8);
    --_ok: var(--agent-success, oklch(from var(--_text) var(--_legible) 0.12 155 / 1));
    --_ok-soft: color-mix(in srgb, var(--_ok) 11%, var(--_surface));
    --_warn: var(--agent-warning, oklch(from var(--_text) var(--_legible) 0.12 72 / 1));
    --_warn-soft: color-mix(in srgb, var(--agent-warning, #f0a818) 15%, var(--_surface));
    --_danger: var(--agent-danger, oklch(from var(--_text) var(--_legible) 0.17 27 / 1));
    --_danger-soft: color-mix(in srgb, var(--_danger) 8%, var(--_surface));
    --_shadow: 0 1px 2px #0000000d, 0 6px 20px -6px #00000024;
    --_radius-small: calc(var(--_radius) * 0.66);
    --_small: calc(var(--_size) * 0.9);
    --_mono: var(--agent-mono, ui-monospace, SFMono-Regular, Menlo, Consolas, monospace);
  }
`;

/**
 * Type, controls and helpers. Buttons are outlined, or have the class `primary`, `quiet` or `icon`, and may be
 * `small`. Other classes: `muted`, `note` (with `warn` or `danger`), `actions`, `sr` (screen readers only).
 */
export const baseStyles = [
  unsafeCSS(firstStyles),
  css`
    :host {
      display: block;
      min-inline-size: 0;
    }
    :host([hidden]),
    [hidden] {
      display: none !important;
    }
    * {
      scrollbar-width: thin;
    }
    /* Set below the host, where a page's reset cannot reach. */
    :where(:host) > * {
      font-style: normal;
      font-weight: 400;
      letter-spacing: normal;
      text-align: start;
      text-indent: 0;
      text-transform: none;
      white-space: normal;
      overflow-wrap: anywhere;
    }
    :focus-visible {
      outline: 2px solid var(--_focus);
      outline-offset: 1px;
    }
    [tabindex='-1'] {
      outline: none;
    }
    svg {
      flex: none;
    }
    b {
      font-weight: 600;
    }
    .root {
      position: relative;
    }
    button,
    input,
    select,
    textarea {
      margin: 0;
      border: 1px solid var(--_border);
      border-radius: var(--_radius-small);
      background: var(--_surface);
      color: var(--_text);
      font: inherit;
    }
    button {
      display: inline-flex;
      align-items: center;
      justify-content: center;
      gap: 6px;
      min-block-size: 32px;
      padding: 4px 12px;
      font-weight: 500;
      line-height: 1.25;
      overflow-wrap: break-word;
      cursor: pointer;
    }
    button:hover {
      background: var(--_raised);
    }
    button:is(:disabled, [aria-disabled='true']) {
      opacity: 0.55;
      cursor: default;
    }
    .primary,
    .primary:hover {
      border-color: transparent;
      background: var(--_accent);
      color: var(--_on-accent);
    }
    .primary:hover {
      box-shadow: 0 0 0 3px color-mix(in srgb, var(--_accent) 22%, transparent);
    }
    .quiet,
    button.icon {
      padding-inline: 8px;
      border-color: transparent;
      background: none;
      color: var(--_muted);
    }
    .quiet:hover,
    button.icon:hover {
      background: var(--_hover);
      color: var(--_text);
    }
    button.small {
      min-block-size: 26px;
      padding: 2px 9px;
      font-size: var(--_small);
    }
    button.icon {
      flex: none;
      aspect-ratio: 1;
      padding: 0;
    }
    input,
    select,
    textarea {
      inline-size: 100%;
      min-inline-size: 0;
      min-block-size: 32px;
      padding: 4px 9px;
      border-color: var(--_outline);
    }
    :is(input, select, textarea):focus-visible {
      outline-offset: -1px;
    }
    [type='checkbox'] {
      flex: none;
      inline-size: 16px;
      min-block-size: 16px;
      accent-color: var(--_accent);
    }
    ::placeholder {
      opacity: 1;
    }
    .muted {
      color: var(--_muted);
      font-size: var(--_small);
      font-variant-numeric: tabular-nums;
    }
    .note {
      display: flex;
      align-items: center;
      gap: 8px;
      margin: 0;
      color: var(--_muted);
      font-size: var(--_small);
    }
    .note > svg {
      align-self: start;
      block-size: 1.5em;
    }
    .note > span {
      flex: 1;
    }
    .note:is(.warn, .danger) {
      padding: 8px 10px;
      border-radius: var(--_radius-small);
    }
    .note.warn {
      background: var(--_warn-soft);
      color: var(--_warn);
    }
    .note.danger {
      background: var(--_danger-soft);
      color: var(--_danger);
    }
    .actions {
      display: flex;
      flex-wrap: wrap;
      align-items: center;
      justify-content: end;
      gap: 6px;
    }
    [part~='edit'] {
      margin-inline-end: auto;
    }
    .sr {
      position: absolute;
      inline-size: 1px;
      block-size: 1px;
      overflow: hidden;
      clip-path: inset(50%);
      white-space: nowrap;
    }
    .i-spinner {
      animation: spin 0.9s linear infinite;
    }
    .i-thumb-down {
      rotate: 180deg;
    }
    /* Most loads are over before this would show. */
    .late {
      animation: appear 0.2s 0.4s backwards;
    }
    @keyframes appear {
      from {
        opacity: 0;
      }
    }
    .i-arrow:dir(rtl),
    .i-chevron:dir(rtl) {
      scale: -1 1;
    }
    [aria-expanded='true'] > .i-chevron {
      scale: 1;
      rotate: 90deg;
    }
    /* Chromium turns an SVG off the main thread by its transform, but not by its rotate property. */
    @keyframes spin {
      to {
        transform: rotate(1turn);
      }
    }
    @media (pointer: coarse) {
      button {
        min-block-size: 40px;
      }
      button.small {
        min-block-size: 32px;
      }
      /* iOS zooms the page into a field with smaller text. */
      input,
      select,
      textarea {
        font-size: max(16px, 1em);
      }
    }
    @media (prefers-reduced-motion: reduce) {
      * {
        animation: none !important;
        transition: none !important;
      }
    }
    @media (forced-colors: active) {
      svg {
        forced-color-adjust: auto;
      }
      .primary {
        border-width: 2px;
      }
      button[aria-disabled='true'] {
        color: GrayText;
      }
    }
  `,
];
