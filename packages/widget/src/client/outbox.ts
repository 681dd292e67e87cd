import { queuedMessages, type Message, type Thread } from '@agent-run/protocol';
import type { SavedState, Sent } from './saved-state.ts';
import { randomId } from './random-id.ts';

function fateOf(id: string, { runs }: Thread): Message['state'] | undefined {
  if (runs.some((run) => run.message === id)) return 'delivered';
  return runs.flatMap(({ messages }) => messages).find((message) => message.id === id)?.state;
}

/** What the person has typed in one thread, from the draft until the model has it. None of it gets lost. */
export class Outbox {
  #draft = '';
  #sent: Sent[] = [];
  /** Back with the person, though the gateway may have it: sending the same text again reuses its id. */
  #unsure?: Sent;
  #place?: { saved: SavedState; thread: string };

  get draft(): string {
    return this.#draft;
  }

  set draft(text: string) {
    this.#draft = text;
    this.#place?.saved.keepDraft(this.#place.thread, text);
  }

  /** Keeps everything under this thread from now on, and moves it from where it was. */
  keepIn(saved: SavedState, thread: string): void {
    this.#place?.saved.keepDraft(this.#place.thread, '');
    this.#place?.saved.keepSent(this.#place.thread, []);
    this.#place = { saved, thread };
    this.draft = this.#draft;
    this.#keep(this.#sent);
  }

  /** Takes up what an earlier page left. */
  resume(saved: SavedState, thread: string): void {
    if (this.#place) return;
    this.putBack(saved.draft(thread));
    this.#sent = [...saved.sent(thread), ...this.#sent];
    this.keepIn(saved, thread);
  }

  /** Leaves nothing stored, and gives the text that has not been sent. */
  clear(): string {
    const edit = this.#unsure?.edit && this.#unsure.text;
    const text = [edit, ...this.#sent.map((message) => message.text), this.#draft]
      .filter(Boolean)
      .join('\n\n');
    this.draft = '';
    this.#keep([]);
    return text;
  }

  putBack(text: string): void {
    if (text && text !== this.#draft) this.draft = this.#draft ? `${text}\n\n${this.#draft}` : text;
  }

  /** A message is on its way. Returns its command's id. */
  send({ id: given, text, edit }: Omit<Sent, 'id'> & { id?: string }): string {
    const unsure = this.#unsure;
    const id = given ?? (unsure?.text === text && unsure.edit === edit ? unsure.id : randomId());
    this.#unsure = undefined;
    this.#keep([...this.#sent, { id, text, edit }]);
    return id;
  }

  /** The message was refused, or no reply came. */
  fail(id: string): void {
    const message = this.#sent.find((sent) => sent.id === id);
    if (!message) return;
    this.#keep(this.#sent.filter((sent) => sent !== message));
    this.#unsure = message;
    if (!message.edit) this.putBack(message.text);
  }

  /** Messages that the gateway has not shown a sign of. */
  get unconfirmed(): Sent[] {
    return this.#sent.filter(({ queued }) => !queued);
  }

  /** Follows what became of each message. Stop hands queued ones back, also those of another tab. */
  settle(thread: Thread): void {
    if (this.#unsure && fateOf(this.#unsure.id, thread)) {
      if (this.#draft === this.#unsure.text) this.draft = '';
      this.#sent.push(this.#unsure);
      this.#unsure = undefined;
    }
    const run = thread.runs.at(-1);
    const queued = (run ? queuedMessages(run) : []).map(({ id, text }) => ({ id, text, queued: true }));
    const others = this.#sent.filter(({ id }) => !queued.some((message) => message.id === id));
    // Most calls come from streaming text, and must not touch storage.
    if (others.length === 0 && this.unconfirmed.length === 0 && queued.length === this.#sent.length) return;
    const returned = others.filter(({ id }) => fateOf(id, thread) === 'returned');
    this.putBack(returned.map(({ text }) => text).join('\n\n'));
    this.#keep([...queued, ...others.filter((message) => !message.queued && !fateOf(message.id, thread))]);
  }

  #keep(sent: Sent[]): void {
    this.#sent = sent;
    this.#place?.saved.keepSent(this.#place.thread, sent);
  }
}
