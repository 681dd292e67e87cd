import type { ReactiveController, ReactiveControllerHost } from 'lit';

/** Renders its host again when what the last render read of the clock has changed. */
export class Ticker implements ReactiveController {
  readonly #host: ReactiveControllerHost;
  #timer?: ReturnType<typeof setTimeout>;
  #due = Infinity;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  /** The time, which is good for a second, or else until `until`. */
  now(until?: number): number {
    const now = Date.now();
    // A timer stands still while the device sleeps, so a long wait is taken a minute at a time.
    const due = Math.min(until ?? now + 1000, now + 60_000);
    if (due > now && due < this.#due) {
      clearTimeout(this.#timer);
      this.#due = due;
      this.#timer = setTimeout(() => this.hostConnected(), due - now);
    }
    return now;
  }

  hostConnected(): void {
    this.#due = Infinity;
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    clearTimeout(this.#timer);
  }
}
