import type { RowCause, RowProblem } from '@agent-run/protocol';
import type { batchMessages } from '../../messages/english/batch.ts';
import type { Translate } from '../../messages/translate.ts';
import type { Translator } from '../../messages/translator.ts';
import { labelOf } from '../../templates/fields.ts';

export interface Words {
  t: Translate;
  say: Translator<typeof batchMessages>;
}

/** What a cell could mean, in a form that cannot be read in two ways itself. */
export function readingOf(value: string | number, { t }: Words): string {
  if (typeof value === 'number')
    return value.toLocaleString(t.locale, { useGrouping: false, maximumSignificantDigits: 15 });
  return /^\d{4}-\d\d-\d\d$/.test(value)
    ? new Date(value).toLocaleDateString(t.locale, {
        dateStyle: 'medium',
        timeZone: 'UTC',
        calendar: 'gregory',
      })
    : value;
}

export const listOf = (items: string[], { t }: Words, type?: Intl.ListFormatType): string =>
  new Intl.ListFormat(t.locale, { type, style: 'short' }).format(items);

function sentenceOf({ code, column = '', cell = '', values = [] }: RowCause, words: Words): string {
  const readings = values.map((value) => readingOf(value, words));
  return words.say(`batch.cause.${code}`, {
    column: code === 'no_column' ? labelOf(column) : column,
    cell,
    values: listOf(readings, words, 'disjunction'),
  });
}

export const problemText = (problem: RowProblem, words: Words): string =>
  problem.causes?.map((cause) => sentenceOf(cause, words)).join(' ') ?? words.t.fault(problem);
