import { css, html } from 'lit';
import type { Translate } from '../messages/translate.ts';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `unit_price` and `unitPrice` read as "Unit price". A key that is not such a name is data, and stays as it is. */
export function labelOf(key: string): string {
  if (!/^[a-z][a-zA-Z\d]*(_[a-z\d]+)*$/.test(key)) return key;
  return key
    .replace(/(?<=[a-z])[A-Z](?![A-Z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .replaceAll('_', ' ')
    .replace(/^.|\b(id|url|sku)\b/g, (start) => start.toUpperCase())
    .replace(/^(Id|Url|Sku)\b/, (word) => word.toUpperCase());
}

// Plain white space, and the selector that gives an emoji its colour, hide nothing.
const invisible = /(?![ \t\n]|\r\n|(?<=\p{Emoji})\ufe0f)([\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}\u2800])/u;

export const hasInvisible = (text: string): boolean => invisible.test(text);

/** The text, with the code of each character that is invisible or that reorders its neighbours in its place. */
export function visible(text: string): unknown[] {
  return text.split(invisible).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const code = piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    return html`<mark part="invisible">${`U+${code}`}</mark>`;
  });
}

export function labelled(entries: [label: string, content: unknown][]): unknown {
  return html`<dl>
    ${entries.map(
      ([label, content]) =>
        html`<dt part="data-label">${visible(label)}</dt>
          <dd part="data-value">${content}</dd>`,
    )}
  </dl>`;
}

/** A sum of money, by its field's name, that would read as 26.4. */
export const lacksCent = (value: number, key: string): boolean =>
  /\b(price|cost|amount|total|fee|refund|revenue|balance)s?$/i.test(labelOf(key)) && /\.\d$/.test(`${value}`);

/** All of a value, for people: nothing is cut, rounded or hidden. `key` is its field's name. */
export function fields(value: unknown, t: Translate, key = ''): unknown {
  if (typeof value === 'boolean') return t(value ? 'data.yes' : 'data.no');
  if (typeof value === 'number') return lacksCent(value, key) ? `${value}0` : `${value}`;
  if (typeof value === 'string' && value) return html`<span class="text" dir="auto">${visible(value)}</span>`;
  if (Array.isArray(value) && value.length > 0) {
    return html`<ul class="items">
      ${value.map((item) => html`<li>${fields(item, t, key)}</li>`)}
    </ul>`;
  }
  if (isRecord(value) && !isBlank(value)) {
    return labelled(Object.entries(value).map(([name, item]) => [labelOf(name), fields(item, t, name)]));
  }
  return html`<i class="muted">${t(value == null ? 'data.none' : 'data.empty')}</i>`;
}

/** There is nothing to show, as with the input of a tool that takes none. */
export const isBlank = (value: unknown): boolean =>
  value === undefined || (isRecord(value) && Object.keys(value).length === 0);

export const fieldStyles = css`
  dl {
    display: grid;
    grid-template-columns: fit-content(45%) minmax(0, 1fr);
    gap: 4px 16px;
    margin: 0;
  }
  dt {
    grid-column: 1;
    min-inline-size: 3.5em;
    color: var(--_muted);
  }
  dd {
    margin: 0;
  }
  /* Nested fields and tables go below their label, where they have the whole width. */
  dd:has(dl, table) {
    grid-column: 1 / -1;
  }
  dd > dl {
    padding-inline-start: 10px;
    border-inline-start: 2px solid var(--_border);
  }
  .text {
    white-space: pre-wrap;
  }
  .items {
    margin: 0;
    padding-inline-start: 1.1em;
  }
  .items:has(> :only-child) {
    padding: 0;
    list-style: none;
  }
  .items > li + li:has(dl) {
    margin-block-start: 8px;
  }
  ::marker {
    color: var(--_outline);
  }
  mark {
    margin-inline: 1px;
    padding: 0 3px;
    border: 1px solid;
    border-radius: 4px;
    background: var(--_warn-soft);
    color: var(--_warn);
    font: 0.8em var(--_mono);
  }
  .caption {
    margin: 0 0 4px;
    color: var(--_muted);
    font-size: var(--_small);
    font-weight: 600;
  }
`;
