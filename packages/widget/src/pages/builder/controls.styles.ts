import { css } from 'lit';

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
    display: flex;
    flex: 1 1 120px;
    align-items: center;
    gap: 4px;
  }
  #accent,
  #page-context {
    font-family: var(--_mono);
  }
  [type='color'] {
    flex: none;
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
