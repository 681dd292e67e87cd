import { randomUUID } from 'node:crypto';
import { openApprovals, openQuestions } from '@agent-run/protocol';
import type {
  CommandOf,
  EventOf,
  Intent,
  RunEvent,
  RunSnapshot,
  Signal,
  ThreadSnapshot,
} from '@agent-run/protocol';
import type { Gateway } from '../core/gateway.ts';

export interface HttpReply {
  status: number;
  body: any;
  headers: Headers;
}

/** The gateway turned a request down. `code` is the API's. */
export class RefusedError extends Error {
  override name = 'RefusedError';
  readonly code: string;

  constructor({ status, body }: HttpReply) {
    super(body?.error?.message ?? `The gateway answered ${status}.`);
    this.code = body?.error?.code;
  }
}

type Sent = Intent & { id?: string };

/** One user in one thread, through the HTTP API and with no port. Each move gives the run once it has ended or waits. */
export class Chat {
  readonly gateway: Gateway;
  readonly token?: string;
  readonly agent?: string;
  readonly thread: string;
  /** Sent with every request. */
  headers: Record<string, string> = {};

  constructor(
    gateway: Gateway,
    { token, agent, thread }: { token?: string; agent?: string; thread?: string },
  ) {
    this.gateway = gateway;
    this.token = token;
    this.agent = agent;
    this.thread = thread ?? randomUUID();
  }

  send(text: string, more: Omit<CommandOf<'send'>, 'id' | 'type' | 'text'> = {}): Promise<RunSnapshot> {
    return this.do({ type: 'send', agent: this.agent, text, ...more });
  }

  /** Approves the first open approval. `input` edits it, and `by` is whoever decides for a tool with an `approver`. */
  async approve({
    by,
    ...more
  }: { input?: unknown; remember?: boolean; by?: Chat } = {}): Promise<RunSnapshot> {
    return this.do({ type: 'approve', approval: await this.#first(openApprovals, 'approval'), ...more }, by);
  }

  async reject({ by, reason }: { reason?: string; by?: Chat } = {}): Promise<RunSnapshot> {
    return this.do({ type: 'reject', approval: await this.#first(openApprovals, 'approval'), reason }, by);
  }

  /** Answers the first open question. */
  async reply(value: unknown): Promise<RunSnapshot> {
    return this.do({ type: 'reply', request: await this.#first(openQuestions, 'question'), value });
  }

  /** Gives the id to send among a message's `files`. */
  async upload(name: string, data: string | Uint8Array): Promise<string> {
    return accepted(await this.request('POST', `/v1/files?name=${encodeURIComponent(name)}`, data)).id;
  }

  /** Any command of the protocol, such as `{ type: 'undo' }`. */
  async do(intent: Sent, by?: Chat): Promise<RunSnapshot> {
    await this.tell(intent, by);
    return this.settled();
  }

  /** A command, without waiting for what follows. Throws a `RefusedError` unless it is accepted. */
  async tell(intent: Sent, by?: Chat): Promise<void> {
    accepted(await this.command(intent, by));
  }

  /** A command that may be refused. */
  command(intent: Sent, by: Chat = this): Promise<HttpReply> {
    return by.request('POST', `/v1/threads/${this.thread}/commands`, { id: randomUUID(), ...intent });
  }

  async settled(): Promise<RunSnapshot> {
    await this.lines();
    return this.run();
  }

  /** The latest run, as it is now. */
  async run(): Promise<RunSnapshot> {
    return (await this.snapshot()).runs.at(-1) as RunSnapshot;
  }

  async snapshot(query = ''): Promise<ThreadSnapshot> {
    return (await this.request('GET', `/v1/threads/${this.thread}${query}`)).body as ThreadSnapshot;
  }

  async events<Type extends RunEvent['type']>(type?: Type): Promise<EventOf<Type>[]> {
    return (await this.lines()).filter(
      (line) => 'seq' in line && (!type || line.type === type),
    ) as EventOf<Type>[];
  }

  /** The stream, to its end. */
  async lines(after = 0): Promise<(RunEvent | Signal)[]> {
    const response = await this.fetch('GET', `/v1/threads/${this.thread}/events?after=${after}`);
    return (await response.text())
      .split('\n')
      .flatMap((line) => (line ? (JSON.parse(line) as RunEvent) : []));
  }

  /** Any route that answers in JSON. */
  async request(method: string, path: string, body?: unknown): Promise<HttpReply> {
    const response = await this.fetch(method, path, body);
    const text = await response.text();
    return { status: response.status, body: text && JSON.parse(text), headers: response.headers };
  }

  async fetch(
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ): Promise<Response> {
    return this.gateway.request(path, {
      method,
      headers: { ...(this.token && { Authorization: `Bearer ${this.token}` }), ...this.headers, ...headers },
      body:
        typeof body === 'string' || body instanceof Uint8Array ? (body as BodyInit) : JSON.stringify(body),
    });
  }

  async #first(open: (run: RunSnapshot) => { id: string }[], what: string): Promise<string> {
    const run = await this.run();
    const [first] = open(run);
    if (first) return first.id;
    const steps = run.steps.map(({ tool, state, error }) => `${tool} (${error?.message ?? state})`);
    throw new Error(
      `No ${what} is open. The run is "${run.status}". Its steps: ${steps.join(', ') || 'none'}.`,
    );
  }
}

function accepted(reply: HttpReply): any {
  if (reply.status >= 300) throw new RefusedError(reply);
  return reply.body;
}
