import { css } from 'lit';

export const styles = css`
  .block + .block,
  .after .note {
    margin-block-start: 10px;
  }
  .actions {
    justify-content: start;
    gap: 2px;
    margin-block-start: 6px;
    margin-inline-start: -5px;
  }
  button[aria-pressed='true'] {
    background: var(--_accent-soft);
    color: var(--_link);
  }
  [aria-pressed='true'] svg {
    fill: currentColor;
  }
  .note button {
    margin-block: -3px;
  }
`;
