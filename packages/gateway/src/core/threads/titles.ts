import { head } from '../util/json.ts';

const titleChars = 120;

export const searchKey = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();

/** The title columns for a thread that is named by this text. */
export function titled(text: string): { title: string; search: string } {
  const line = text
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const title = line.length > titleChars ? `${head(line, titleChars - 1)}…` : line;
  return { title, search: searchKey(head(line, 1000)) };
}
