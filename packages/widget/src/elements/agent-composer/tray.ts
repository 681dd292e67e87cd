import type { AttachmentRules } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { AgentView, Controls } from '../../context.ts';
import { icon } from '../../all-icons.ts';
import { filesMessages } from '../../messages/english/files.ts';
import type { Translate } from '../../messages/translate.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { loadExplanations } from '../../client/explain.ts';
import type { AgentElement } from '../agent-element.ts';
import { isAccepted, kindsOf, sizeOf } from './file-rules.ts';
import { shrink } from './shrink.ts';

type Composer = AgentElement & { send(): void };

export const styles = css`
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    max-block-size: min(8em, 20vh);
    margin: 0 0 6px;
    padding: 0;
    overflow: auto;
  }
  li {
    display: flex;
    align-items: center;
    gap: 6px;
    max-inline-size: 100%;
    padding-block: 2px;
    padding-inline: 8px 2px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    background: var(--_raised);
    font-size: var(--_small);
    white-space: nowrap;
  }
  bdi {
    max-inline-size: 14em;
    overflow: hidden;
    text-overflow: ellipsis;
  }
  .refusals {
    margin-block-end: 6px;
  }
  .refusals > span {
    white-space: pre-line;
  }
  .target {
    margin: 0 0 6px;
    padding: 12px;
    border: 1px dashed var(--_link);
    border-radius: var(--_radius-small);
    background: var(--_accent-soft);
    color: var(--_link);
    text-align: center;
  }
`;

interface Item {
  file: Pick<File, 'name' | 'size'>;
  /** The gateway's, once it has the file. */
  id?: string;
  /** The thread in which it waits with a queued message. */
  queuedIn?: string;
  upload: AbortController;
}

/** So many files can be refused at once that naming each would bury the composer. */
const refusalsShown = 3;

/** The files that will go with the next message. One that was sent comes back if its message does. */
export class Tray {
  readonly #host: Composer;
  #items: Item[] = [];
  /** Those that are not on their way with a message. */
  #waiting: Item[] = [];
  #refusals: string[] = [];
  #news = '';
  #owner?: unknown;
  /** The user whose files from an earlier page have been taken up. */
  #restoredFor?: unknown;
  #kept = '';
  #sendWhenDone = false;
  #hovering?: ReturnType<typeof setTimeout>;

  constructor(host: Composer) {
    this.#host = host;
    exportParts(host, 'attachments attachment attachment-remove drop dismiss');
  }

  get count(): number {
    return this.#waiting.length;
  }

  /** Nothing if there is nothing to send, or not yet. */
  messageOf(typed: string): { text: string; files?: string[] } | undefined {
    const files = this.#waiting.flatMap(({ id }) => id ?? []);
    this.#sendWhenDone = files.length < this.#waiting.length;
    const text = typed || this.#waiting.map(({ file }) => file.name).join(', ');
    if (this.#sendWhenDone || !text) return undefined;
    this.#refusals = [];
    this.#waiting = [];
    return { text, files: files.length > 0 ? files : undefined };
  }

  /** Browsers repeat `dragover` while a drag lasts, and `dragleave` comes for every element on its way. */
  hover(over: boolean): void {
    clearTimeout(this.#hovering);
    this.#hovering = over ? setTimeout(() => this.hover(false), 600) : undefined;
    this.#host.requestUpdate();
  }

  /** Works out which files still wait, from what has become of their messages. */
  #follow({ thread, pending, t }: AgentView, { threads, threadId, kept }: Controls): void {
    if (this.#owner !== threads) {
      // Another user.
      for (const { upload } of this.#items) upload.abort();
      [this.#owner, this.#items, this.#refusals, this.#news, this.#sendWhenDone] = [
        threads,
        [],
        [],
        '',
        false,
      ];
    }
    if (kept && this.#restoredFor !== threads) {
      this.#restoredFor = threads;
      this.#restore(kept.get('files') ?? [], t);
    }
    const fates = new Map<string | undefined, string>();
    for (const { files = [], state } of thread.runs.flatMap((run) => [
      ...run.messages,
      { files: run.files, state: 'delivered' },
    ])) {
      for (const { id } of files) fates.set(id, state);
    }
    this.#items = this.#items.filter((item) => {
      const fate = fates.get(item.id);
      // Its message went on in a thread that is no longer the one on show.
      if (!fate) return !item.queuedIn || !threadId;
      item.queuedIn = fate === 'queued' ? threadId : undefined;
      return fate === 'queued' || fate === 'returned';
    });
    const sending = new Set(pending.flatMap((intent) => (intent.type === 'send' && intent.files) || []));
    this.#waiting = this.#items.filter(({ id = '', queuedIn }) => !queuedIn && !sending.has(id));
  }

  #restore(items: Omit<Item, 'upload'>[], t: Translate): void {
    for (const item of items) {
      if (item.id) this.#items.push({ ...item, upload: new AbortController() });
      else this.#refusals.push(translator(t, filesMessages)('files.interrupted', { name: item.file.name }));
    }
  }

  #keep({ kept }: Controls): void {
    const items = this.#items.map(({ file: { name, size }, id, queuedIn }) => ({
      file: { name, size },
      id,
      queuedIn,
    }));
    const json = JSON.stringify(items);
    // Most renders change nothing, and must not touch storage.
    if (!kept || json === this.#kept) return;
    this.#kept = json;
    kept.set('files', items.length > 0 ? items : undefined);
  }

  #add(files: File[], t: Translate, controls: Controls): void {
    const say = translator(t, filesMessages);
    const rules = controls.attachments;
    this.#refusals = rules ? [] : [say('files.refused')];
    if (!rules) return;
    for (const file of files) {
      if (this.count >= rules.maxFiles) {
        this.#refusals.push(say('files.tooMany', { name: file.name, count: rules.maxFiles }));
        continue;
      }
      const item = { file, upload: new AbortController() };
      this.#items.push(item);
      this.#waiting.push(item);
      void this.#upload(item, file, rules, t, controls);
    }
  }

  async #upload(
    item: Item,
    picked: File,
    rules: AttachmentRules,
    t: Translate,
    controls: Controls,
  ): Promise<void> {
    const say = translator(t, filesMessages);
    const { signal } = item.upload;
    const { name } = item.file;
    const file = (item.file = await shrink(picked, rules));
    const [size, limit] = [sizeOf(file.size, t.locale), sizeOf(rules.maxBytes, t.locale)];
    let refusal: string | undefined;
    if (!isAccepted(file, rules)) refusal = say('files.type', { name, types: kindsOf(rules, t.locale) });
    else if (file.size === 0) refusal = say('files.empty', { name });
    else if (file.size > rules.maxBytes)
      refusal = say(size === limit ? 'files.justOver' : 'files.tooLarge', { name, size, limit });
    else {
      try {
        item.id = (await controls.upload(file, signal)).id;
      } catch (error) {
        if (!signal.aborted) await loadExplanations();
        const reason = controls.explain(error);
        refusal = reason.includes(name) ? reason : say('files.failed', { name, reason });
      }
    }
    if (signal.aborted) return;
    if (refusal) {
      this.#refusals.push(refusal);
      this.#remove(item);
    } else {
      this.#news = say('files.attached', { name });
      if (this.#sendWhenDone) this.#host.send();
    }
    this.#host.requestUpdate();
  }

  #remove(item: Item): void {
    item.upload.abort();
    this.#items = this.#items.filter((other) => other !== item);
    this.#waiting = this.#waiting.filter((other) => other !== item);
    // The message is no longer the one that the person sent.
    this.#sendWhenDone = false;
  }

  /** For a button that goes when it has done its job. */
  #then(action: () => void): () => void {
    return () => {
      action();
      this.#host.requestUpdate();
      this.#host.focus({ preventScroll: true });
    };
  }

  /** Also takes in the files that were offered since the last time. */
  render(view: AgentView, offered: File[]): unknown {
    const { t, controls } = view;
    if (!controls) return nothing;
    const say = translator(t, filesMessages);
    this.#follow(view, controls);
    if (offered.length > 0) this.#add(offered, t, controls);
    this.#keep(controls);
    const chip = (item: Item): unknown => {
      const { file, id } = item;
      return html`<li part="attachment">
        ${icon(id ? 'file' : 'spinner')}
        <bdi>${file.name}</bdi>
        <span class="muted">${id ? sizeOf(file.size, t.locale) : say('files.uploading')}</span>
        <button
          class="icon small"
          part="attachment-remove button"
          aria-label=${say('files.remove', { name: file.name })}
          @click=${this.#then(() => this.#remove(item))}
        >
          ${icon('close')}
        </button>
      </li>`;
    };
    const refusals = this.#refusals.slice(0, refusalsShown).join('\n');
    return html`<span class="sr" role="status">${this.#news}</span> ${
        refusals &&
        html`<div class="note danger refusals" part="error" role="alert">
          ${icon('alert')}<span>${refusals}${this.#refusals.length > refusalsShown ? ' …' : ''}</span>
          <button
            class="icon small"
            part="dismiss button"
            aria-label=${t('shell.dismiss')}
            @click=${this.#then(() => (this.#refusals = []))}
          >
            ${icon('close')}
          </button>
        </div>`
      }
      ${
        this.count > 0
          ? html`<ul part="attachments" aria-label=${say('files.label')}>
              ${repeat(this.#waiting, (item) => item, chip)}
            </ul>`
          : nothing
      }
      ${this.#hovering && controls.attachments ? html`<p class="target" part="drop">${say('files.drop')}</p>` : nothing}`;
  }
}
