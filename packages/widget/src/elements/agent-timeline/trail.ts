import type { AuditEntry, AuditPage } from '@agent-run/protocol';
import { loadExplanations } from '../../client/explain.ts';

/** The pages of one thread's audit trail that have been read so far. */
export class Trail {
  /** Absent until the first page has come. */
  entries?: AuditEntry[];
  /** The cursor of a page that has not been asked for. */
  next?: string;
  failure?: { cause: unknown };
  busy = false;
  readonly #read: (cursor?: string) => Promise<AuditPage>;
  readonly #onChange: () => void;
  /** The cursor of the last page, which is where new entries appear. */
  #last?: string;
  #stale = false;

  constructor(read: (cursor?: string) => Promise<AuditPage>, onChange: () => void) {
    this.#read = read;
    this.#onChange = onChange;
  }

  /** Something has happened. That costs no request while there are pages to go before the end. */
  refresh(): void {
    if (this.next) return;
    if (this.busy) this.#stale = true;
    else void this.more();
  }

  async more(): Promise<void> {
    const cursor = this.next ?? this.#last;
    this.busy = true;
    this.#stale = false;
    this.#onChange();
    try {
      const page = await this.#read(cursor);
      const known = this.entries ?? [];
      this.entries = [...known, ...page.entries.filter(({ n }) => n > (known.at(-1)?.n ?? 0))];
      [this.#last, this.next, this.failure] = [cursor, page.next, undefined];
    } catch (cause) {
      await loadExplanations();
      this.failure = { cause };
    }
    this.busy = false;
    if (this.#stale) this.refresh();
    this.#onChange();
  }
}
