import type { ApiError } from '@agent-run/protocol';
import { claimsOf } from '../../client/credentials.ts';
import { Failure } from '../../client/failure.ts';
import { createStore } from '../../client/storage.ts';
import { currentRoute, href, search } from './route.ts';

interface Call {
  method?: string;
  query?: Parameters<typeof search>[0];
  body?: unknown;
  signal?: AbortSignal;
}

const unreachable = (cause: unknown): never => {
  const message = 'The gateway did not answer. Check your connection, then try again.';
  throw new Failure('unreachable', { message }, cause);
};

/** The gateway that served this page, as the member of staff whose token this tab holds. */
export class Api {
  readonly #kept = createStore('sessionStorage', ['console', location.pathname]);
  readonly #onSignedOut: (why: Failure) => void;
  #token = this.#kept.get<string>('token');
  #renewal?: Promise<void>;

  constructor(onSignedOut: (why: Failure) => void) {
    this.#onSignedOut = onSignedOut;
  }

  get #tokenUrl(): string | null {
    return new URLSearchParams(location.search).get('token-url');
  }

  get hasCredentials(): boolean {
    return !!(this.#token ?? this.#tokenUrl);
  }

  /** Takes a token out of the address, before it can be bookmarked or passed on. Says whether there was one. */
  takeLinkedToken(): boolean {
    const { token, ...route } = currentRoute();
    if (token === undefined) return false;
    history.replaceState(null, '', href(route));
    this.use(token);
    return true;
  }

  /** With no token, signs out. `token-url` goes too, or it would later swap in another person's token. */
  use(token?: string): void {
    this.#keep(token?.trim().replace(/^Bearer\s+/i, '') || undefined);
    const address = new URL(location.href);
    address.searchParams.delete('token-url');
    history.replaceState(null, '', address);
  }

  #keep(token: string | undefined): void {
    this.#token = token;
    this.#kept.set('token', token);
  }

  async #fetchToken(tokenUrl: string): Promise<void> {
    const refuse = (message: string): Failure => new Failure('token_url_failed', { status: 401, message });
    if (URL.parse(tokenUrl, location.href)?.origin !== location.origin)
      throw refuse(`The link’s token-url must be an address on ${location.origin}.`);
    const response = await fetch(tokenUrl, { cache: 'no-store', mode: 'same-origin' }).catch(unreachable);
    const body = (await response.json().catch(() => undefined)) as { token?: unknown } | undefined;
    if (!response.ok || typeof body?.token !== 'string')
      throw refuse(
        `The link’s token-url gave no token (status ${response.status}). Sign in to your site first.`,
      );
    this.#token = body.token;
  }

  async #renew(): Promise<void> {
    const tokenUrl = this.#tokenUrl;
    if (!tokenUrl) return;
    await (this.#renewal ??= this.#fetchToken(tokenUrl).finally(() => (this.#renewal = undefined)));
  }

  /** A link's `token-url` outranks a token that the tab kept. */
  async start(): Promise<void> {
    if (this.#tokenUrl) this.#keep(undefined);
    await this.#renew();
    if (!('console_session' in claimsOf(this.#token ?? ''))) return;
    // A site's link works once, and is traded for a token that lasts.
    this.#keep((await this.json<{ token: string }>('admin/session', { method: 'POST' })).token);
  }

  /** For a widget, which asks again when the gateway has refused one. */
  async freshToken(): Promise<string> {
    await this.#renew();
    return this.#token ?? '';
  }

  #send(path: string, { method, query = {}, body, signal }: Call): Promise<Response> {
    if (!/^[!-~]+$/.test(this.#token ?? '')) {
      const message = 'That is not a token. Paste all of it, and nothing else.';
      throw new Failure('token_invalid', { status: 401, message });
    }
    const headers = { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' };
    const init = { method, headers, signal, body: JSON.stringify(body) };
    return fetch(`v1/${path}?${search(query)}`, init).catch(unreachable);
  }

  async #call(path: string, call: Call): Promise<Response> {
    let response = await this.#send(path, call);
    if (response.status === 401 && this.#tokenUrl) {
      await this.#renew();
      response = await this.#send(path, call);
    }
    if (response.ok) return response;
    const { status } = response;
    const { error } = (await response.json().catch(() => ({}))) as Partial<ApiError>;
    const message = error?.message ?? `The gateway did not answer (status ${status}). Try again in a moment.`;
    throw new Failure(error?.code ?? 'unreachable', { status, message });
  }

  /** Throws a `Failure` whose message is for the person. */
  async call(path: string, call: Call = {}): Promise<Response> {
    try {
      return await this.#call(path, call);
    } catch (error) {
      if (error instanceof Failure && (error.details.status === 401 || error.code === 'operators_only')) {
        this.#keep(undefined);
        this.#onSignedOut(error);
      }
      throw error;
    }
  }

  async json<Body>(path: string, call?: Call): Promise<Body> {
    return (await this.call(path, call)).json().catch(unreachable) as Promise<Body>;
  }

  async blob(path: string, call?: Call): Promise<Blob> {
    return (await this.call(path, call)).blob().catch(unreachable);
  }
}
