import { setTimeout as sleep } from 'node:timers/promises';
import manifest from '../../../../../../package.json' with { type: 'json' };
import { retryAfterMs } from '../../../core/util/backoff.ts';
import { day, minute } from '../../../core/util/durations.ts';
import { crawlerName } from '../extract/formats.ts';
import { Unreadable } from '../extract/types.ts';
import { limits } from '../limits.ts';
import { originsOf, type Source } from '../sources.ts';
import { isAllowed, normalised, robotsOf, type Robots } from './addresses.ts';

/** RFC 9309 asks for at least five. */
export const mostRedirects = 5;
const mostTries = 4;

/** The server gave no answer, or one that says nothing about the page. */
export class Unavailable extends Unreadable {}

/** The site has asked for a rest, which ends the reading. */
export class Throttled extends Error {
  readonly waitMs: number;

  constructor(waitMs: number) {
    super('The site asks for fewer requests. Reading goes on later.');
    this.waitMs = waitMs;
  }
}

/** Whether the error's message tells an editor why a source was not read. */
export const isExplained = (error: unknown): error is Error =>
  error instanceof Unreadable || error instanceof Throttled;

/** When each origin may next be asked. The readings of one gateway share it. */
export type Turns = Map<string, number>;

export interface Reply {
  status: number;
  headers: Headers;
  /** Where a redirect leads. */
  location?: string;
  /** Empty unless the request succeeded. */
  bytes: Uint8Array;
  /** There was more than the request wanted. */
  isCut: boolean;
}

function causeOf({ name, cause }: Error): string {
  const { code = '' } = (cause ?? {}) as { code?: string };
  if (name === 'TimeoutError') return 'The site took too long to answer.';
  if (/ENOTFOUND|EAI_AGAIN/.test(code)) return "The site's name is not known. Check its spelling.";
  if (/CERT|SSL|TLS|SIGNATURE/.test(code)) return `The site's certificate is not valid (${code}).`;
  return `The site could not be reached${code && ` (${code})`}.`;
}

export function statusCause(status: number): string {
  if (status === 404 || status === 410) return `It was not found (${status}).`;
  if (status === 401 || status === 403) return `It needs a sign-in, or is closed to crawlers (${status}).`;
  return `The site answered with an error (${status}).`;
}

async function bodyOf({ body }: Response, most: number): Promise<Pick<Reply, 'bytes' | 'isCut'>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  if (most === 0) await body?.cancel();
  else {
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      if ((size += chunk.length) > most) break;
    }
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, most)), isCut: size > most };
}

/** Makes one source's requests: one at a time, at its rate, and only to its origins. */
export class Fetcher {
  readonly #source: Source;
  readonly #signal: AbortSignal;
  readonly #turns?: Turns;
  readonly #robots = new Map<string, Promise<Robots>>();
  readonly #gaps = new Map<string, number>();

  /** Without `turns` it never waits, which is for the one address that the site itself has asked for. */
  constructor(source: Source, signal: AbortSignal, turns?: Turns) {
    this.#source = source;
    this.#signal = signal;
    this.#turns = turns;
  }

  isListed(url: string): boolean {
    return originsOf(this.#source).includes(new URL(url).origin);
  }

  #gap(origin: string): number {
    return Math.max(1000 / this.#source.requestsPerSecond, this.#gaps.get(origin) ?? 0);
  }

  #postpone(origin: string, ms: number): void {
    this.#turns?.set(origin, Math.max(this.#turns.get(origin) ?? 0, Date.now() + ms));
  }

  async #once(url: string, mostBytes: (headers: Headers) => number, headers: object): Promise<Reply> {
    const { origin } = new URL(url);
    const wait = (): number => (this.#turns?.get(origin) ?? 0) - Date.now();
    for (let ms = wait(); ms > 0; ms = wait())
      await sleep(Math.ceil(ms), undefined, { signal: this.#signal });
    this.#postpone(origin, this.#gap(origin));
    try {
      const response = await fetch(url, {
        redirect: 'manual',
        signal: AbortSignal.any([this.#signal, AbortSignal.timeout(limits.requestMs)]),
        headers: {
          'user-agent': `${crawlerName}/${manifest.version}`,
          accept: 'text/html, */*;q=0.8',
          ...headers,
        },
      });
      const { status, ok } = response;
      const target = [301, 302, 303, 307, 308].includes(status) && response.headers.get('location');
      // A header's bytes are read as Latin-1, and servers write addresses in UTF-8.
      const location = target ? normalised(Buffer.from(target, 'latin1').toString(), url) : undefined;
      const body = await bodyOf(response, ok ? mostBytes(response.headers) : 0);
      return { status, headers: response.headers, location, ...body };
    } catch (error) {
      this.#signal.throwIfAborted();
      throw new Unavailable(causeOf(error as Error));
    }
  }

  /** Follows no redirect. Where the site asks for a short rest, it waits, and is slower from then on. */
  async get(url: string, mostBytes: (headers: Headers) => number, headers: object = {}): Promise<Reply> {
    const { origin } = new URL(url);
    if (!this.isListed(url)) throw new Unreadable(`It leads to ${url}, whose origin is not listed.`);
    for (let tries = 1; ; tries++) {
      const reply = await this.#once(url, mostBytes, headers);
      const asked = retryAfterMs(reply.headers.get('retry-after'));
      if (reply.status !== 429 && (reply.status !== 503 || asked === undefined)) return reply;
      const waitMs = Math.min(asked ?? 1000 * 2 ** tries, day);
      if (!this.#turns || tries === mostTries || waitMs > minute) throw new Throttled(waitMs);
      this.#gaps.set(origin, Math.max(this.#gap(origin), Math.min(2 * this.#gap(origin), 5000)));
      this.#postpone(origin, waitMs);
    }
  }

  /** For robots.txt and sitemaps. The last reply is a redirect if there were too many. */
  async follow(url: string, mostBytes: number): Promise<Reply> {
    let reply = await this.get(url, () => mostBytes);
    for (let hops = 0; reply.location && hops < mostRedirects; hops++)
      reply = await this.get(reply.location, () => mostBytes);
    return reply;
  }

  /** As in RFC 9309: a 4xx allows everything, and a 5xx or no answer allows nothing, for which this rejects. */
  async #readRobots(origin: string): Promise<Robots> {
    const url = `${origin}/robots.txt`;
    const { status, bytes, isCut } = await this.follow(url, limits.robotsBytes);
    if (status >= 500)
      throw new Unavailable(`The site's robots.txt gave an error (${status}), so no page may be read.`);
    const text = new TextDecoder().decode(bytes);
    const robots = robotsOf(url, isCut ? text.slice(0, text.lastIndexOf('\n')) : text);
    const delayMs = Math.min((robots.getCrawlDelay(crawlerName) ?? 0) * 1000, day);
    this.#gaps.set(origin, Math.max(delayMs, this.#gap(origin)));
    this.#postpone(origin, delayMs);
    return robots;
  }

  robots(url: string): Promise<Robots> {
    const { origin } = new URL(url);
    const robots = this.#robots.get(origin) ?? this.#readRobots(origin);
    this.#robots.set(origin, robots);
    return robots;
  }

  async allows(url: string): Promise<boolean> {
    return isAllowed(await this.robots(url), url);
  }
}
