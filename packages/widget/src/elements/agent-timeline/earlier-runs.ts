import type { AuditEntry, Run, ThreadSnapshot } from '@agent-run/protocol';
import type { AgentView } from '../../context.ts';

/** The runs before those on show. The trail starts with them, and its entries take their labels from them. */
export class EarlierRuns {
  readonly #onChange: () => void;
  #runs: Run[] = [];
  #more = true;
  #busy = false;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** What has been fetched so far. While the first entry's run is not among it, more is. */
  covering(entries: AuditEntry[], { thread, earlier, controls }: AgentView): Run[] {
    const first = entries.find(({ run }) => run)?.run;
    const known = [...this.#runs, ...thread.runs];
    if (earlier && first && this.#more && !this.#busy && !known.some(({ id }) => id === first))
      void this.#fetch(controls?.get(`threads/${controls.threadId}?limit=100&before=${known[0]?.id}`));
    return this.#runs;
  }

  async #fetch(reply?: Promise<Response>): Promise<void> {
    this.#busy = true;
    // Without them, the entries name their tools.
    const page = (await reply?.then((response) => response.json()).catch(() => {})) as
      | ThreadSnapshot
      | undefined;
    this.#runs = [...(page?.runs ?? []), ...this.#runs];
    this.#more = !!page?.earlier;
    this.#busy = false;
    this.#onChange();
  }
}
