import { apply, emptyThread, isUndoing, isWaiting, snapshotOf, statusOf } from '@agent-run/protocol';
import type {
  AttachedFile,
  AttachmentRules,
  Command,
  EventBody,
  RunEvent,
  Thread,
} from '@agent-run/protocol';

export const gatewayUrl = 'https://gateway.test/ai';

export interface Seen {
  method: string;
  /** After the gateway's URL, or whole for any other. */
  path: string;
  query: URLSearchParams;
  headers: Headers;
  body?: Command & { title?: string };
  file?: Blob;
  signal?: AbortSignal | null;
}

type Answer = Response | Promise<Response>;

const base64url = (value: unknown): string => btoa(JSON.stringify(value)).replaceAll('=', '');

/** Shaped like a JWT. The fake gateway checks no signature. */
export function tokenFor(sub: string, claims: object = {}): string {
  return `${base64url({ alg: 'none' })}.${base64url({ sub, nonce: Math.random(), ...claims })}.signature`;
}

export function refusal(status: number, code: string, headers?: HeadersInit): Response {
  return Response.json({ error: { code, message: `The gateway said ${code}.` } }, { status, headers });
}

/** Never answers, as a stuck proxy would not. */
export function hang({ signal }: Seen): Promise<Response> {
  return new Promise((_, fail) => signal?.addEventListener('abort', () => fail(signal.reason)));
}

export function networkError(): Promise<never> {
  return Promise.reject(new TypeError('Failed to fetch'));
}

/** Polls, since the client's work spans timers and streams. */
export async function until(condition: () => unknown): Promise<void> {
  for (const start = Date.now(); !condition(); await new Promise((resolve) => setTimeout(resolve, 2))) {
    if (Date.now() - start > 20_000) throw new Error(`Never came true: ${String(condition)}`);
  }
}

export class FakeThread {
  title = '';
  state: Thread = emptyThread;
  readonly events: RunEvent[] = [];
  readonly accepted = new Map<string, number>();
  readonly readers = new Set<(erased?: boolean) => void>();
  readonly id: string;
  readonly user: string;

  constructor(id: string, user: string) {
    this.id = id;
    this.user = user;
  }

  emit(...bodies: EventBody[]): this {
    for (const body of bodies) {
      const run = `r${this.state.runs.length + Number(body.type === 'run.started')}`;
      const event = { seq: this.state.seq + 1, at: Date.now(), run, ...body };
      if (body.type === 'run.started') this.title ||= body.goal;
      this.events.push(event);
      this.state = apply(this.state, event);
    }
    for (const reader of this.readers) reader();
    return this;
  }

  answer(text: string): this {
    const part = `p${this.state.seq}`;
    return this.emit(
      { type: 'text.delta', part, offset: 0, text },
      { type: 'answer.checked', part, checks: [] },
      { type: 'run.finished', reason: 'completed' },
    );
  }

  ask(expiresAt?: number): this {
    return this.emit(
      { type: 'plan.updated', steps: [{ id: 's1', description: 'Refund', tool: 'refund', risk: 'write' }] },
      { type: 'approval.requested', approval: 'a1', step: 's1', input: { order: 'A-17' }, expiresAt },
    );
  }
}

/** The gateway's HTTP contract in memory, behind `fetch`. A test plays the loop with `emit`. */
export class FakeGateway {
  readonly threads = new Map<string, FakeThread>();
  readonly erased = new Set<string>();
  readonly expired = new Set<string>();
  readonly seen: Seen[] = [];
  /** Answers in the gateway's place, or lets it by returning nothing. */
  intercept?: (request: Seen, serve: () => Response) => Answer | undefined;
  /** Each stream breaks after this many events. */
  cutAfter = Infinity;
  byteByByte = false;
  attachments?: AttachmentRules;
  readonly files = new Map<string, AttachedFile>();
  readonly #fetch = globalThis.fetch;
  #visitors = 0;

  constructor() {
    globalThis.fetch = async (url, init = {}) => {
      init.signal?.throwIfAborted();
      if ((url as string).startsWith('blob:')) return this.#fetch.call(globalThis, url, init);
      const { href, search, searchParams: query } = new URL(url as string, location.href);
      const request: Seen = {
        method: init.method ?? 'GET',
        path: href.replace(search, '').replace(gatewayUrl, '').replace(location.origin, ''),
        query,
        headers: new Headers(init.headers),
        body: typeof init.body === 'string' ? JSON.parse(init.body) : undefined,
        file: init.body instanceof Blob ? init.body : undefined,
        signal: init.signal,
      };
      this.seen.push(request);
      return this.intercept?.(request, () => this.#serve(request)) ?? this.#serve(request);
    };
  }

  restore(): void {
    globalThis.fetch = this.#fetch;
    localStorage.clear();
    sessionStorage.clear();
  }

  /** The thread made last. */
  get thread(): FakeThread {
    const thread = [...this.threads.values()].at(-1);
    if (!thread) throw new Error('No thread has been made.');
    return thread;
  }

  get openStreams(): number {
    return [...this.threads.values()].reduce((sum, { readers }) => sum + readers.size, 0);
  }

  requests(ending: string): Seen[] {
    return this.seen.filter(({ path }) => path.endsWith(ending));
  }

  add(user: string, id = `thread-${String(this.threads.size).padStart(12, '0')}`): FakeThread {
    this.threads.set(id, new FakeThread(id, user));
    return this.thread;
  }

  erase(thread: FakeThread): void {
    this.threads.delete(thread.id);
    this.erased.add(thread.id);
    for (const reader of thread.readers) reader(true);
  }

  #serve(request: Seen): Response {
    const { method, path, query, body } = request;
    const token = request.headers.get('authorization')?.slice('Bearer '.length) ?? '';
    if (this.expired.has(token)) return refusal(401, 'token_expired');
    // An opaque token is its user's name, and then anything after a colon.
    const user: string = token.includes('.')
      ? JSON.parse(atob(token.split('.')[1] ?? '')).sub
      : token.split(':')[0];
    const [, , resource, id, action] = path.split('/');
    if (resource === 'visitors')
      return Response.json({ token: tokenFor(user || `visitor-${++this.#visitors}`) });
    if (resource === 'agents') {
      const agents = [{ id: 'helper', title: 'Shop helper', attachments: this.attachments }];
      return Response.json({ agents, user: user ? btoa(user) : undefined });
    }
    if (!user) return refusal(401, 'unauthenticated');
    if (request.file) {
      const { type, size } = request.file;
      const file = { id: `file-${this.files.size + 1}`, name: query.get('name') ?? '', type, size };
      this.files.set(file.id, file);
      return Response.json(file, { status: 201 });
    }
    if (!id) return this.#list(user, query);

    const isNew = body?.type === 'send' && !this.threads.has(id) && !this.erased.has(id);
    const thread = isNew ? this.add(user, id) : this.threads.get(id);
    if (thread?.user !== user) return refusal(404, 'thread_not_found');
    if (action === 'events') return this.#stream(thread, request);
    if (action === 'audit') {
      const n = Number(query.get('cursor')) + 1;
      const entry = { n, at: 1, action: 'run.started', actor: { kind: 'user', id: user }, thread: id };
      return Response.json({ entries: [entry], next: n < thread.state.runs.length ? `${n}` : undefined });
    }
    if (action === 'commands' && body) {
      if (!thread.accepted.has(body.id)) {
        const events = eventsFor(body, thread.state, this.files);
        if (!events) return refusal(409, 'conflict');
        thread.accepted.set(body.id, thread.state.seq + 1);
        thread.emit(...events);
      }
      return this.#stream(thread, request, thread.accepted.get(body.id));
    }
    if (method === 'PATCH') thread.title = body?.title ?? '';
    if (method === 'DELETE') this.erase(thread);
    if (method !== 'GET') return new Response(null, { status: 204 });
    const { runs, seq } = thread.state;
    const end = query.has('before') ? runs.findIndex((run) => run.id === query.get('before')) : runs.length;
    const start = Math.max(0, end - Number(query.get('limit')));
    return Response.json({ id, seq, runs: runs.slice(start, end).map(snapshotOf), earlier: start > 0 });
  }

  #list(user: string, query: URLSearchParams): Response {
    const found = [...this.threads.values()]
      .filter((thread) => thread.user === user && thread.title.includes(query.get('q') ?? ''))
      .toReversed();
    const start = Number(query.get('cursor'));
    const end = start + Number(query.get('limit'));
    const threads = found.slice(start, end).map(({ id, title, state }) => {
      const run = state.runs.at(-1);
      return {
        id,
        title,
        updatedAt: run?.startedAt,
        status: run && statusOf(run),
        waiting: run && isWaiting(run),
      };
    });
    return Response.json({ threads, next: end < found.length ? String(end) : undefined });
  }

  #stream(thread: FakeThread, { query, headers, signal }: Seen, seq?: number): Response {
    const sse = headers.get('accept') === 'text/event-stream';
    let after = Number(sse ? headers.get('last-event-id') : query.get('after'));
    let left = this.cutAfter;
    const body = new ReadableStream<Uint8Array>({
      start: (stream) => {
        const write = (items: object[]): void => {
          const text = items.map((item) =>
            sse ? `data: ${JSON.stringify(item)}\n\n` : `${JSON.stringify(item)}\n`,
          );
          const bytes = new TextEncoder().encode(text.join(''));
          for (const chunk of this.byteByByte ? [...bytes].map((byte) => Uint8Array.of(byte)) : [bytes])
            stream.enqueue(chunk);
        };
        const flush = (erased = false): void => {
          const events = thread.events.filter((event) => event.seq > after).slice(0, left);
          after = events.at(-1)?.seq ?? after;
          left -= events.length;
          const run = thread.state.runs.at(-1);
          const waiting = !!run && isWaiting(run);
          const idle = left > 0 && !erased && (!!run?.ended || waiting) && !isUndoing(thread.state);
          write([...events, ...(idle ? [{ type: 'idle', waiting }] : [])]);
          if (!idle && !erased && left > 0) return;
          thread.readers.delete(flush);
          stream.close();
        };
        signal?.addEventListener('abort', () => thread.readers.delete(flush) && stream.error(signal.reason));
        thread.readers.add(flush);
        write([{ type: 'ping' }]);
        flush();
      },
    });
    return new Response(body, { headers: seq ? { 'Agent-Run-Seq': String(seq) } : {} });
  }
}

function eventsFor(
  command: Command,
  { runs }: Thread,
  uploads: Map<string, AttachedFile>,
): EventBody[] | undefined {
  const run = runs.at(-1);
  const going = run && !run.ended;
  if (command.type === 'send') {
    const { id: message, text } = command;
    const files = command.files && { files: command.files.flatMap((id) => uploads.get(id) ?? []) };
    return [
      going
        ? { type: 'message.queued', message, text, ...files }
        : { type: 'run.started', message, goal: text, ...files },
    ];
  }
  if (command.type === 'undo' && !going) return [{ type: 'undo.requested', steps: [command.step ?? ''] }];
  if (command.type === 'approve' && going && isWaiting(run)) {
    return [{ type: 'approval.resolved', approval: command.approval, decision: 'approved' }];
  }
  if (command.type !== 'stop' || !going) return undefined;
  return [
    ...run.messages.map(
      ({ id }) => ({ type: 'message.resolved', message: id, outcome: 'returned' }) as const,
    ),
    { type: 'run.finished', reason: 'stopped' },
  ];
}
