import { css } from 'lit';

export const styles = css`
  .bar {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .bar button {
    flex: none;
  }
  button.badge {
    gap: 5px;
    padding-inline: 8px 4px;
    border-color: transparent;
    border-radius: calc(var(--_radius) * 2);
    background: var(--_raised);
    color: var(--_muted);
    font-weight: 600;
  }
  button.badge:hover {
    border-color: currentColor;
  }
  button.partial {
    background: var(--_warn-soft);
    color: var(--_warn);
  }
  button:is(.verified, .final) {
    background: var(--_ok-soft);
    color: var(--_ok);
  }
  .i-chevron {
    margin-inline-start: -3px;
  }
  .why {
    flex: 1;
    inline-size: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
`;
