import { day, hour, minute } from '../../core/util/durations.ts';

const megabyte = 1024 * 1024;

/** What a source's config can change. */
export const defaults = { maxPages: 2000, requestsPerSecond: 5, refreshMs: day, folderRefreshMs: minute };

export const limits = {
  pageBytes: 5 * megabyte,
  pdfBytes: 25 * megabyte,
  /** The most that sitemaps.org allows. */
  sitemapBytes: 50 * megabyte,
  /** The least that RFC 9309 has a crawler read. */
  robotsBytes: 500 * 1024,
  sitemaps: 200,
  addressChars: 1000,
  linksPerPage: 10_000,
  passagesPerPage: 1000,
  meanPassages: 50,
  requestMs: 30_000,
  parseMs: minute,
  parserMegabytes: 512,
  readingMs: 12 * hour,
};

export const bytesFor = (format: string): number => (format === 'pdf' ? limits.pdfBytes : limits.pageBytes);
export const tooLarge = (format: string): string => `It is larger than ${bytesFor(format) / megabyte} MB.`;
