import type { Parser } from '../extract/parser.ts';
import { defaults, limits } from '../limits.ts';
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
  /** Many pages were removed, which a deployment that went wrong may soon take back. */
  hasShrunk?: boolean;
}

const mostPassages = ({ maxPages }: Source): number =>
  limits.meanPassages * Math.max(maxPages, defaults.maxPages);

/** Passages count too, since each takes memory on every instance. */
export const isFull = (source: Source, pages: number, passages: number): boolean =>
  pages >= source.maxPages || passages >= mostPassages(source);

export const overLimit = (source: Source): string =>
  `Reading stopped at the limit of ${source.maxPages} pages or ${mostPassages(source)} passages (maxPages), so some are missing.`;
