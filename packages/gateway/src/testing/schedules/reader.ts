import { apply, emptyThread, type RunEvent, type Signal, type Thread } from '@agent-run/protocol';
import { feed, ndjson } from '../../core/http/feed.ts';
import { sleep } from './clock.ts';
import { thread, type Record } from './record.ts';
import type { World } from './world.ts';

/** Follows the thread as a client does: it resumes after a cut, and after `idle` reads again only when told to. */
export class Reader {
  state: Thread = emptyThread;
  reading = false;
  readonly #world: World;
  readonly #record: Record;
  #again = false;
  #closed = false;
  #stalled?: Promise<unknown>;
  #cut = (): void => {};

  constructor(world: World, record: Record) {
    this.#world = world;
    this.#record = record;
  }

  wake(): void {
    this.#again = true;
    if (!this.reading) this.#follow().catch((error: unknown) => this.#record.surprises.push(error));
  }

  cut(): void {
    this.#cut();
  }

  close(): void {
    this.#closed = true;
    this.#cut();
  }

  stall(ms: number): void {
    this.#stalled = sleep(ms);
  }

  async #follow(): Promise<void> {
    this.reading = true;
    while (this.#again && this.#record.run && !this.#closed) {
      this.#again = false;
      if (!(await this.#readToIdle())) this.#again = true;
    }
    this.reading = false;
  }

  async #readToIdle(): Promise<boolean> {
    const { services, gone } = this.#world.current;
    const stream = feed(services, thread, this.state.seq, ndjson).getReader();
    void gone.then((this.#cut = () => void stream.cancel()));
    for (;;) {
      await this.#stalled;
      const { value } = await stream.read();
      if (!value) return false;
      for (const line of new TextDecoder().decode(value).split('\n').slice(0, -1)) {
        const item = JSON.parse(line) as RunEvent | Signal;
        if (item.type === 'idle') return true;
        if (item.type === 'ping') continue;
        if (item.seq <= this.state.seq) this.#record.surprises.push(`The stream repeated event ${item.seq}.`);
        this.state = apply(this.state, item);
      }
    }
  }
}
