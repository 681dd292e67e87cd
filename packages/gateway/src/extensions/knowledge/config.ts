import { z } from 'zod';
import { fields, timerMs } from '../../core/config/fields.ts';

interface SourceOptions {
  /** Paths that are left out, written as in robots.txt: `/private/`, `/*.pdf$`. */
  exclude?: string[];
  /** The most pages that are kept, up to 100,000. Default: 2,000. */
  maxPages?: number;
  /** The rest between two readings. Default: a day, or a minute for a folder. */
  refreshMs?: number;
}

interface WebOptions extends SourceOptions {
  /** Further origins that may be read, such as the one that serves the site's PDFs. */
  origins?: string[];
  /** How fast a site is read. A longer `Crawl-delay` in robots.txt wins. Default: 5. */
  requestsPerSecond?: number;
}

interface SiteSource extends WebOptions {
  /** Reads the pages at or below this address that its links and sitemaps lead to. */
  site: string;
}

interface SitemapSource extends WebOptions {
  /** Reads only the pages that this sitemap lists. It may be an index, gzipped, or plain text. */
  sitemap: string;
}

interface FolderSource extends SourceOptions {
  /** Reads the files in and below this folder, but no dot-file, link or `node_modules`. */
  folder: string;
  /** Where the folder is published. Without it, answers cannot link to its files. */
  baseURL?: string;
}

export type KnowledgeSource = SiteSource | SitemapSource | FolderSource;

declare module '../../core/config/types.ts' {
  interface Agent {
    /** Sites, sitemaps and folders that the agent answers from. */
    knowledge?: KnowledgeSource | KnowledgeSource[];
  }
}

const address = z
  .url({ protocol: /^https?$/, error: 'must be an http(s) URL, such as "https://shop.example"' })
  .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), 'must hold no user or password');

const options = {
  exclude: z.array(z.string().regex(/^[/*]/, 'must be a path, such as "/private/"')).optional(),
  maxPages: z.int().min(1).max(100_000).optional(),
  refreshMs: timerMs.optional(),
};
const web = {
  ...options,
  origins: z.array(address).optional(),
  requestsPerSecond: z.number().positive().optional(),
};
const kinds = {
  site: fields({ site: address, ...web }),
  sitemap: fields({ sitemap: address, ...web }),
  folder: fields({ folder: z.string().min(1), baseURL: address.optional(), ...options }),
};

/** Not a union, which would hide what is wrong with a source. */
export const knowledgeConfig = z.unknown().superRefine((given, context) => {
  for (const [index, source] of [given].flat().entries()) {
    const kind = Object.entries(kinds).find(([name]) => name in Object(source))?.[1];
    const issues = kind?.safeParse(source).error?.issues ?? [];
    const at = Array.isArray(given) ? [index] : [];
    if (!kind)
      context.addIssue({ code: 'custom', path: at, message: 'must be { site }, { sitemap } or { folder }' });
    for (const issue of issues) {
      for (const last of issue.code === 'unrecognized_keys' ? issue.keys : [[]])
        context.addIssue({
          code: 'custom',
          path: [...at, ...issue.path].concat(last),
          message: issue.message,
        });
    }
  }
});
