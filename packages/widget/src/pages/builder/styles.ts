import { css } from 'lit';

/** For each element of the builder. */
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
