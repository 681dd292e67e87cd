// Changes in an editor's words, for the history, the look before publishing, and conflicts.
import type { ContentChange, ContentPart, Editing, ShortAnswer } from '@agent-run/protocol';
import { diffArrays, diffWordsWithSpace, type ChangeObject } from 'diff';
import { css, html } from 'lit';

const names: Partial<Record<ContentPart, string>> = {
  greeting: 'Greeting',
  starters: 'Suggested questions',
  everywhere: 'Show the questions on every page',
  instructions: 'Instructions',
  sources: 'Added addresses',
  excluded: 'Pages left out',
};

export const nameOf = (part: ContentPart): string => names[part] ?? 'Short answer';

const placeOf = ({ part }: ContentChange): number => Object.keys(names).indexOf(part);

/** As the tabs have them, with the answers last. */
export const inOrder = (changes: ContentChange[]): ContentChange[] => [
  ...changes.filter((change) => placeOf(change) >= 0).toSorted((a, b) => placeOf(a) - placeOf(b)),
  ...changes.filter((change) => placeOf(change) < 0),
];

export function textOf(part: ContentPart, value: unknown, { instructions = '' }: Editing): string {
  if (part === 'everywhere') return value ? 'Yes' : 'No';
  if (value === undefined) return part === 'instructions' ? instructions : '';
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.join('\n');
  const { question, answer, url } = value as ShortAnswer;
  return [question, answer, url].filter(Boolean).join('\n');
}

function marked({ added, removed }: ChangeObject<unknown>, text: string): unknown {
  if (added) return html`<ins><span class="sr">Added: </span>${text}</ins>`;
  if (removed) return html`<del><span class="sr">Removed: </span>${text}</del>`;
  return text.length > 240 ? `${text.slice(0, 100)} … ${text.slice(-100)}` : text;
}

function difference({ part, from, to }: ContentChange, editing: Editing): unknown {
  if (Array.isArray(from) && Array.isArray(to)) {
    return diffArrays<string>(from, to).flatMap((piece) =>
      piece.value.map((item) => html`<div>${marked(piece, item)}</div>`),
    );
  }
  const [before, after] = [textOf(part, from, editing), textOf(part, to, editing)];
  const whole = { added: false, removed: false, count: 1 };
  // A text that was written anew is easier to read whole, and would take long to compare.
  const pieces = (part === 'greeting'
    ? undefined
    : diffWordsWithSpace(before, after, { maxEditLength: 80 })) ?? [
    { ...whole, removed: true, value: before && `${before}\n` },
    { ...whole, added: true, value: after },
  ];
  return pieces.filter(({ value }) => value).map((piece) => marked(piece, piece.value));
}

export const changeList = (changes: ContentChange[], editing: Editing): unknown =>
  html`<dl class="changes">
    ${inOrder(changes).map(
      (change) =>
        html`<dt>${nameOf(change.part)}</dt>
          <dd dir="auto">${difference(change, editing)}</dd>`,
    )}
  </dl>`;

export const changeStyles = css`
  .changes {
    display: block;
    margin: 0;
  }
  .changes dt {
    margin-block: 12px 4px;
    color: var(--_muted);
    font-size: var(--_small);
    font-weight: 500;
  }
  .changes dd {
    margin: 0;
    padding: 8px 10px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    background: var(--_surface);
    white-space: pre-wrap;
  }
  ins,
  del {
    position: relative;
    border-radius: 3px;
    box-decoration-break: clone;
  }
  ins {
    background: var(--_ok-soft);
    color: var(--_ok);
    text-decoration: none;
  }
  del + ins {
    margin-inline-start: 3px;
  }
  del {
    background: var(--_danger-soft);
    color: var(--_danger);
  }
`;
