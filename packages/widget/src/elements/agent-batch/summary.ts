// What an approval would run, and what it leaves out.
import type { BatchPreview, BatchSource } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { labelOf, visible } from '../../templates/fields.ts';
import { note } from '../../templates/scope.ts';
import { listOf, problemText, type Words } from './words.ts';

/** The rest are a click away, in the table. */
const shownCauses = 4;

export function facts({ rows, totals, source }: BatchPreview, { t, say }: Words): unknown {
  const { format } = new Intl.NumberFormat(t.locale, { maximumSignificantDigits: 15 });
  const fact = (label: string, value: number, unit = ''): unknown =>
    html`<p>
      <span class="muted">${label}</span> <b>${format(value)}${unit && html` <bdi>${unit}</bdi>`}</b>
    </p>`;
  const currencyOf = (field: string): string | undefined =>
    source?.fields.find(({ name }) => name === field)?.currency;
  return html`<div class="facts" part="batch-facts">
    ${fact(say('batch.toRun'), rows)}
    ${Object.entries(totals).map(([field, sum]) => fact(say('batch.total', { field: labelOf(field) }), sum, currencyOf(field)))}
  </div>`;
}

function unreadOf({ unread, hiddenColumns, linesAbove, headerLine }: BatchSource, words: Words): string[] {
  const { say } = words;
  const sheets = (wanted: string): string[] =>
    unread.filter(({ cause }) => cause === wanted).map(({ name }) => name);
  const lists = [
    ['batch.hiddenSheets', sheets('hidden')],
    ['batch.largeSheets', sheets('too_large')],
    ['batch.hiddenColumns', hiddenColumns],
  ] as const;
  return [
    ...(linesAbove > 0 ? [say('batch.above', { line: String(headerLine) })] : []),
    ...lists.flatMap(([key, names]) =>
      names.length > 0 ? say(key, { names: listOf(names, words, 'unit') }) : [],
    ),
  ];
}

export function leftOut({ invalid, leftOut: groups = [], source }: BatchPreview, words: Words): unknown {
  const { say } = words;
  const shown = groups.slice(0, shownCauses);
  const others = invalid - shown.reduce((sum, { rows }) => sum + rows, 0);
  const unread = source ? unreadOf(source, words) : [];
  if (invalid + unread.length === 0) return nothing;
  const where = ({ rows, lines: [first] }: (typeof groups)[number]): string =>
    say(rows > 1 ? 'batch.lineAndMore' : 'batch.oneLine', { line: String(first), more: rows - 1 });
  const content = html`<b>${invalid > 0 ? say('batch.leftOut', { rows: invalid }) : say('batch.invalid')}</b>
    <ul>
      ${shown.map((group) => html`<li><span class="muted">${where(group)}</span> ${visible(problemText(group.problem, words))}</li>`)}
      ${others > 0 && shown.length > 0 ? html`<li>${say('batch.otherCauses', { rows: others })}</li>` : nothing}
      ${unread.map((text) => html`<li>${visible(text)}</li>`)}
    </ul>`;
  return note('note batch-left-out', invalid > 0 ? 'alert' : 'info', content, invalid > 0 ? 'warn' : '');
}

/** Where what runs is not quite what one might think. */
export function cautions({ rows, duplicates, rounded, source }: BatchPreview, { say }: Words): unknown {
  const said = [
    ...(rows > 0 ? (source?.fields ?? []) : []).map(
      ({ name, currency }) => currency && say('batch.currencyNote', { field: labelOf(name), currency }),
    ),
    rounded &&
      say('batch.roundedNote', {
        rows: rounded.rows,
        exact: String(rounded.exact),
        value: String(rounded.value),
      }),
    duplicates && say('batch.duplicateNote'),
  ].filter(Boolean);
  return said.length > 0 ? note('note', 'info', said.join(' ')) : nothing;
}
