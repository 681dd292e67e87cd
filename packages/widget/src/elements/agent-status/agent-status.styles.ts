import { css } from 'lit';

export const styles = css`
  .bar {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    column-gap: 8px;
    padding: 4px 4px 2px;
    font-size: var(--_small);
  }
  .bar > svg {
    color: var(--_link);
  }
  .bar > .i-alert {
    color: var(--_warn);
  }
  .activity {
    display: -webkit-box;
    overflow: hidden;
    font-weight: 500;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }
  .actions {
    gap: 2px;
    min-block-size: 26px;
  }
  .actions button {
    gap: 4px;
    padding-inline-start: 6px;
  }
  .i-stop {
    fill: currentColor;
    scale: 0.85;
  }
  .facts {
    display: flex;
    grid-column: 2 / 4;
    align-items: center;
    gap: 10px;
    min-block-size: 1.5em;
    font-size: calc(var(--_size) * 0.84);
  }
  progress {
    flex: 1 1 24px;
    inline-size: 24px;
    max-inline-size: 140px;
    margin-inline-start: auto;
  }
`;
