import type { Diagnose, Finding } from '../../core/extension.ts';
import { Parser } from './extract/parser.ts';
import { Unreadable } from './extract/types.ts';
import { normalised, scopeOf } from './reading/addresses.ts';
import { Fetcher, isExplained, mostRedirects } from './reading/fetcher.ts';
import { filesOf } from './reading/folder.ts';
import { listPages } from './reading/sitemaps.ts';
import { linksOf, visit } from './reading/visit.ts';
import { configuredSources, type Source } from './sources.ts';

function* checkSize({ maxPages }: Source, pages: number): Generator<Finding> {
  if (pages > maxPages)
    yield { verdict: 'note', text: `Only ${maxPages} pages will be read.`, fix: 'Raise maxPages.' };
}

async function* checkFolder(source: Source): AsyncGenerator<Finding> {
  const { length } = await filesOf(source);
  if (length === 0) throw new Unreadable('It has no HTML, Markdown, text or PDF file.');
  yield { verdict: 'ok', text: `Files to read: ${Math.min(length, source.maxPages)}.` };
  yield* checkSize(source, length);
  if (!source.baseURL)
    yield {
      verdict: 'note',
      text: 'Answers cannot link to its files.',
      fix: 'Set baseURL to where they are published.',
    };
}

export async function* checkSite(source: Source, fetcher: Fetcher, parser: Parser): AsyncGenerator<Finding> {
  const { pages, problem } = await listPages(source, fetcher, parser);
  if (problem) yield { verdict: 'note', text: problem };
  if (pages.size > 0) yield { verdict: 'ok', text: `Pages in its sitemap: ${pages.size}.` };
  yield* checkSize(source, pages.size);

  const isInScope = scopeOf(source);
  let url = source.kind === 'site' ? normalised(source.address) : pages.keys().next().value;
  if (!url)
    throw new Unreadable('It lists no page on its own origin. Add the origin of its pages to "origins".');
  let seen = await visit({ fetcher, parser }, url);
  for (let hops = 0; seen.memo.redirect && isInScope(seen.memo.redirect) && hops < mostRedirects; hops++)
    seen = await visit({ fetcher, parser }, (url = seen.memo.redirect));
  const links = new Set(linksOf(seen.memo).filter(isInScope)).size;
  if (seen.state === 'read')
    yield { verdict: 'ok', text: `Read "${seen.title}". Links to follow: ${links}.` };
  else {
    const fix = seen.memo.redirect && 'Name that address in the config.';
    yield { verdict: links > 0 || pages.size > 1 ? 'note' : 'failed', text: `${url}: ${seen.cause}`, fix };
  }
}

/** Tries the start of each source, and stores nothing. */
export const diagnose: Diagnose = async function* (agent) {
  const { signal } = new AbortController();
  for (const source of configuredSources(agent)) {
    yield `agents.${agent.id}.knowledge: ${source.address}`;
    const parser = new Parser(signal);
    try {
      yield* source.kind === 'folder'
        ? checkFolder(source)
        : checkSite(source, new Fetcher(source, signal), parser);
    } catch (error) {
      if (!isExplained(error)) throw error;
      yield { verdict: 'failed', text: error.message };
    } finally {
      parser.close();
    }
  }
};
