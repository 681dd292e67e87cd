import type { AgentList, ApiError, Command, ThreadSnapshot } from '@agent-run/protocol';
import { Credentials, type TokenSource } from './credentials.ts';
import { Failure, loaded } from './failure.ts';
import type { Stream } from './feed.ts';
import { exchange, type Reply } from './http.ts';
import { ndjsonDecoder } from './ndjson.ts';
import type { Timing } from './timing.ts';

export interface GatewaySettings extends TokenSource {
  transport?: string;
}

interface Call {
  method?: string;
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  /** JSON, unless it is a file. */
  body?: unknown;
  timeoutMs?: number;
  signal?: AbortSignal;
}

const runsPerPage = 10;

export const threadPath = (id: string): string => `threads/${encodeURIComponent(id)}`;

/** The gateway's HTTP API, but for the calls in `on-demand.ts`. Every method resolves to a good reply or throws a `Failure`. */
export class Gateway {
  readonly url: string;
  readonly timing: Timing;
  readonly credentials: Credentials;
  readonly #settings: () => GatewaySettings;

  constructor(
    url: string,
    timing: Timing,
    settings: () => GatewaySettings,
    onUserChange: (before: string) => void,
  ) {
    this.url = url;
    this.timing = timing;
    this.#settings = settings;
    this.credentials = new Credentials({
      gateway: url,
      timing,
      source: settings,
      onUserChange,
      identify: async (token) =>
        (await this.json<{ user: string }>(this.#as(token, 'agents', {}), 'user')).user,
      admit: async (current) =>
        (await this.json<{ token: string }>(this.#as(current, 'visitors', { method: 'POST' }), 'token'))
          .token,
    });
  }

  /** It makes no visitor, so that a mere page view leaves nothing behind. */
  async agents(): Promise<AgentList> {
    const signedIn = await this.credentials.signedIn();
    return this.json(signedIn ? this.call('agents', {}) : this.#as(undefined, 'agents', {}), 'agents');
  }

  snapshot(id: string, signal?: AbortSignal, before?: string): Promise<ThreadSnapshot> {
    return this.json(this.call(threadPath(id), { query: { limit: runsPerPage, before }, signal }), 'runs');
  }

  events(id: string, after: number, signal: AbortSignal): Promise<Stream> {
    return this.#stream(`${threadPath(id)}/events`, after, { signal });
  }

  /** The reply is the thread's stream, which saves the first text a round trip. */
  command(id: string, command: Command, after: number, signal: AbortSignal): Promise<Stream> {
    return this.#stream(`${threadPath(id)}/commands`, after, { method: 'POST', body: command, signal });
  }

  async #stream(path: string, after: number, call: Call): Promise<Stream> {
    const sse = this.#settings().transport === 'sse';
    const decode = sse ? (await loaded(import('./sse.ts'))).sseDecoder() : ndjsonDecoder();
    const headers: Call['headers'] = sse
      ? { accept: 'text/event-stream', 'last-event-id': String(after) }
      : { accept: 'application/x-ndjson' };
    const reply = await this.call(path, { ...call, headers, query: { after } });
    // A wrong `gateway` is often a site that answers every path with a page.
    if (!reply.headers.get('content-type')?.includes('html')) return { reply, decode };
    reply.close();
    throw new Failure('not_a_gateway');
  }

  async json<Body>(reply: Promise<Reply>, field: keyof Body): Promise<Body> {
    const body = await (await reply).json<Body>();
    if (!body?.[field]) throw new Failure('not_a_gateway');
    return body;
  }

  async call(path: string, call: Call): Promise<Reply> {
    const token = await this.credentials.token();
    try {
      return await this.#as(token, path, call);
    } catch (error) {
      if (!(error instanceof Failure) || !error.code.startsWith('token_')) throw error;
      const fresh = await this.credentials.replace(token);
      if (fresh === token) throw error;
      return this.#as(fresh, path, call);
    }
  }

  async #as(
    token: string | undefined,
    path: string,
    { method, query, body, signal, timeoutMs = this.timing.reply, ...call }: Call,
  ): Promise<Reply> {
    const headers = { ...call.headers };
    if (token) headers.authorization = `Bearer ${token}`;
    if (body) headers['content-type'] ??= 'application/json';
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query ?? {}))
      if (value !== undefined) search.set(name, `${value}`);
    const reply = await exchange(
      `${this.url}/v1/${path}?${search}`.replace(/\?$/, ''),
      { method, headers, signal, body: body instanceof Blob ? body : JSON.stringify(body) },
      { code: 'unreachable', timeoutMs },
    );
    if (reply.ok) return reply;
    throw await refusalOf(reply);
  }
}

async function refusalOf(reply: Reply): Promise<Failure> {
  const { status } = reply;
  const error = (await reply.json<Partial<ApiError>>())?.error;
  const passing = status >= 500 || status === 408;
  // Without the gateway's own error, it was a proxy or another server that answered.
  const guess =
    { 413: 'too_large', 429: 'rate_limited' }[status] ?? (passing ? 'unreachable' : 'not_a_gateway');
  const retryAfterMs = Number(reply.headers.get('retry-after')) * 1000 || undefined;
  return new Failure(error?.code ?? guess, { status, passing, retryAfterMs, message: error?.message });
}
