import { Failure } from './failure.ts';

/** A response whose headers have come. Reading it ends, one way or another. */
export interface Reply {
  ok: boolean;
  status: number;
  headers: Headers;
  /** Nothing, if the body is not JSON. */
  json<Body>(): Promise<Body | undefined>;
  read(onBytes: (bytes: Uint8Array) => void, silenceMs: number): Promise<void>;
  close(): void;
}

/** `fetch` with a time limit on each wait. A network fault becomes a passing failure with the given code. */
export async function exchange(
  url: string,
  init: RequestInit,
  { code, timeoutMs }: { code: string; timeoutMs: number },
): Promise<Reply> {
  const line = new AbortController();
  const close = (): void => {
    init.signal?.removeEventListener('abort', close);
    line.abort();
  };
  init.signal?.addEventListener('abort', close);
  if (init.signal?.aborted) close();

  async function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
    const timer = setTimeout(close, ms);
    try {
      return await work;
    } catch (error) {
      close();
      throw new Failure(code, { passing: true }, error);
    } finally {
      clearTimeout(timer);
    }
  }

  const response = await within(timeoutMs, fetch(url, { ...init, signal: line.signal }));
  return {
    ok: response.ok,
    status: response.status,
    headers: response.headers,
    close,
    async json() {
      const text = await within(timeoutMs, response.text());
      close();
      return parseJson(text);
    },
    async read(onBytes, silenceMs) {
      const reader = response.body?.getReader();
      try {
        while (reader) {
          const { value } = await within(silenceMs, reader.read());
          if (!value) return;
          onBytes(value);
        }
      } finally {
        close();
      }
    },
  };
}

export function parseJson<Value>(text: string): Value | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
