import { Failure } from './failure.ts';
import { exchange, parseJson } from './http.ts';
import { createStore, type Store } from './storage.ts';
import { callWithin, type Timing } from './timing.ts';

/** Gives the signed-in user's token, or nothing for an anonymous visitor. */
export type GetToken = () => string | null | undefined | Promise<string | null | undefined>;

export interface TokenSource {
  token?: string;
  tokenUrl?: string;
  getToken?: GetToken;
}

interface Claims {
  iss?: string;
  sub?: string;
  iat?: number;
  exp?: number;
}

export const visitor = 'visitor';

/** Unverified: claims only tell users apart in this browser. The gateway decides what a token is worth. */
export function claimsOf(token: string): Claims {
  try {
    const payload = token.split('.')[1] ?? '';
    return parseJson<Claims>(atob(payload.replaceAll('-', '+').replaceAll('_', '/'))) ?? {};
  } catch {
    return {};
  }
}

/** Widgets that start together must become the same visitor. */
const admissions = new Map<string, Promise<string>>();

interface Options {
  gateway: string;
  timing: Timing;
  source(): TokenSource;
  /** Asks the gateway for a visitor's token; a current one keeps the same visitor. */
  admit(current?: string): Promise<string>;
  /** Asks the gateway whose token this is. */
  identify(token: string): Promise<string>;
  /** The tokens are now someone else's, or no one's. It is called before any of them is handed out. */
  onUserChange(before: string): void;
}

/** Who is using the page, and their token. A signed-in user's token is held in memory only. */
export class Credentials {
  readonly #options: Options;
  readonly #visitors: Store;
  #user?: string;
  #opaque?: { token: string; user: string };
  #asked?: Promise<string | undefined>;
  #unverified = false;
  #pause?: ReturnType<typeof setTimeout>;

  constructor(options: Options) {
    this.#options = options;
    this.#visitors = createStore('localStorage', [options.gateway]);
  }

  async user(): Promise<string> {
    return this.#userOf(await this.signedIn());
  }

  /** Nothing for a visitor. */
  signedIn(): Promise<string | undefined> {
    return this.#asked ?? this.#renew();
  }

  /** Someone who has never sent a message has no token, and so no threads. */
  async isKnown(): Promise<boolean> {
    return !!((await this.signedIn()) ?? this.#visitors.get(visitor));
  }

  async token(): Promise<string> {
    return (await this.signedIn()) ?? this.#visitorToken();
  }

  /** Another token in place of one that the gateway turned down. It is the same one if the page has no other. */
  async replace(refused: string): Promise<string> {
    if (this.#visitors.get(visitor) === refused) this.#visitors.set(visitor);
    else if ((await this.signedIn()) === refused) await this.#renew();
    return this.token();
  }

  /** The page may have another user now. No token is handed out until it has been asked again. */
  recheck(): void {
    this.#asked = undefined;
    this.#unverified = true;
    // A framework may cause this on every render, and asking may cost the page a request.
    if (this.#pause && this.#options.source().getToken) return;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      this.#pause = undefined;
      void this.verifying();
    }, this.#options.timing.healthy);
    void this.verifying();
  }

  /** Settles who the user is, if that may have changed. */
  verifying(): Promise<unknown> | undefined {
    return this.#unverified ? this.signedIn().catch(() => {}) : undefined;
  }

  #renew(): Promise<string | undefined> {
    let token: string | undefined;
    const asked: Promise<string | undefined> = this.#ask()
      .then((given) => this.#userOf((token = given)))
      .then(
        (user) => {
          if (this.#asked !== asked) return this.signedIn();
          this.#unverified = false;
          this.#become(user);
          return token;
        },
        (error: Failure) => {
          if (this.#asked !== asked) return this.signedIn();
          this.#asked = undefined;
          this.#unverified = false;
          // A token that could not be placed may be anyone's.
          if (token || error.code === 'sign_in_required') this.#become(undefined);
          throw error;
        },
      );
    return (this.#asked = asked);
  }

  async #userOf(token?: string): Promise<string> {
    if (!token) return visitor;
    const { iss, sub } = claimsOf(token);
    if (sub !== undefined) return JSON.stringify([iss, sub]);
    // Only the gateway can read an opaque token, and so tell that a new one is the same user's.
    if (this.#opaque?.token !== token) this.#opaque = { token, user: await this.#options.identify(token) };
    return this.#opaque.user;
  }

  #become(user: string | undefined): void {
    const before = this.#user;
    this.#user = user;
    if (before !== undefined && before !== user) this.#options.onUserChange(before);
  }

  async #ask(): Promise<string | undefined> {
    const { token, tokenUrl, getToken } = this.#options.source();
    const timeoutMs = this.#options.timing.reply;
    if (getToken) {
      const given = await callWithin(timeoutMs, getToken).catch((error: unknown) => {
        throw new Failure('get_token_failed', { passing: true }, error);
      });
      return given || undefined;
    }
    if (!tokenUrl) return token || undefined;

    const code = 'token_url_failed';
    const reply = await exchange(tokenUrl, { cache: 'no-store' }, { code, timeoutMs });
    const body = await reply.json<{ token?: unknown }>();
    const { status } = reply;
    if (status === 401 || status === 403) throw new Failure('sign_in_required', { status });
    if (status === 204 || (reply.ok && body?.token === null)) return undefined;
    if (reply.ok && typeof body?.token === 'string') return body.token || undefined;
    throw new Failure(code, { status, passing: status >= 500 });
  }

  async #visitorToken(): Promise<string> {
    const { gateway } = this.#options;
    const current = this.#visitors.get<string>(visitor);
    const { iat = 0, exp = Infinity } = claimsOf(current ?? '');
    // Renewing halfway keeps a returning visitor's threads.
    if (current && Date.now() / 1000 < (iat + exp) / 2) return current;
    const admission =
      admissions.get(gateway) ??
      this.#options
        .admit(current)
        .then((token) => (this.#visitors.set(visitor, token), token))
        .finally(() => admissions.delete(gateway));
    admissions.set(gateway, admission);
    return current ? admission.catch(() => current) : admission;
  }
}
