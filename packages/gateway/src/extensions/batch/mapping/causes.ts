// Causes in English, for the model and the result file. The widget has its own words for them.
import type { CellCause, LineCause, RowCause, RowProblem } from '@agent-run/protocol';
import { head } from '../../../core/util/json.ts';

export const cellChars = 60;
export const quoted = (text: string): string => JSON.stringify(head(text, cellChars));

const words: Record<LineCause | CellCause, string> = {
  hidden: 'It is hidden or filtered out',
  total: 'It looks like a row of totals',
  note: 'It looks like a note below the table',
  other_table: 'It belongs to another table',
  header: 'It is read as the header. If it is a row, add a line of column names above it',
  repeated_header: 'It repeats the header',
  extra_cells: 'It has more cells than the header. Put quotes around a value that holds the separator',
  ran_before: 'It has already run in an earlier batch',
  no_column: 'has no column',
  empty: 'is empty',
  garbled: 'has characters that could not be read. Try another encoding, or save the file as UTF-8',
  formula_error: "is a spreadsheet's error. Mend its formula",
  not_calculated: 'has not been calculated. Open the workbook in a spreadsheet and save it',
  merged: 'is shared with the row above. Unmerge the cells',
  lost_digits: 'has lost digits in a spreadsheet. Format the column as text and enter it again',
  too_large: 'is too large to be kept exactly as a number',
  not_number: 'is not a number. Write only its digits, such as 1234.5',
  not_date: 'is not a date that can be read. Write it like 2025-01-31',
  not_boolean: 'is neither true nor false. Write one of those, or yes or no',
  not_json: 'is not JSON, which this field takes, such as ["a", "b"]',
  which_number: 'could be {}. Say which is meant',
  which_date: 'could be {}. Say which is meant',
  which_currency: 'is in a column that mixes currencies. Say whether {} is meant',
  other_currency: 'is not in {}',
  not_listed: 'is not one of the allowed values',
  not_whole: 'is not a whole number',
  at_least: 'must be at least {}',
  more_than: 'must be more than {}',
  at_most: 'must be at most {}',
  less_than: 'must be less than {}',
  too_short: 'must have at least {} characters',
  too_long: 'must have at most {} characters',
  wrong_form: 'is not in the form that this field takes',
};

function sentenceOf({ code, column, cell, values = [] }: RowCause): string {
  const subject = cell === undefined ? column : `${column}: ${quoted(cell)}`;
  const said = words[code].replace('{}', () => values.join(' or '));
  return subject === undefined ? `${said}.` : `${subject} ${said}.`;
}

export const problemOf = (causes: RowCause[]): RowProblem => ({
  message: causes.map(sentenceOf).join(' '),
  causes,
});
