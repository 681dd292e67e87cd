// Key figures and cards.
import { css, html, nothing } from 'lit';
import { icon } from '../../all-icons.ts';
import { image, link } from '../../markdown/extras/links.ts';
import { patch, type VNode } from '../../markdown/patch.ts';
import { formatOf } from './amounts.ts';
import { heading, list, record, text, type Draw } from './drawing.ts';

export const keyFigures: Draw = (props) => {
  const { title, figures } = record(props);
  const items = list(figures).map(record);
  return ({ scope: { t } }) => {
    const signed = formatOf(t.locale, '%', false, { signDisplay: 'exceptZero', maximumFractionDigits: 2 });
    // A change has no colour, since up is not always good.
    const figure = ({ label, value, unit, change, note }: Record<string, unknown>): unknown =>
      html`<li part="figure">
        <span class="muted" part="figure-label" dir="auto">${text(label)}</span>
        <b part="figure-value"
          ><bdi
            >${typeof value === 'number' ? formatOf(t.locale, text(unit), Number.isInteger(value))(value) : text(value)}</bdi
          ></b
        >
        ${typeof change === 'number' ? html`<span class="change" part="figure-change">${change ? icon(change > 0 ? 'up' : 'down') : nothing}<bdi>${signed(change)}</bdi></span>` : nothing}
        ${text(note) && html`<span class="muted" part="note" dir="auto">${note}</span>`}
      </li>`;
    return html`${heading(title)}
      <ul class="tiles figures">
        ${items.map(figure)}
      </ul>`;
  };
};

/** Links and images are built as the answer's are, so the same rules hold. */
function built(views: VNode[], look: string): HTMLElement {
  const element = document.createElement('div');
  element.className = look;
  patch(element, views, { disturb() {}, fill() {} });
  return element;
}

export const cards: Draw = (props, { scope: { run } }) => {
  const given = record(props);
  const items = list(given.cards)
    .map(record)
    .map((card) => {
      const title = text(card.title) ?? '';
      const picture = image(text(card.image) ?? '', '', run.imageOrigins);
      return html`<li part="card">
        ${picture && built([picture], 'picture')}
        <div class="row">
          <b part="card-title" dir="auto">${built(link(text(card.url) ?? '', [title], title), '')}</b>
          ${text(card.badge) && html`<span class="badge" part="card-badge" dir="auto">${card.badge}</span>`}
        </div>
        ${text(card.text) && html`<span class="muted text" part="card-text" dir="auto">${card.text}</span>`}
      </li>`;
    });
  return () =>
    html`${heading(given.title)}
      <ul class="tiles cards">
        ${items}
      </ul>`;
};

export const displayStyles = css`
  .tiles {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 13em), 1fr));
    gap: 8px;
    margin: 0;
    padding: 0;
  }
  .figures {
    display: flex;
    flex-wrap: wrap;
  }
  .tiles > li {
    display: flex;
    flex: 1 1 7.5em;
    flex-direction: column;
    gap: 2px;
    padding: 10px 12px;
    overflow: hidden;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .figures > li {
    min-inline-size: min-content;
  }
  .figures b {
    font-size: 1.5em;
    line-height: 1.25;
    overflow-wrap: break-word;
  }
  .change {
    display: flex;
    align-items: center;
    gap: 2px;
    font-size: var(--_small);
    font-weight: 500;
  }
  .change svg {
    inline-size: 13px;
  }
  .cards .row {
    display: flex;
    align-items: start;
    justify-content: space-between;
    gap: 8px;
  }
  .cards a {
    color: var(--_link);
    text-underline-offset: 0.15em;
  }
  .md-host {
    color: var(--_muted);
    font-size: var(--_small);
    font-weight: 400;
  }
  .badge {
    flex: none;
    max-inline-size: 50%;
    padding: 1px 8px;
    border-radius: var(--_radius);
    background: var(--_accent-soft);
    color: var(--_link);
    font-size: var(--_small);
    font-weight: 500;
  }
  .picture {
    margin: -10px -12px 6px;
    background: var(--_raised);
  }
  .picture img {
    display: block;
    inline-size: 100%;
    block-size: 132px;
    object-fit: cover;
  }
`;
