import { css } from 'lit';

export const styles = css`
  .composer {
    display: flex;
    align-items: end;
    border: 1px solid color-mix(in srgb, var(--_outline) 45%, var(--_border));
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .composer:has(textarea:focus) {
    border-color: var(--_link);
    outline: 1px solid var(--_link);
  }
  /* A hidden copy of the text sets the height, so nothing is measured. */
  .grow {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
  }
  .grow::after {
    content: attr(data-text) ' ';
    overflow: hidden;
    visibility: hidden;
  }
  .grow::after,
  textarea {
    box-sizing: border-box;
    grid-area: 1 / 1;
    max-block-size: min(13em, 30vh);
    padding-block: 11px;
    padding-inline: 12px 4px;
    font: inherit;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  textarea {
    border: 0;
    background: none;
    resize: none;
  }
  /* With no text to go by, it would run left to right. */
  textarea:placeholder-shown {
    direction: inherit;
  }
  textarea:focus-visible {
    outline: none;
  }
  .composer > button {
    aspect-ratio: 1;
    margin: 5.5px;
    padding: 0;
    flex: none;
  }
  .composer > [aria-disabled='true'] {
    background: var(--_hover);
    box-shadow: none;
    color: var(--_muted);
    opacity: 1;
  }
  .icon + .grow {
    margin-inline-start: -8px;
  }
  .notice {
    margin: 6px 0 -4px;
    font-size: calc(var(--_size) * 0.85);
    text-align: center;
  }
  a {
    display: inline-block;
    color: inherit;
  }
  @media (pointer: coarse) {
    /* iOS zooms the page into a field with smaller text. */
    .grow {
      font-size: max(16px, 1em);
    }
    .composer > button {
      margin: 3px;
    }
  }
`;
