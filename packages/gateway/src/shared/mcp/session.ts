import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Client,
  isInputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  type CallToolResult,
  type ElicitRequest,
  type ElicitResult,
  type Tool,
} from '@modelcontextprotocol/client';
import manifest from '../../../../../package.json' with { type: 'json' };
import { longestTimer } from '../../core/config/fields.ts';
import type { Progress } from '../../core/config/types.ts';
import { FaultError, ToolError } from '../../core/util/errors.ts';
import { keyHider } from '../headers.ts';
import type { Log } from '../../core/util/log.ts';
import { within } from '../../core/util/deadline.ts';
import { toolGone } from '../../core/tools/faults.ts';
import { isTracing } from '../tracing.ts';
import type { McpAddress } from './config.ts';
import { cutOff, Occupied } from './faults.ts';
import { elicit, type Ask } from './questions.ts';
import { openLine, streamEnded, type Line } from './transports.ts';

export interface SessionOptions {
  name: string;
  address: McpAddress;
  /** The server may put questions. */
  asks: boolean;
  log: Log;
}

export interface Caller {
  /** The same for all calls of one user. */
  owner: string;
  signal: AbortSignal;
  timeoutMs: number;
  ask?: Ask;
  progress?: (progress: Progress) => void;
  /** Wraps the sending of the call, which may come after a wait. */
  guard?: <Result>(send: () => Promise<Result>) => Promise<Result>;
}

const handshakeMs = 60_000;
const listMs = 20_000;
const mostRounds = 10;
/** About what it takes to start another process of a server. */
const patienceMs = 1000;

/** Over HTTP, a question that arrives on a call's own stream is read in that call's context. */
const streamOwner = new AsyncLocalStorage<Caller>();

/** One connection to a server, from its handshake to its end. */
export class Session {
  readonly #options: SessionOptions;
  readonly #line: Line;
  readonly #client: Client;
  readonly #calls = new Set<Caller>();
  /** Until when each user's abandoned call may still be at work on the server. */
  readonly #abandoned = new Map<string, number>();
  /** The call whose turn it is, and those that wait for theirs. */
  readonly #inLine = new Set<Caller>();
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(options: SessionOptions, on: { changed(): void; closed(): void }) {
    this.#options = options;
    this.#line = openLine(options.address);
    this.#client = new Client(
      { name: 'agent-run', version: manifest.version },
      {
        capabilities: options.asks ? { elicitation: { form: {} } } : {},
        // It puts the trace into each request's `_meta`, which also reaches a server over stdio.
        openTelemetry: isTracing(),
        // Some older servers never answer the probe for a newer version, and are then spoken to in their own.
        versionNegotiation: { mode: 'auto', probe: { timeoutMs: 8000 } },
        listChanged: { tools: { autoRefresh: false, debounceMs: 100, onChanged: () => on.changed() } },
      },
    );
    this.#client.onclose = () => on.closed();
    if (options.asks)
      this.#client.setRequestHandler('elicitation/create', ({ params }) => this.#route(params));
  }

  get idle(): boolean {
    return this.#calls.size === 0;
  }

  get stderr(): string | undefined {
    return this.#line.stderr();
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  open(): Promise<void> {
    return streamOwner.exit(() => this.#client.connect(this.#line.transport, { timeout: handshakeMs }));
  }

  /** Every page of the list. */
  async list(): Promise<Tool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    return (await this.#client.listTools(undefined, { cacheMode: 'bypass', timeout: listMs })).tools;
  }

  close(): Promise<void> {
    return this.#line.close();
  }

  /** Before protocol 2026-07-28 a question does not name its call, and stdio has no streams to tell calls apart. */
  get #takesTurns(): boolean {
    const { asks, address } = this.#options;
    return asks && 'command' in address && !!address.command && this.#client.getProtocolEra() === 'legacy';
  }

  /** With `canMove`, it throws `Occupied` rather than wait long for another user, or have a question taken for theirs. */
  async call(
    tool: Tool,
    input: Record<string, unknown>,
    caller: Caller,
    canMove = false,
  ): Promise<CallToolResult> {
    const { signal, timeoutMs, guard = (send) => send() } = caller;
    const turn = Promise.withResolvers<void>();
    try {
      if (this.#takesTurns) {
        const before = this.#lastTurn;
        this.#lastTurn = before.then(() => turn.promise);
        const moves = canMove && [...this.#inLine].some(({ owner }) => owner !== caller.owner);
        this.#inLine.add(caller);
        await within(moves ? Math.min(patienceMs, timeoutMs) : timeoutMs, signal, () => before).catch(() =>
          Promise.reject(moves && !signal.aborted ? new Occupied() : new FaultError(toolGone)),
        );
        if (canMove && this.#othersLeftWork(caller)) throw new Occupied();
      }
      if (!this.#client.transport) throw new SdkError(SdkErrorCode.NotConnected, 'Not connected');
      return await guard(() =>
        within(timeoutMs, signal, (clocked, unclocked) => {
          const { ask } = caller;
          return this.#send(tool, input, {
            ...caller,
            signal: clocked,
            ask: ask && ((q) => unclocked(ask(q))),
          });
        }),
      );
    } finally {
      this.#inLine.delete(caller);
      turn.resolve();
    }
  }

  async #send(tool: Tool, input: Record<string, unknown>, caller: Caller): Promise<CallToolResult> {
    const { signal, owner, timeoutMs } = caller;
    const abandon = (): void => {
      this.#calls.delete(caller);
      this.#forgetAbandoned();
      this.#abandoned.set(owner, Date.now() + timeoutMs);
    };
    this.#calls.add(caller);
    signal.addEventListener('abort', abandon);
    try {
      let more = {};
      for (let round = 0; round < mostRounds; round++) {
        const result = await this.#request(
          tool,
          { name: tool.name, arguments: input, ...more },
          caller,
          round,
        );
        if (!isInputRequiredResult(result)) return result;
        // The client's own loop would not say whose call a question belongs to.
        const replies: [string, ElicitResult][] = [];
        for (const [key, request] of Object.entries(result.inputRequests ?? {})) {
          if (request.method !== 'elicitation/create')
            throw new Error(`The server asked for ${request.method}.`);
          replies.push([key, await this.#put(request.params, caller)]);
        }
        if (replies.length === 0) await sleep(250, undefined, { signal });
        more = {
          inputResponses: replies.length > 0 ? Object.fromEntries(replies) : undefined,
          requestState: result.requestState,
        };
      }
      throw new Error(`The server still asked for more after ${mostRounds} rounds.`);
    } finally {
      this.#calls.delete(caller);
      signal.removeEventListener('abort', abandon);
    }
  }

  async #request(
    tool: Tool,
    params: Parameters<Client['callTool']>[0],
    caller: Caller,
    round: number,
  ): Promise<CallToolResult> {
    const { address } = this.#options;
    const hideKeys = keyHider('headers' in address ? address.headers : undefined);
    try {
      const result = await streamOwner.run(caller, () =>
        this.#client.callTool(params, {
          signal: caller.signal,
          // The caller's clock rests during a question, and the client's would not.
          timeout: longestTimer,
          allowInputRequired: true,
          // The client reports a result that misses its schema with the code of a refused call, though that call ran.
          toolDefinition: { ...tool, outputSchema: undefined },
          onprogress: ({ progress, total, message }) =>
            caller.progress?.({ done: progress, total, label: hideKeys(message) }),
        }),
      );
      return hideKeys(result);
    } catch (error) {
      // In place, since a copy would lose the HTTP status that the client's errors carry.
      if (error instanceof Error) Reflect.set(error, 'message', hideKeys(error.message));
      const code =
        error instanceof ProtocolError || error instanceof SdkError ? (error.code as unknown) : undefined;
      // After an earlier round the server may have done some of the work, whatever it says now.
      if (round > 0 || code === streamEnded || code === SdkErrorCode.ConnectionClosed) throw cutOff(error);
      if (code === ProtocolErrorCode.InvalidParams || code === ProtocolErrorCode.MethodNotFound)
        throw new ToolError((error as Error).message);
      throw error;
    }
  }

  async #put(params: ElicitRequest['params'], { ask }: Caller): Promise<ElicitResult> {
    return ask
      ? elicit(this.#options.name, params, ask).catch(() => ({ action: 'cancel' }))
      : { action: 'cancel' };
  }

  #forgetAbandoned(): void {
    for (const [owner, until] of this.#abandoned) if (until < Date.now()) this.#abandoned.delete(owner);
  }

  /** Whether a call that another user abandoned may still ask something. */
  #othersLeftWork({ owner }: Caller): boolean {
    this.#forgetAbandoned();
    return [...this.#abandoned.keys()].some((other) => other !== owner);
  }

  /** A question that could be another user's is put to nobody. */
  async #route(params: ElicitRequest['params']): Promise<ElicitResult> {
    const [only, second] = this.#calls;
    const sure = only && !second && !this.#othersLeftWork(only);
    const caller = streamOwner.getStore() ?? (sure ? only : undefined);
    if (caller && this.#calls.has(caller)) return this.#put(params, caller);
    const { log, name } = this.#options;
    log('warn', "An MCP server's question was cancelled, since it was unclear whose it is.", {
      server: name,
    });
    return { action: 'cancel' };
  }
}
