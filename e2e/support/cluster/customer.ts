import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  apply,
  emptyThread,
  openApprovals,
  type Intent,
  type RunEvent,
  type Signal,
} from '../../../packages/protocol/src/index.ts';

export type Decision = 'approve' | 'reject' | 'stop';

export interface Way {
  url: string;
  token: string;
  /** A few missed pings, after which a request is given up and made again. */
  silenceMs?: number;
  /** Ends the waiting for a gateway that stays away. */
  signal?: AbortSignal;
  /** Counts every reply by its status, and `broken` for those that never came. */
  replies?: Record<string, number>;
}

/** One thread, used as the widget uses it: a command is repeated under its id, and a stream resumed from its last event. */
export class Customer {
  readonly thread = randomUUID();
  readonly order = `order-${this.thread}`;
  readonly accepted: { id: string; type: Intent['type']; seq: number }[] = [];
  readonly seen: RunEvent[] = [];
  state = emptyThread;
  readonly #way: Way;

  constructor(way: Way) {
    this.#way = way;
  }

  async shop(decision: Decision = 'approve'): Promise<void> {
    await this.ask();
    await this.decide(decision);
    await this.follow();
  }

  async ask(): Promise<void> {
    await this.tell({ type: 'send', agent: 'shop', text: `Pay ${this.order}` });
    await this.follow();
  }

  async decide(type: Decision): Promise<void> {
    const [approval] = this.state.runs.flatMap(openApprovals);
    if (approval) await this.tell(type === 'stop' ? { type } : { type, approval: approval.id });
  }

  async tell(intent: Intent): Promise<void> {
    const id = randomUUID();
    await this.#persist(
      'commands',
      { method: 'POST', body: JSON.stringify({ id, ...intent }) },
      async (response) => {
        const { seq } = (await response.json()) as { seq: number };
        this.accepted.push({ id, type: intent.type, seq });
        return true;
      },
    );
  }

  /** Reads until nothing is at work. */
  follow(): Promise<void> {
    return this.#persist('events', {}, async ({ body }, heard) => {
      let rest = '';
      for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
        heard();
        const lines = (rest + text).split('\n');
        rest = lines.pop() ?? '';
        for (const line of lines.map((json) => JSON.parse(json) as RunEvent | Signal)) {
          if (line.type === 'idle') return true;
          if (!('seq' in line)) continue;
          this.seen.push(line);
          this.state = apply(this.state, line);
        }
      }
      return false;
    });
  }

  async #persist(
    path: string,
    init: RequestInit,
    read: (response: Response, heard: () => void) => Promise<boolean>,
  ): Promise<void> {
    const { url, token, signal, silenceMs = 20_000, replies = {} } = this.#way;
    const count = (kind: string | number): number => (replies[kind] = (replies[kind] ?? 0) + 1);
    for (let waitMs = 0; ; await sleep(waitMs * (1 + Math.random()), undefined, { signal })) {
      signal?.throwIfAborted();
      waitMs = 200;
      const cut = new AbortController();
      const silence = setTimeout(() => cut.abort(), silenceMs);
      let refusal: string | undefined;
      try {
        const response = await fetch(`${url}/v1/threads/${this.thread}/${path}?after=${this.state.seq}`, {
          ...init,
          headers: { Authorization: `Bearer ${token}` },
          signal: signal ? AbortSignal.any([cut.signal, signal]) : cut.signal,
        });
        count(response.status);
        waitMs = 1000 * Number(response.headers.get('Retry-After')) || waitMs;
        if (response.ok && (await read(response, () => silence.refresh()))) return;
        const text = response.ok ? '' : await response.text();
        if (response.status >= 400 && response.status < 500) refusal = text;
      } catch {
        count('broken');
      } finally {
        clearTimeout(silence);
      }
      if (refusal) throw new Error(`${path} was refused: ${refusal}`);
    }
  }
}

/** Does `work` for each number below `total`, `atOnce` at a time. */
export async function inParallel(
  total: number,
  atOnce: number,
  work: (index: number) => Promise<void>,
): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < total) await work(next++);
  };
  await Promise.all(Array.from({ length: atOnce }, lane));
}
