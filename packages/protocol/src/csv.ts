/**
 * Spreadsheets run a cell that starts with one of these, also after white space and in their full-width forms. One that
 * is set to split at semicolons or tabs starts further cells inside ours.
 */
const formula = /(^|[;\t\r\n])(?=[\s\p{Cf}"]{0,64}[=+\-@＝＋－＠]|[\s\p{Cf}"]{65})/gu;

function csvCell(value: string | number): string {
  if (typeof value === 'number') return String(value);
  const inert = value.replace(formula, "$1'");
  return /[",;\s]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** A line of CSV, with its end, in which no cell can act as a formula. */
export const csvLine = (cells: (string | number)[]): string => `${cells.map(csvCell).join()}\r\n`;
