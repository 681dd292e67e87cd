import { SdkError, SdkErrorCode, SdkHttpError, type Tool } from '@modelcontextprotocol/client';
import { DeadlineError, within } from '../../core/util/deadline.ts';
import { UnauthorisedError } from '../../core/tools/faults.ts';
import { neverConnected, toolBusy, toolUnauthorized } from '../faults.ts';
import { backoff } from '../../core/util/backoff.ts';
import { FaultError } from '../../core/util/errors.ts';
import { Occupied, unreachable } from './faults.ts';
import { outcomeOf, type Outcome } from './results.ts';
import { Session, type Caller, type SessionOptions } from './session.ts';
import { Spares } from './spares.ts';

export interface ConnectionOptions extends SessionOptions {
  /** Called with each list that the server gives. */
  onTools(tools: Tool[], instructions?: string): void;
}

const firstWaitMs = 250;
const longestWaitMs = 30_000;
/** Not every server says when its list changes. */
const listAgeMs = 60_000;

/** The call was not taken, and a new session may take it. Servers answer a session that they have lost with 404 or 400. */
const needsNewSession = (error: unknown): boolean =>
  error instanceof SdkHttpError
    ? [400, 404].includes(error.status)
    : error instanceof SdkError
      ? error.code === SdkErrorCode.NotConnected
      : error instanceof TypeError && neverConnected(error);

const isDenied = (error: unknown): error is SdkHttpError =>
  error instanceof SdkHttpError && [401, 403].includes(error.status);

/** Why a call was not taken. */
export function refusalOf(cause: unknown): FaultError {
  if (isDenied(cause))
    return new (cause.status === 401 ? UnauthorisedError : FaultError)(toolUnauthorized, { cause });
  const isBusy = cause instanceof SdkHttpError && cause.status === 429;
  return isBusy ? new FaultError(toolBusy, { cause }) : unreachable(cause);
}

/** Keeps a session with one server, and opens another whenever that one ends. */
export class Connection {
  readonly #options: ConnectionOptions;
  /** The current one, and those that are opening or finishing their calls. */
  readonly #sessions = new Set<Session>();
  readonly #spares = new Spares((): Connection => new Connection({ ...this.#options, onTools() {} }));
  #current?: Session;
  #opening?: Promise<Session>;
  #listing: Promise<void> = Promise.resolve();
  #listedAt = 0;
  #openedAt = 0;
  #failures = 0;
  #timer?: NodeJS.Timeout;
  #closed = false;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  /** Rejects if this attempt fails. Further ones follow by themselves. */
  async connect(): Promise<Session> {
    if (this.#closed) throw new Error('The connection is closed.');
    return this.#current ?? (this.#opening ??= this.#open().finally(() => (this.#opening = undefined)));
  }

  /** Reads an old list again, and resolves once the list that is being read has come. */
  refresh(): Promise<void> {
    if (this.#current?.idle && Date.now() - this.#listedAt > listAgeMs) this.#relist(this.#current);
    return this.#listing;
  }

  /** A `ToolError` or `FaultError` means that the call did not run. After any other failure it may have. */
  async call(tool: Tool, input: Record<string, unknown>, caller: Caller): Promise<Outcome> {
    if (!this.#spares.has(caller.owner)) {
      try {
        return await this.#call(tool, input, caller, true);
      } catch (error) {
        if (!(error instanceof Occupied)) throw error;
      }
    }
    const outcome = this.#closed
      ? undefined
      : await this.#spares.use(caller, (spare) => spare.#call(tool, input, caller));
    return outcome ?? this.#call(tool, input, caller);
  }

  async #call(tool: Tool, input: Record<string, unknown>, caller: Caller, canMove = false): Promise<Outcome> {
    for (let again = true; ; again = false) {
      const session = await within(caller.timeoutMs, caller.signal, () => this.connect()).catch(
        (error: unknown) => Promise.reject(refusalOf(error)),
      );
      try {
        return outcomeOf(tool.name, await session.call(tool, input, caller, canMove));
      } catch (error) {
        // A server that cannot even list its tools any more is started anew.
        if (error instanceof DeadlineError) this.#relist(session);
        const lost = needsNewSession(error);
        if (!lost && !(error instanceof SdkHttpError && error.status < 500)) throw error;
        if (lost) this.#lose(session, error);
        else this.#warn('An MCP server turned a call down.', { error });
        if (!lost || !again) throw refusalOf(error);
      } finally {
        if (session !== this.#current && session.idle) void this.#end(session);
      }
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#current = undefined;
    clearTimeout(this.#timer);
    await Promise.all([this.#spares.close(), ...[...this.#sessions].map((session) => this.#end(session))]);
  }

  async #open(): Promise<Session> {
    clearTimeout(this.#timer);
    let changed = false;
    const session: Session = new Session(this.#options, {
      changed: () => (session === this.#current ? this.#relist(session) : void (changed = true)),
      closed: () => this.#lose(session),
    });
    this.#sessions.add(session);
    try {
      await session.open();
      const tools = await session.list();
      if (this.#closed) throw new Error('The connection is closed.');
      this.#options.onTools(tools, session.instructions);
    } catch (error) {
      await this.#end(session);
      this.#retry('An MCP server could not be reached.', { error, stderr: session.stderr });
      throw session.stderr
        ? new Error(`${(error as Error).message}\n${session.stderr}`, { cause: error })
        : error;
    }
    this.#current = session;
    this.#listedAt = this.#openedAt = Date.now();
    if (changed) this.#relist(session);
    return session;
  }

  #relist(session: Session): void {
    this.#listedAt = Date.now();
    this.#listing = this.#listing
      .then(async () => {
        const tools = session === this.#current ? await session.list() : [];
        if (session === this.#current) this.#options.onTools(tools, session.instructions);
      })
      // A server that does one thing at a time cannot answer while it works.
      .catch((error: unknown) => (session.idle ? this.#lose(session, error) : undefined));
  }

  #lose(session: Session, error?: unknown): void {
    if (session !== this.#current) return;
    this.#current = undefined;
    if (session.idle) void this.#end(session);
    // One that ends soon after every start must not be started ever more often.
    if (Date.now() - this.#openedAt > longestWaitMs) this.#failures = 0;
    this.#retry('The connection to an MCP server was lost.', { error });
  }

  #retry(message: string, fields: Record<string, unknown>): void {
    if (this.#closed) return;
    const waitMs = Math.round(backoff(this.#failures++, firstWaitMs, longestWaitMs));
    this.#warn(message, { ...fields, waitMs });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.connect().catch(() => {}), waitMs).unref();
  }

  #warn(message: string, fields: Record<string, unknown>): void {
    const said = isDenied(fields.error)
      ? `An MCP server refused the credentials (HTTP ${fields.error.status}). Check its "headers".`
      : message;
    this.#options.log('warn', said, { server: this.#options.name, ...fields });
  }

  async #end(session: Session): Promise<void> {
    await session.close().catch(() => {});
    this.#sessions.delete(session);
  }
}
