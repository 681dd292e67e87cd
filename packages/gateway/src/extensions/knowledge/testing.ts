import type { IncomingMessage, ServerResponse } from 'node:http';
import type { KnowledgePage, KnowledgePages, KnowledgeStatus, SourceStatus } from '@agent-run/protocol';
import { vi } from 'vitest';
import type { Agent, Config } from '../../index.ts';
import { setUp, type Client, type Setup } from '../../testing/gateway.ts';
import { listen } from '../../testing/listen.ts';
import { call, scriptedModel, type ScriptedModel } from '../../testing/model.ts';
import { digestOf } from './sources.ts';

type Answer =
  | string
  | Uint8Array
  | { status?: number; headers?: Record<string, string>; body?: string | Uint8Array };

export interface Site {
  url: string;
  /** By path. `*` answers for the rest. */
  pages: Record<string, Answer | ((path: string) => Answer | Promise<Answer>)>;
  /** Each as "PATH STATUS". */
  requests: string[];
}

export const page = (title: string, text: string, ...links: string[]): string =>
  `<title>${title}</title><nav>${links.map((link) => `<a href="${link}">Menu</a>`).join('')}</nav><h1>${title}</h1><p>${text}</p>`;

export const redirect = (location: string, status = 301): Answer => ({ status, headers: { location } });

export const sitemap = (entries: Record<string, string>): string =>
  `<?xml version="1.0"?><urlset>${Object.entries(entries)
    .map(([url, lastmod]) => `<url><loc>${url}</loc><lastmod>${lastmod}</lastmod></url>`)
    .join('')}</urlset>`;

/** A site that gives each page an ETag. */
export async function serveSite(pages: Site['pages'] = {}): Promise<Site> {
  const requests: string[] = [];
  async function answer(
    { url = '', headers: asked }: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const entry = pages[url] ?? pages['*'] ?? { status: 404 };
    const given = typeof entry === 'function' ? await entry(url) : entry;
    const {
      status = 200,
      headers = {},
      body = '',
    } = typeof given === 'string' || given instanceof Uint8Array ? { body: given } : given;
    const etag = `"${digestOf(String(body))}"`;
    response.writeHead(status === 200 && asked['if-none-match'] === etag ? 304 : status, {
      'content-type': 'text/html',
      etag,
      ...headers,
    });
    requests.push(`${url} ${response.statusCode}`);
    response.end(body);
  }
  return { pages, requests, url: await listen((request, response) => void answer(request, response)) };
}

/** Searches for the user's words, and cites the result unless they end in "!". */
export const searchingModel = (): ScriptedModel =>
  scriptedModel(({ prompt }) => {
    const [part] = prompt.findLast(({ role }) => role === 'user')?.content ?? [];
    const query = (part as { text: string }).text;
    if (prompt.at(-1)?.role === 'user') return call('search_knowledge', { query });
    return query.endsWith('!') ? 'The site does not say.' : `About ${query} [^1].`;
  });

export const base = '/v1/admin/agents/main/knowledge';

export interface Assistant extends Setup {
  editor: Client;
  model: ScriptedModel;
  /** The sources, once none is waiting or being read. */
  ready: () => Promise<SourceStatus[]>;
  readAgain: () => Promise<SourceStatus[]>;
  pages: () => Promise<KnowledgePage[]>;
  /** The paths of the pages that answers can use. */
  searched: () => Promise<string[]>;
  search: (
    query: string,
    by?: Client,
    agent?: string,
  ) => Promise<{ title: string; url: string; text: string }[]>;
}

/** A public agent with this knowledge, whose requests wait for nothing unless the source says so. */
export async function assistant(knowledge: Agent['knowledge'], config?: Partial<Config>): Promise<Assistant> {
  const model = searchingModel();
  const sources = [knowledge ?? []]
    .flat()
    .map((each) => ('folder' in each ? each : { requestsPerSecond: 1e6, ...each }));
  const setup = await setUp({ model, access: 'public', knowledge: sources }, config);
  const editor = await setup.as({ user: 'ed', roles: ['editor'] });
  const ready: Assistant['ready'] = () =>
    vi.waitUntil(
      async () => {
        const status = (await editor.request('GET', base)).body as KnowledgeStatus;
        return status.sources.every(({ state }) => state === 'ready' || state === 'failed') && status.sources;
      },
      { timeout: 30_000, interval: 20 },
    );
  const pages: Assistant['pages'] = async () =>
    ((await editor.request('GET', `${base}/pages?limit=500`)).body as KnowledgePages).pages;
  return {
    ...setup,
    editor,
    model,
    ready,
    pages,
    readAgain: () => editor.request('POST', `${base}/refresh`, {}).then(ready),
    searched: async () =>
      (await pages())
        .flatMap(({ url, isSearched }) => (isSearched ? url.replace(/^http:\/\/[^/]+/, '') : []))
        .sort(),
    async search(text, by = setup.user, agent = 'main') {
      const { steps } = await by.fresh().do({ type: 'send', agent, text });
      return (steps[0] as { output: { passages: [] } }).output.passages;
    },
  };
}
