import { css } from 'lit';

export const sharedStyles = css`
  h1,
  h2,
  p {
    margin: 0;
  }
  a {
    color: var(--_link);
  }
  code,
  .code {
    font-family: var(--_mono);
    font-size: var(--_small);
  }
  input,
  select,
  textarea,
  .actions button,
  .row button {
    min-block-size: 38px;
  }
  textarea {
    display: block;
    padding-block: 8px;
    resize: vertical;
  }
  fieldset {
    min-inline-size: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    margin-block-end: 6px;
    padding: 0;
  }
  legend,
  b,
  .field > label {
    font-weight: 600;
  }
  .field,
  .copy {
    display: grid;
    align-content: start;
    gap: 6px;
  }
  /* A live region must stay in the page while it is empty, and then takes back its gap. */
  .field > :is(.findings:not(:has(p)), #accent-note:not(.warn)) {
    margin-block-start: -6px;
  }
  .note.ok {
    padding: 8px 10px;
    border-radius: var(--_radius-small);
    background: var(--_ok-soft);
    color: var(--_ok);
  }
  .copy {
    gap: 10px;
  }
  .copy .actions {
    gap: 12px;
  }
  .copy textarea {
    field-sizing: content;
    min-block-size: 96px;
    padding: 12px 14px;
    border-color: var(--_border);
    background: var(--_raised);
    resize: none;
  }
  fieldset > div {
    display: flex;
  }
  fieldset label {
    position: relative;
    flex: auto;
    text-align: center;
  }
  [type='radio'] {
    position: absolute;
    inset: 0;
    z-index: 1;
    min-block-size: 0;
    block-size: 100%;
    opacity: 0;
    cursor: pointer;
  }
  fieldset label:has(:focus-visible) {
    outline: 2px solid var(--_link);
    outline-offset: 2px;
  }
  .segments > div {
    padding: 3px;
    border-radius: calc(var(--_radius-small) + 3px);
    background: var(--_hover);
  }
  .segments label {
    padding: 6px 10px;
    border-radius: var(--_radius-small);
    color: var(--_muted);
    font-weight: 500;
  }
  .segments label:has(:checked) {
    background: light-dark(var(--_surface), #3a3c45);
    box-shadow: 0 1px 3px #0003;
    color: var(--_text);
  }
  @media (forced-colors: active) {
    fieldset label:has(:checked) {
      border: 2px solid Highlight;
    }
  }
`;

export const pageStyles = css`
  :host {
    --agent-font: system-ui, sans-serif;
    min-block-size: 100vh;
    background: light-dark(#f4f5f8, #0c0d10);
  }
  header,
  main {
    padding-inline: max(12px, 2vw, (100% - 1280px) / 2);
  }
  header {
    display: flex;
    align-items: center;
    gap: 12px;
    padding-block: 14px;
    border-block-end: 1px solid var(--_border);
    background: var(--_surface);
  }
  h1 {
    flex: 1;
    font-size: 18px;
    font-weight: 650;
    letter-spacing: -0.01em;
  }
  h2 {
    display: flex;
    align-items: center;
    gap: 10px;
    font-size: 16px;
    font-weight: 650;
  }
  .mark,
  .number {
    display: grid;
    flex: none;
    place-items: center;
    aspect-ratio: 1;
  }
  .mark {
    inline-size: 30px;
    border-radius: 9px;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .number {
    inline-size: 24px;
    border-radius: 50%;
    background: var(--_accent-soft);
    color: var(--_link);
    font-size: 13px;
  }
  main {
    display: grid;
    grid-template-columns: 380px minmax(0, 1fr);
    gap: 20px;
    padding-block: 20px 48px;
  }
  .card {
    display: flex;
    flex-direction: column;
    gap: 18px;
    padding: 20px;
    border: 1px solid var(--_border);
    border-radius: 14px;
    background: var(--_surface);
    box-shadow: 0 1px 2px #0000000a;
  }
  .wide,
  .blank {
    grid-column: 1 / -1;
  }
  .blank {
    align-items: center;
    gap: 12px;
    max-inline-size: 520px;
    margin: 12vh auto;
    padding: 36px;
    text-align: center;
  }
  .blank svg {
    inline-size: 28px;
    block-size: 28px;
    color: var(--_link);
  }
  .window {
    gap: 0;
    padding: 0;
    overflow: hidden;
  }
  .bar {
    display: flex;
    align-items: center;
    gap: 12px;
    padding: 10px 16px;
    border-block-end: 1px solid var(--_border);
    background: var(--_raised);
  }
  .bar h2 {
    flex: 1;
    font-size: inherit;
  }
  .dots {
    inline-size: 48px;
    block-size: 16px;
    background: radial-gradient(circle, var(--_border) 5px, transparent 5.5px) 0 0 / 16px 16px;
  }
  iframe {
    flex: 1;
    inline-size: 100%;
    min-block-size: 540px;
    border: 0;
  }
  /* On a laptop the choices are taller than the window, and the whole preview should stay in sight. */
  @media (width >= 900px) and (height >= 680px) {
    .window {
      position: sticky;
      inset-block-start: 20px;
      max-block-size: calc(100vh - 96px);
    }
  }
  @media (width < 900px) {
    main {
      grid-template-columns: minmax(0, 1fr);
      gap: 12px;
      padding-block-start: 12px;
    }
    .card:not(.window) {
      padding: 16px;
    }
    header .muted,
    .dots {
      display: none;
    }
  }
`;

export const controlStyles = css`
  @media (forced-colors: none) {
    select {
      padding-inline-end: 32px;
      appearance: none;
      background:
        linear-gradient(45deg, #0000 50%, var(--_muted) 0) right 18px center / 5px 5px no-repeat,
        linear-gradient(-45deg, #0000 50%, var(--_muted) 0) right 13px center / 5px 5px no-repeat
          var(--_surface);
    }
  }
  .tiles > div {
    gap: 8px;
  }
  .tiles label {
    flex: 1;
    padding: 8px 8px 6px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    font-size: var(--_small);
    font-weight: 500;
  }
  .tiles label:has(:checked) {
    border-color: var(--_link);
    background: var(--_accent-soft);
    box-shadow: 0 0 0 1px var(--_link);
  }
  .picture {
    position: relative;
    display: block;
    block-size: 52px;
    margin-block-end: 6px;
    overflow: hidden;
    border: 1px solid var(--_border);
    border-radius: 5px;
    background: linear-gradient(var(--_border) 0 0) 8px 8px / 40% 4px no-repeat var(--_surface);
  }
  .picture::after {
    content: '';
    position: absolute;
    inset: 18px 8px 6px;
    border-radius: 3px;
    background: var(--_outline);
  }
  .popup::after {
    inset: 20px 5px 5px 68%;
  }
  .sidebar::after {
    inset: 0 0 0 68%;
    border-radius: 0;
  }
  :checked + .picture::after {
    background: var(--_link);
  }
  .colours {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
  }
  .colours button {
    inline-size: 26px;
    min-block-size: 26px;
    padding: 0;
    border-radius: 50%;
    forced-color-adjust: none;
  }
  .colours [aria-pressed='true'] {
    box-shadow:
      0 0 0 2px var(--_surface),
      0 0 0 4px var(--_text);
  }
  .colours span {
    position: relative;
    flex: 1 1 120px;
  }
  #accent {
    padding-inline-start: 38px;
    font-family: var(--_mono);
  }
  [type='color'] {
    position: absolute;
    inset-inline-start: 5px;
    inset-block-start: 5px;
    inline-size: 28px;
    block-size: 28px;
    min-block-size: 0;
    padding: 0;
    border: 0;
    cursor: pointer;
  }
  ::-webkit-color-swatch-wrapper {
    padding: 2px;
  }
  ::-webkit-color-swatch {
    border: 1px solid var(--_border);
    border-radius: 5px;
  }
`;

export const snippetStyles = css`
  :host {
    display: grid;
    grid-template-columns: 338px minmax(0, 1fr);
    gap: 14px 42px;
  }
  .about {
    display: grid;
    align-content: start;
    gap: 12px;
  }
  .about > p:not(.note) {
    color: var(--_muted);
  }
  legend {
    position: absolute;
    clip-path: inset(50%);
  }
  .copy textarea {
    font-family: var(--_mono);
    font-size: var(--_small);
  }
  @media (width < 900px) {
    :host {
      grid-template-columns: minmax(0, 1fr);
    }
  }
`;

export const checkStyles = css`
  :host {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(360px, 100%), 1fr));
    gap: 20px 42px;
  }
  .row {
    display: flex;
    gap: 8px;
  }
  .row button {
    flex: none;
    border-color: var(--_outline);
  }
  .findings {
    display: grid;
    gap: 6px;
  }
  b {
    margin-block-start: 8px;
  }
`;
