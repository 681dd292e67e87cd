// Each round sends all that the one before did, so a thread keeps every piece once, under its digest.
import type { ModelCall } from '@agent-run/protocol';
import { insertAll, type Db } from '../../../core/store/database.ts';
import { threadNotFound } from '../../../core/threads/threads.ts';
import { shortHash } from '../../../core/util/json.ts';

/** The JSON in `model_calls`, with digests for what was sent and replied. */
export interface StoredCall extends Omit<ModelCall, 'sent' | 'reply'> {
  sent: { instructions: string; tools: string; messages: string };
  reply?: string;
}

/** A list of messages, as an earlier list and the messages that follow it. */
export interface List {
  before?: string;
  added: string[];
}

/** Above what a round adds to the one before, so that one query usually does. */
const digestsPerQuery = 32;

/** In their order. Asked for by name, since a long thread has many more pieces than a round sends. */
async function* storedAmong(db: Db, thread: string, digests: string[]): AsyncGenerator<string> {
  for (let at = 0; at < digests.length; at += digestsPerQuery) {
    const asked = digests.slice(at, at + digestsPerQuery);
    const rows = await db
      .selectFrom('prompt_pieces')
      .select('digest')
      .where('thread', '=', thread)
      .where('digest', 'in', asked)
      .execute();
    yield* asked.filter((each) => rows.some(({ digest }) => digest === each));
  }
}

/** The pieces of one call. */
export class Pieces {
  readonly #texts = new Map<string, string>();
  #messages: string[] = [];
  /** The digest of the list up to each message. */
  #starts: string[] = [];

  add(json: string): string {
    const digest = shortHash(json);
    this.#texts.set(digest, json);
    return digest;
  }

  addMessages(messages: string[]): string {
    let list = '';
    this.#messages = messages.map((json) => this.add(json));
    this.#starts = this.#messages.map((digest) => (list = shortHash(list + digest)));
    return list;
  }

  /** Call it in a change of the thread, so that no other writes or erases them meanwhile. */
  async store(db: Db, thread: string): Promise<void> {
    const shared = await this.#lastStoredStart(db, thread);
    const list: List = { before: this.#starts[shared], added: this.#messages.slice(shared + 1) };
    const texts = new Map(this.#texts).set(this.#starts.at(-1) ?? '', JSON.stringify(list));
    // A list is stored together with its messages.
    for (const digest of this.#messages.slice(0, shared + 1)) texts.delete(digest);
    for await (const digest of storedAmong(db, thread, [...texts.keys()])) texts.delete(digest);
    const rows = Array.from(texts, ([digest, json]) => ({ thread, digest, json }));
    await insertAll(db, 'prompt_pieces', rows);
  }

  async #lastStoredStart(db: Db, thread: string): Promise<number> {
    for await (const digest of storedAmong(db, thread, this.#starts.toReversed()))
      return this.#starts.lastIndexOf(digest);
    return -1;
  }
}

/** Reads each piece of a thread once. Refuses if the thread has been erased meanwhile. */
export function pieceReader(db: Db, thread: string): <Piece>(digest: string) => Promise<Piece> {
  const read = new Map<string, unknown>();
  return async <Piece>(digest: string) => {
    if (!read.has(digest)) {
      const row = await db
        .selectFrom('prompt_pieces')
        .select('json')
        .where('thread', '=', thread)
        .where('digest', '=', digest)
        .executeTakeFirstOrThrow(threadNotFound);
      read.set(digest, JSON.parse(row.json));
    }
    return read.get(digest) as Piece;
  };
}
