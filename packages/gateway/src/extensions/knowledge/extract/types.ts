import type { Passage } from '../passage.ts';

export type Format = 'html' | 'markdown' | 'text' | 'pdf';

export interface Input {
  bytes: Uint8Array;
  format: Format;
  /** Its address, against which links are resolved. */
  url: string;
  /** As the server declared it. */
  charset?: string;
}

export type Section = Pick<Passage, 'heading' | 'anchor' | 'text'>;

export interface Extracted {
  title: string;
  sections: Section[];
  /** Absolute addresses that may be followed. */
  links?: string[];
  canonical?: string;
  /** It asks to be left out. */
  noindex?: boolean;
  /** Only its scripts would draw its text. */
  needsScripts?: boolean;
  /** It was longer than a page may be, and these are its first sections. */
  isCut?: boolean;
}

export interface Listed {
  url: string;
  lastmod?: string;
}

export interface Sitemap {
  pages: Listed[];
  sitemaps: string[];
}

/** Why a page or a source cannot be read, in words for an editor. */
export class Unreadable extends Error {
  override name = 'Unreadable';
}

export type Job = Input | { sitemap: Uint8Array };
export type Reply = { value: Extracted | Sitemap } | { cause: string };
