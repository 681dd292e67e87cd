import type { Parser } from '../extract/parser.ts';
import type { Source } from '../sources.ts';
import type { Fetcher } from './fetcher.ts';
import type { Pages } from './pages.ts';

/** One pass over a source. */
export interface Reading {
  source: Source;
  pages: Pages;
  parser: Parser;
  fetcher: Fetcher;
  signal: AbortSignal;
  /** For one that goes on after a restart, when it first began. */
  startedAt: number;
  /** Someone has asked for it, so a sitemap's word that a page is unchanged is not taken. */
  isAsked: boolean;
  /** The reader keeps it up to date. */
  progress: { done: number; total: number };
}

export const overLimit = ({ maxPages }: Source): string =>
  `Reading stopped at the limit of ${maxPages} pages (maxPages), so some are missing.`;
