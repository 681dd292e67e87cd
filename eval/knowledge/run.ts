// npm run eval -- knowledge [--questions tuning] [--site NAME] [--embedding-model NAME [--base-url URL]] [--misses]
// The gateway reads each site from a local server. Then each question goes to the search as it was written.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import MiniSearch from 'minisearch';
import { printTable } from '../../bench/figures.ts';
import { openStores } from '../../bench/server/stores.ts';
import type { Db } from '../../packages/gateway/src/core/store/database.ts';
import { openStore } from '../../packages/gateway/src/core/store/store.ts';
import { openForReading } from '../../packages/gateway/src/cli/stored.ts';
import { stderrLog } from '../../packages/gateway/src/core/util/log.ts';
import { isWeak } from '../../packages/gateway/src/extensions/knowledge/search/query.ts';
import { searchOn } from '../../packages/gateway/src/extensions/knowledge/search/testing.ts';
import { createGateway, type KnowledgeSource } from '../../packages/gateway/src/index.ts';
import { scriptedModel } from '../../packages/gateway/src/testing/model.ts';
import { serveSite } from './serve.ts';
import { pagesOf, sites, type SiteName } from './sites.ts';

/** `pages` are all that answer it. None, if the site does not cover it. */
interface Question {
  question: string;
  pages: string[];
}

/** Gives addresses, best first. */
type Finder = (question: string) => Promise<{ urls: string[]; weak?: boolean }>;

const { values: flags } = parseArgs({
  allowPositionals: true,
  options: {
    questions: { type: 'string', default: 'held-out' },
    site: { type: 'string', multiple: true, default: Object.keys(sites) },
    'embedding-model': { type: 'string' },
    'base-url': { type: 'string' },
    misses: { type: 'boolean' },
  },
});
const { signal } = new AbortController();

async function read(knowledge: KnowledgeSource, file: string): Promise<void> {
  const agents = { help: { instructions: 'Help.', model: scriptedModel(), knowledge } };
  const gateway = createGateway({ db: file, agents, secret: crypto.randomUUID(), log: () => {} });
  await gateway.ready;
  const store = await openForReading(file);
  try {
    for (;;) {
      const source = await store.db.selectFrom('knowledge_sources').selectAll().executeTakeFirst();
      if (source?.problem) throw new Error(source.problem);
      if (source?.read_at) return;
      await sleep(500);
    }
  } finally {
    await store.close();
    await gateway.close();
  }
}

async function ours(db: Db, embeddingModel?: unknown): Promise<Finder> {
  const search = searchOn(db, embeddingModel, (level, message, fields) => {
    stderrLog(level, message, fields);
    process.exit(1);
  });
  const sources = (await db.selectFrom('knowledge_sources').select('id').execute()).map(({ id }) => id);
  await search.prepare(sources, signal);
  return async (question) => {
    const found = await search.find(sources, question, 5, signal);
    return { urls: found.map(({ url }) => url), weak: isWeak(question, found) };
  };
}

/** With its defaults, and the five best pages that it names. */
function miniSearch(documents: { url: string; title: string; text: string }[]): Finder {
  const index = new MiniSearch({ fields: ['title', 'text'] });
  index.addAll(documents.map((document, id) => ({ ...document, id })));
  return async (question) => ({
    urls: [...new Set(index.search(question).map(({ id }) => documents[id]!.url))].slice(0, 5),
  });
}

async function findersOf(db: Db): Promise<Record<string, Finder>> {
  const rows = await db.selectFrom('knowledge_passages').selectAll().orderBy('url').orderBy('n').execute();
  const passages = rows.map(({ url, title, heading, text }) => ({ url, title, text: `${heading}\n${text}` }));
  const pages = Array.from(Map.groupBy(passages, ({ url }) => url).values(), (parts) => ({
    ...parts[0]!,
    text: parts.map(({ text }) => text).join('\n'),
  }));
  console.log(`${pages.length} pages, ${passages.length} passages`);
  const { 'embedding-model': model, 'base-url': baseURL } = flags;
  return {
    'MiniSearch, of pages': miniSearch(pages),
    'MiniSearch, of passages': miniSearch(passages),
    'By words': await ours(db),
    ...(model && { [`With ${model}`]: await ours(db, { model, baseURL }) }),
  };
}

async function score(find: Finder, questions: Question[], origin: string): Promise<string[]> {
  const results: { pages: string[]; found: string[]; place: number; weak?: boolean }[] = [];
  for (const { question, pages } of questions) {
    const { urls, weak } = await find(question);
    const found = urls.map((url) => url.slice(origin.length + 1));
    const place = found.findIndex((path) => pages.includes(path));
    if (flags.misses && place < 0 && pages.length + found.length > 0) console.log(question, found);
    results.push({ pages, found, place, weak });
  }
  const covered = results.filter(({ pages }) => pages.length > 0);
  const others = results.filter(({ pages }) => pages.length === 0);
  const share = (all: typeof results, is: (result: (typeof results)[0]) => boolean): string =>
    `${all.filter(is).length}/${all.length}`;
  return [
    share(covered, ({ place }) => place >= 0),
    share(covered, ({ place }) => place === 0),
    share(covered, ({ found }) => found.length === 0),
    share(others, ({ found }) => found.length === 0),
    share(covered, ({ weak }) => !!weak),
    share(others, ({ weak }) => !!weak),
  ];
}

await using stores = await openStores('sqlite');
for (const name of flags.site as SiteName[]) {
  const file = resolve(import.meta.dirname, 'questions', flags.questions, `${name}.json`);
  const questions = JSON.parse(readFileSync(file, 'utf8')) as Question[];
  const pages = pagesOf(name);
  using site = await serveSite([...pages.keys()], (path) => pages.get(path));
  const db = await stores.create();
  await read(site.source, db);
  const store = await openStore(db);
  const rows = [
    [name, 'Among five', 'First', 'Nothing, wrongly', 'Nothing, rightly', 'Weak, wrongly', 'Weak, rightly'],
  ];
  for (const [finder, find] of Object.entries(await findersOf(store.db)))
    rows.push([finder, ...(await score(find, questions, site.origin))]);
  printTable(rows);
  await store.close();
}
