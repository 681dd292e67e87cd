import { css, html } from 'lit';

/** How many bones each shape has. */
const shapes = new Map(
  Object.entries({ table: 15, bar_chart: 6, line_chart: 1, key_figures: 3, cards: 2, choice: 3, form: 4 }),
);

/** Stands in for a component. Any other name gets lines of text. */
export function skeleton(name: string): unknown {
  const bones = Array.from({ length: shapes.get(name) ?? 3 }, () => html`<i></i>`);
  return html`<div
    class="skeleton for-${shapes.has(name) ? name : 'text'}"
    part="skeleton"
    aria-hidden="true"
  >
    ${bones}
  </div>`;
}

export const skeletonStyles = css`
  .skeleton {
    display: grid;
    gap: 8px;
    color: color-mix(in srgb, var(--_text) 9%, transparent);
    animation: breathe 0.9s ease-in-out infinite alternate;
  }
  .skeleton i {
    block-size: 12px;
    border: 1px solid transparent;
    border-radius: calc(var(--_radius) * 0.4);
    background: currentColor;
  }
  .for-text i:last-child,
  .for-form i:nth-child(odd) {
    inline-size: 45%;
  }
  .for-table {
    grid-template-columns: 2fr 1fr 1fr;
    gap: 18px 24px;
    padding-block: 4px;
  }
  .for-bar_chart {
    grid-auto-flow: column;
    align-items: end;
    gap: 5%;
  }
  .for-bar_chart i {
    block-size: 90px;
  }
  .for-bar_chart i:nth-child(even) {
    block-size: 130px;
  }
  .for-bar_chart i:nth-child(3n) {
    block-size: 180px;
  }
  .for-line_chart i {
    block-size: 180px;
    clip-path: polygon(0 70%, 18% 50%, 36% 60%, 55% 28%, 74% 42%, 100% 8%, 100% 100%, 0 100%);
  }
  .for-key_figures,
  .for-cards {
    grid-auto-flow: column;
  }
  :is(.for-key_figures, .for-cards) i {
    block-size: 88px;
    border-radius: var(--_radius);
  }
  .for-choice i,
  .for-form i:nth-child(even) {
    block-size: 36px;
  }
  @keyframes breathe {
    to {
      opacity: 0.45;
    }
  }
`;
