import { css } from 'lit';

export const styles = css`
  .plan {
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .reviewing {
    border-color: color-mix(in srgb, var(--_link) 45%, var(--_border));
    box-shadow: var(--_shadow);
  }
  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: start;
    gap: 0 8px;
    inline-size: 100%;
    padding: 8px 12px;
    border: 0;
    border-radius: inherit;
    font-weight: 400;
    line-height: 1.45;
  }
  .heading[aria-expanded='true'],
  div.heading {
    padding-block-end: 0;
    background: none;
  }
  .i-done {
    color: var(--_ok);
  }
  .i-done + b {
    font-weight: 500;
  }
  .i-chevron {
    margin-inline-start: auto;
    color: var(--_outline);
  }
  .review {
    padding: 8px;
    border-block-start: 1px solid var(--_border);
  }
`;
