import { within } from '../../core/util/deadline.ts';
import type { Caller } from './session.ts';

interface Spare {
  connect(): Promise<unknown>;
  close(): Promise<void>;
}

const mostSpares = 8;
const idleMs = 60_000;

/** Further processes of a server that takes one call at a time, each for one user who would have had to wait. */
export class Spares<Server extends Spare> {
  readonly #create: () => Server;
  readonly #byOwner = new Map<string, { server: Server; calls: number; timer?: NodeJS.Timeout }>();
  readonly #closing = new Set<Promise<void>>();

  constructor(create: () => Server) {
    this.#create = create;
  }

  /** A user stays with theirs for as long as it lasts, since a server may keep state. */
  has(owner: string): boolean {
    return this.#byOwner.has(owner);
  }

  /** Gives nothing if there is no room, or the server does not start a second time. */
  async use<Result>(
    { owner, timeoutMs, signal }: Caller,
    call: (server: Server) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (!this.has(owner) && !this.#makeRoom()) return undefined;
    const spare = this.#byOwner.get(owner) ?? { server: this.#create(), calls: 0 };
    this.#byOwner.set(owner, spare);
    clearTimeout(spare.timer);
    spare.calls++;
    const started = await within(timeoutMs, signal, () => spare.server.connect()).then(Boolean, () => false);
    try {
      return started ? await call(spare.server) : undefined;
    } finally {
      if (--spare.calls === 0) {
        if (started) spare.timer = setTimeout(() => this.#end(owner), idleMs).unref();
        else this.#end(owner);
      }
    }
  }

  async close(): Promise<void> {
    for (const owner of this.#byOwner.keys()) this.#end(owner);
    await Promise.all(this.#closing);
  }

  #makeRoom(): boolean {
    if (this.#byOwner.size < mostSpares) return true;
    const [idle] = [...this.#byOwner].find(([, { calls }]) => calls === 0) ?? [];
    if (idle) this.#end(idle);
    return !!idle;
  }

  #end(owner: string): void {
    const spare = this.#byOwner.get(owner);
    if (!spare) return;
    this.#byOwner.delete(owner);
    clearTimeout(spare.timer);
    const closed: Promise<void> = spare.server.close().finally(() => this.#closing.delete(closed));
    this.#closing.add(closed);
  }
}
