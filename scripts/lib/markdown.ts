// The manual's pages, as tests read them.
import { readFileSync } from 'node:fs';
import { marked, type MarkedToken } from 'marked';
import { fromRoot } from './paths.ts';

export interface Example {
  lang?: string;
  text: string;
  /** The heading above it. */
  heading: string;
  /** The name that a comment on its first line gives it. */
  file?: string;
}

function tokensOf(page: string): MarkedToken[] {
  const tokens: MarkedToken[] = [];
  const lexed = marked.lexer(readFileSync(fromRoot(page), 'utf8'));
  void marked.walkTokens(lexed, (token) => void tokens.push(token as MarkedToken));
  return tokens;
}

/** A page's code blocks, or those in one language. */
export function examplesOf(page: string, language?: string): Example[] {
  let heading = '';
  return tokensOf(page).flatMap((token) => {
    if (token.type === 'heading') heading = token.text;
    if (token.type !== 'code' || (language && token.lang !== language)) return [];
    const file = /^(?:\/\/|#|<!--) ([\w./-]*\.\w+)(?: -->)?\n/.exec(token.text)?.[1];
    return { lang: token.lang, text: `${token.text}\n`, heading, file };
  });
}

/** Where its links and pictures lead. */
export const linksOf = (page: string): string[] =>
  tokensOf(page).flatMap((token) => (token.type === 'link' || token.type === 'image' ? token.href : []));

/** The text of its tables' cells, as a reader sees it. */
export const cellsOf = (page: string): string[] =>
  tokensOf(page)
    .flatMap((token) => (token.type === 'table' ? token.rows.flat() : []))
    .map(({ text }) => text.replaceAll(/\[([^\]]+)\]\([^)]+\)|`/g, '$1'));

/** The anchor that GitHub gives a heading. */
export const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

export const anchorsOf = (page: string): string[] =>
  tokensOf(page).flatMap((token) => (token.type === 'heading' ? anchorOf(token.text) : []));
