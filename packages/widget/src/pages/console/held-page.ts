import type { Handover, HandoverList } from '@agent-run/protocol';

export interface Row extends Handover {
  /** Someone else has marked or erased it. */
  gone?: boolean;
}

/** A page of hand-overs as it first came. Later replies change its rows where they are, so none moves under its reader. */
export class HeldPage {
  readonly next?: string;
  /** A reply that has rows which belong on this page, and are not shown. */
  newer?: HandoverList;
  readonly #rows: Map<string, Row>;
  readonly #listsDone: boolean;

  constructor({ handovers, next }: HandoverList, listsDone: boolean) {
    this.#rows = new Map(handovers.map((item) => [item.id, item]));
    this.next = next;
    this.#listsDone = listsDone;
  }

  get rows(): Row[] {
    return [...this.#rows.values()];
  }

  set(row: Row): void {
    this.#rows.set(row.id, row);
  }

  follow(list: HandoverList): void {
    const { rows } = this;
    const listed = new Map(list.handovers.map((item) => [item.id, item]));
    // Of what lies beyond a page's end, it says nothing.
    const listEnd = (list.next && list.handovers.at(-1)?.createdAt) || -Infinity;
    const ownEnd = (this.next && rows.at(-1)?.createdAt) || -Infinity;
    for (const row of rows) {
      const wasMarkedHere = !!row.done !== this.#listsDone;
      this.set(
        listed.get(row.id) ?? { ...row, gone: row.gone || (!wasMarkedHere && row.createdAt > listEnd) },
      );
    }
    const hasNew = list.handovers.some(({ id, createdAt }) => !this.#rows.has(id) && createdAt > ownEnd);
    this.newer = hasNew ? list : undefined;
  }
}
