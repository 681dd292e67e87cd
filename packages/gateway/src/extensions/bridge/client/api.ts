import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiError } from '@agent-run/protocol';
import { backoff } from '../../../core/util/backoff.ts';

/** The gateway said no, and would say so again. */
export class Refused extends Error {
  override name = 'Refused';
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export interface ApiOptions {
  gateway: URL;
  /** Asked before every request. */
  token(): string;
  /** A refused token may be replaced while the bridge runs. */
  renewable: boolean;
  /** Called with each failure that will be tried again, and with nothing after a success. */
  onTrouble(problem?: string): void;
}

const requestMs = 20_000;
const longestWaitMs = 4000;

/** The gateway's API. Every request that the bridge makes can safely be sent again. */
export class Api {
  readonly #options: ApiOptions;

  constructor(options: ApiOptions) {
    this.#options = options;
  }

  async once<Reply>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Reply> {
    const { gateway, token } = this.#options;
    const response = await fetch(`${gateway.href.replace(/\/$/, '')}/v1/${path}`, {
      method,
      headers: { Authorization: `Bearer ${token()}` },
      body: body instanceof Uint8Array ? (body as Uint8Array<ArrayBuffer>) : JSON.stringify(body),
      redirect: 'manual',
      signal: AbortSignal.any([AbortSignal.timeout(requestMs), ...(signal ? [signal] : [])]),
    });
    const { ok, status } = response;
    const json: unknown = await response.json().catch(() => undefined);
    if (ok && (json !== undefined || status === 204)) return json as Reply;
    const message = (json as Partial<ApiError> | null)?.error?.message;
    if (ok || status >= 500 || status === 408 || status === 429)
      throw new Error(message ?? `It answered ${status} with no JSON.`);
    throw new Refused(
      status,
      message ?? `${gateway.href} answered ${status}, unlike a gateway. Check --gateway.`,
    );
  }

  /** Tries until the gateway answers or `signal` aborts. */
  async post<Reply>(path: string, body: unknown, signal: AbortSignal): Promise<Reply> {
    const { renewable, onTrouble } = this.#options;
    for (let failures = 0; ; failures++) {
      try {
        const reply = await this.once<Reply>('POST', path, body, signal);
        onTrouble();
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof Refused && !(error.status === 401 && renewable)) throw error;
        onTrouble(
          error instanceof Refused
            ? `${error.message} Waiting for a new one in the token file.`
            : `The gateway does not answer (${reasonOf(error)}). Trying again.`,
        );
      }
      await sleep(backoff(failures, 250, longestWaitMs), undefined, { signal });
    }
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function reasonOf(error: unknown): string {
  const { message, cause } = error as Error;
  return error instanceof TypeError && cause instanceof Error ? cause.message || message : message;
}
