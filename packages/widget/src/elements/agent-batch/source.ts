// The top of a batch's approval: where its rows come from, and what the file leaves open. All of it can be changed there.
import {
  encodings,
  type BatchChoice,
  type BatchPreview,
  type BatchRequest,
  type BatchSource,
} from '@agent-run/protocol';
import { html, noChange, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { icon } from '../../all-icons.ts';
import { labelOf, visible } from '../../templates/fields.ts';
import { listOf, readingOf, type Words } from './words.ts';

export interface Editor {
  request: BatchRequest;
  /** A decision or a change is on its way. */
  busy: boolean;
  /** `control` names the control that was used, which the next approval has too. */
  revise(change: Partial<BatchRequest>, control: string): void;
}

interface Picker {
  control: string;
  label: string;
  value: string;
  options: [value: string, label: string][];
  change(value: string): Partial<BatchRequest>;
}

function setting(label: string, content: unknown): unknown {
  return html`<p class="setting" part="batch-setting">
    <span class="muted">${label}</span><bdi>${content}</bdi>
  </p>`;
}

function picker(given: Picker, editor: Editor | undefined): unknown {
  const { control, label, value, options } = given;
  if (!editor || options.length < 2)
    return setting(label, visible(options.find(([each]) => each === value)?.[1] ?? ''));
  const changed = ({ target }: Event & { target: HTMLSelectElement }): void =>
    editor.revise(given.change(target.value), control);
  // Once a change is refused or lost, the control goes back to what would run.
  return html`<label class="setting" part="batch-setting">
    <span class="muted">${label}</span>
    <select part="field" dir="auto" name=${control} aria-disabled=${editor.busy} @change=${changed}>
      ${options.map(([each, text]) => html`<option value=${each} .selected=${editor.busy ? noChange : live(each === value)}>${text}</option>`)}
    </select>
  </label>`;
}

/** As a spreadsheet names it: A, B, … AA. */
const letterOf = (index: number): string =>
  (index < 26 ? '' : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

const position = (index: number): string => `#${index + 1}`;

/** The preview cuts a header of this length, which then no longer names its column. */
const headerChars = 59;

function columnPicker(
  { name, index, required }: BatchSource['fields'][number],
  { headers }: BatchSource,
  request: BatchRequest | undefined,
  { say }: Words,
): Picker {
  const isUnique = (header: string): boolean =>
    !!header && headers.indexOf(header) === headers.lastIndexOf(header);
  const options = headers.flatMap((header, at): Picker['options'] => {
    if (header === null) return [];
    return [
      [String(at), isUnique(header) ? header : `${say('batch.column', { letter: letterOf(at) })} ${header}`],
    ];
  });
  if (!required || index === undefined) options.unshift(['', say('batch.noColumn')]);
  return {
    control: `column ${name}`,
    label: say('batch.from', { field: labelOf(name) }),
    value: String(index ?? ''),
    options,
    change(picked) {
      const header = headers[Number(picked)] ?? '';
      const title = isUnique(header) && header.length < headerChars ? header : position(Number(picked));
      return { columns: { ...request?.columns, [name]: picked ? title : undefined } };
    },
  };
}

function encodingPicker(name: string, { fields }: BatchSource, words: Words): Picker {
  const languages = new Intl.DisplayNames(words.t.locale, { type: 'language' });
  const options = Object.entries<readonly string[]>(encodings).map(([each, tags]): [string, string] => {
    const names = tags.map((tag) => languages.of(tag) ?? tag);
    return [each, names.length > 0 ? `${each} (${listOf(names, words, 'unit')})` : each];
  });
  if (!(name in encodings)) options.unshift([name, name]);
  // The headers change with the encoding, so the columns are kept by their position.
  const columns = Object.fromEntries(
    fields.flatMap(({ name: field, index }) => (index === undefined ? [] : [[field, position(index)]])),
  );
  const change = (encoding: string): Partial<BatchRequest> => ({ encoding, columns });
  return { control: 'encoding', label: words.say('batch.encoding'), value: name, options, change };
}

export function sourceOf(
  { file, sheet }: BatchPreview,
  source: BatchSource,
  editor: Editor | undefined,
  words: Words,
): unknown {
  const { say } = words;
  const { sheets, tables, headerLine, fields, encoding } = source;
  const sheetPicker: Picker = {
    control: 'sheet',
    label: say('batch.sheet'),
    value: sheet ?? '',
    options: sheets.map((name) => [name, name]),
    change: (name) => ({ sheet: name, headerLine: undefined }),
  };
  const tablePicker: Picker = {
    control: 'table',
    label: say('batch.table'),
    value: String(headerLine),
    options: tables.map((line) => [String(line), say('batch.headerLine', { line: String(line) })]),
    change: (line) => ({ sheet, headerLine: Number(line) }),
  };
  // The sheet goes with each change, since the columns that found it may be about to change.
  const inSheet = editor && {
    ...editor,
    revise: ((change, control) => editor.revise({ sheet, ...change }, control)) as Editor['revise'],
  };
  const filled = fields.filter(
    ({ index, constant, required }) => editor || required || (index ?? constant) !== undefined,
  );
  return html`<div class="source" part="batch-source">
    <p class="file">${icon('file')}<bdi>${visible(file)}</bdi></p>
    ${sheet === undefined ? nothing : picker(sheetPicker, editor)}
    ${tables.length > 1 ? picker(tablePicker, editor) : nothing}
    ${filled.map((field) =>
      field.constant === undefined
        ? picker(columnPicker(field, source, editor?.request, words), inSheet)
        : setting(
            say('batch.constant', { field: labelOf(field.name) }),
            visible(typeof field.constant === 'string' ? field.constant : JSON.stringify(field.constant)),
          ),
    )}
    ${
      encoding?.sample.length
        ? html`<div class="encoding">
            ${picker(encodingPicker(encoding.name, source, words), editor)}
            <p class="setting" part="batch-sample">
              <span class="muted">${say('batch.sample')}</span>
              <span
                >${encoding.sample.map((text, at) => html`${at > 0 ? ' · ' : ''}<bdi>${text}</bdi>`)}</span
              >
            </p>
          </div>`
        : nothing
    }
  </div>`;
}

export function question(choice: BatchChoice, editor: Editor | undefined, words: Words): unknown {
  const { name, column, cell, options, chosen } = choice;
  const asked = words.say(name === 'currency' ? 'batch.whichCurrency' : 'batch.which', { column, cell });
  return html`<div
    class="question ${chosen ? '' : 'open'}"
    part="batch-question"
    role="group"
    aria-label=${asked}
  >
    <span>${asked}</span>
    <span class="filters">
      ${options.map(
        ({ value, gives }) =>
          html`<button
            type="button"
            class="small"
            part="choice button"
            name="${name} ${value}"
            aria-pressed=${value === chosen}
            aria-disabled=${!editor || editor.busy}
            @click=${() => value === chosen || editor?.revise({ [name]: value }, `${name} ${value}`)}
          >
            <bdi>${readingOf(gives, words)}</bdi>
          </button>`,
      )}
    </span>
  </div>`;
}

export function repeatBox({ leftOut = [] }: BatchPreview, editor: Editor, { say }: Words): unknown {
  const { repeat = false } = editor.request;
  if (!repeat && !leftOut.some(({ problem }) => problem.causes?.[0]?.code === 'ran_before')) return nothing;
  return html`<label class="repeat" part="batch-setting">
    <input
      type="checkbox"
      part="field"
      name="repeat"
      .checked=${editor.busy ? noChange : live(repeat)}
      @change=${() => editor.revise({ repeat: !repeat }, 'repeat')}
    />${say('batch.repeat')}
  </label>`;
}
