import type { BatchPage } from '@agent-run/protocol';
import type { ReactiveController, ReactiveControllerHost } from 'lit';

export interface Wanted {
  only?: string;
  /** The first row in sight. */
  first: number;
  /** Changes when the rows may have. */
  version: string;
  /** Rows are changing all the time. */
  live: boolean;
}

const pollMs = 600;
/** A page starts this far before the rows in sight at most, and so scrolling seldom outruns it. */
const stride = 30;

/** Holds the one page of a batch's rows that is in sight, with one request under way at most. */
export class Pager implements ReactiveController {
  page?: BatchPage & { offset: number; only?: string };
  failure?: { cause: unknown };
  readonly #host: ReactiveControllerHost;
  readonly #get: (query: string) => Promise<BatchPage>;
  #asked?: string;
  #busy = false;
  #wasLive = false;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(host: ReactiveControllerHost, get: (query: string) => Promise<BatchPage>) {
    this.#host = host;
    this.#get = get;
    host.addController(this);
  }

  hostConnected(): void {
    this.refresh();
  }

  hostDisconnected(): void {
    clearTimeout(this.#timer);
  }

  readonly refresh = (): void => {
    this.#asked = undefined;
    this.#host.requestUpdate();
  };

  /** Called with each render, and the host renders again when a page has come. */
  want({ only, first, version, live }: Wanted): void {
    const offset = Math.max(0, (Math.floor(first / stride) - 1) * stride);
    const asked = [only, offset, version, live].join();
    if (this.#busy || asked === this.#asked) return;
    this.#asked = asked;
    void this.#load(offset, only, live);
  }

  async #load(offset: number, only: string | undefined, live: boolean): Promise<void> {
    this.#busy = true;
    clearTimeout(this.#timer);
    try {
      this.page = { ...(await this.#get(`offset=${offset}${only ? `&only=${only}` : ''}`)), offset, only };
      this.failure = undefined;
    } catch (cause) {
      this.failure = { cause };
    }
    this.#busy = false;
    // Once more after the end, since what is known of the rows that Stop cut is stored a moment later.
    if (live || this.#wasLive) this.#timer = setTimeout(this.refresh, this.failure ? 5 * pollMs : pollMs);
    this.#wasLive = live;
    this.#host.requestUpdate();
  }
}
