import { css } from './dom.ts';

/**
 * The tokens and the type that the first paint needs; `tokens.ts` has the rest.
 * `color-scheme` is inherited, so without `theme="light"` or `theme="dark"` the widget follows its page.
 */
export const firstStyles = css`
  :host {
    --_accent: var(--agent-accent, #3d5bdc);
    --_surface: var(--agent-surface, light-dark(#fff, #17181c));
    --_text: var(--agent-text, light-dark(#1b1d24, #ebecf0));
    --_muted: color-mix(in srgb, var(--_text) 68%, var(--_surface));
    --_hover: color-mix(in srgb, var(--_text) 7%, #0000);
    --_border: var(--agent-border, color-mix(in srgb, var(--_text) 13%, var(--_surface)));
    /* Black or white by the accent's luminance. The two tie at 0.179, with a contrast of 4.58. */
    --_ink: clamp(0, (0.179 - y) * 100000, 1);
    --_on-accent: color(
      from var(--_accent) xyz calc(var(--_ink) * 0.9505) var(--_ink) calc(var(--_ink) * 1.089)
    );
    /*
     * Colours follow the text and not the scheme, since a partner may put a dark surface on a light page. The text
     * tells better than the surface, which may be transparent. This is the accent with an alpha of 1 beside light
     * text, and of 0.5 beside dark text, which is how one relative colour can depend on two.
     */
    --_tone: color-mix(
      in oklch,
      var(--_accent),
      oklch(from var(--_text) none none none / calc((l - 0.6) * 100000))
    );
    /* A lightness of at most 0.47 on a light surface. On a dark one, at least 0.78, with little chroma. */
    --_link: oklch(
      from var(--_tone) clamp(1.56 * alpha - 0.78, l, 2 * alpha - 0.53) min(c, 2.12 - 2 * alpha) h / 1
    );
    --_focus: var(--agent-focus, var(--_link));
    --_radius: var(--agent-radius, 12px);
    --_size: var(--agent-font-size, 14px);
  }
  /* Only an important declaration outranks the page's own rules for the host. */
  :host([theme='light']) {
    color-scheme: light !important;
  }
  :host([theme='dark']) {
    color-scheme: dark !important;
  }
  /* Set below the host, where a page's reset cannot reach. */
  :where(:host) > * {
    color: var(--_text);
    font-family: var(--agent-font);
    font-size: var(--_size);
    line-height: 1.5;
  }
  * {
    box-sizing: border-box;
  }
  ::placeholder {
    color: var(--_muted);
  }
  .glyph {
    width: 16px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
`;

export const fieldStyles = css`
  .composer {
    display: flex;
    align-items: end;
    border: 1px solid color-mix(in srgb, var(--_text) 18%, var(--_border));
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .composer:has(textarea:focus) {
    border-color: var(--_focus);
    outline: 1px solid var(--_focus);
  }
  .composer textarea {
    flex: 1;
    max-height: min(13em, 30vh);
    margin: 0;
    padding: 11px;
    border: 0;
    outline: 0;
    background: none;
    color: inherit;
    font: inherit;
    resize: none;
    field-sizing: content;
  }
  /* With no text to go by, it would run left to right. */
  :placeholder-shown {
    direction: inherit;
  }
  .composer > button {
    display: grid;
    place-items: center;
    width: 32px;
    height: 32px;
    margin: 5.5px;
    padding: 0;
    border: 1px solid #0000;
    border-radius: calc(var(--_radius) * 0.66);
  }
  .primary {
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .composer > [aria-disabled='true'] {
    background: var(--_hover);
    color: var(--_muted);
  }
  .notice {
    margin: 6px 0 -4px;
    color: var(--_muted);
    font-size: calc(var(--_size) * 0.85);
    text-align: center;
  }
  @media (pointer: coarse) {
    /* iOS zooms the page into a field with smaller text. */
    .composer textarea {
      font-size: max(16px, 1em);
    }
    .composer > button {
      width: 40px;
      height: 40px;
      margin: 3px;
    }
  }
`;
