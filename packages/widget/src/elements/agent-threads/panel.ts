import { isWaiting, type ThreadSummary } from '@agent-run/protocol';
import { html, nothing, type LitElement } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { AgentView, Controls } from '../../context.ts';
import { belongsToIme } from '../../first-paint/index.ts';
import { icon } from '../../all-icons.ts';
import { translator } from '../../messages/translator.ts';
import { threadsMessages } from '../../messages/english/threads.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { Listing } from './listing.ts';

export { styles } from './agent-threads.styles.ts';

const searchDelayMs = 200;

/** What the open thread's row depends on. */
function stampOf({ controls, thread }: AgentView): string {
  const run = thread.runs.at(-1);
  return [controls?.threadId, run?.id, !!run?.ended, run && isWaiting(run)].join();
}

function whenOf(at: number, locale: string): string {
  const [date, now] = [new Date(at), new Date()];
  if (date.toDateString() === now.toDateString())
    return date.toLocaleTimeString(locale, { timeStyle: 'short' });
  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return date.toLocaleDateString(locale, { year, month: 'short', day: 'numeric' });
}

/** The inside of `<agent-threads>`. */
export class ThreadsPanel {
  readonly #host: LitElement;
  #listing?: Listing;
  #stamp = '';
  #editing?: { id: string; action: 'rename' | 'delete' };
  #typing?: ReturnType<typeof setTimeout>;

  constructor(host: LitElement) {
    this.#host = host;
    exportParts(
      host,
      'new reconnect threads thread thread-current thread-open thread-search thread-rename thread-title ' +
        'thread-save thread-delete thread-confirm thread-cancel threads-more',
    );
  }

  viewChanged(before: AgentView, view: AgentView): boolean {
    return (
      view.t !== before.t ||
      view.controls?.threads !== before.controls?.threads ||
      stampOf(view) !== this.#stamp
    );
  }

  #listingFor(view: AgentView, { threads }: Controls): Listing {
    if (this.#listing?.directory !== threads) {
      this.#listing = new Listing(threads, () => this.#host.requestUpdate());
      this.#editing = undefined;
      this.#stamp = '';
    }
    if (this.#stamp !== stampOf(view)) void this.#listing.refresh();
    this.#stamp = stampOf(view);
    return this.#listing;
  }

  #search(listing: Listing, { target }: Event): void {
    clearTimeout(this.#typing);
    const query = (target as HTMLInputElement).value.trim();
    this.#typing = setTimeout(() => void listing.search(query), searchDelayMs);
  }

  #open(controls: Controls, id?: string): void {
    controls.open(id);
    this.#host.dispatchEvent(new CustomEvent('agent-thread-open', { bubbles: true, composed: true }));
  }

  /** The control that had the focus is about to go, so another takes it. */
  async #edit(
    editing: { id: string; action: 'rename' | 'delete' } | undefined,
    focus: string,
  ): Promise<void> {
    this.#editing = editing;
    this.#host.requestUpdate();
    await this.#host.updateComplete;
    const control = this.#host.renderRoot.querySelector<HTMLElement>(focus);
    control?.focus();
    if (editing && control instanceof HTMLInputElement) control.select();
  }

  render(view: AgentView): unknown {
    const { t, controls } = view;
    if (!controls) return nothing;
    const say = translator(t, threadsMessages);
    const listing = this.#listingFor(view, controls);
    const { threads, query, error } = listing;
    // Keyed, so that what one user typed is not left for the next.
    return keyed(
      listing,
      html`<nav part="threads" aria-label=${t('shell.history')}>
        <div class="bar">
          <label class="search">
            ${icon('search')}
            <input
              type="search"
              part="thread-search"
              maxlength="200"
              aria-label=${say('threads.search')}
              placeholder=${say('threads.search')}
              @input=${(event: Event) => this.#search(listing, event)}
            />
          </label>
          <button part="new button" aria-label=${t('shell.new')} @click=${() => this.#open(controls)}>
            ${icon('plus')}${say('threads.new')}
          </button>
        </div>
        ${
          error
            ? html`<div class="note danger" part="error" role="alert">
                ${icon('alert')}<span>${controls.explain(error)}</span>
                <button class="small" part="reconnect button" @click=${() => listing.refresh()}>
                  ${t('shell.tryAgain')}
                </button>
              </div>`
            : nothing
        }
        <div class="scroller">
          <ul>
            ${repeat(
              threads ?? [],
              ({ id }) => id,
              (thread) =>
                html`<li
                  part="thread ${thread.id === controls.threadId ? 'thread-current' : ''}"
                  data-id=${thread.id}
                >
                  ${this.#editing?.id === thread.id ? this.#form(view, listing, thread) : this.#row(view, controls, thread)}
                </li>`,
            )}
          </ul>
          <p class="muted" role="status">
            ${!threads && !error ? t('lazy.loading') : nothing}
            ${threads?.length === 0 && !listing.next ? say(query ? 'threads.noMatch' : 'threads.none', { query }) : nothing}
          </p>
          ${
            listing.next
              ? html`<button class="quiet" part="threads-more button" @click=${() => listing.more()}>
                  ${say('threads.more')}
                </button>`
              : nothing
          }
        </div>
      </nav>`,
    );
  }

  #row({ t }: AgentView, controls: Controls, thread: ThreadSummary): unknown {
    const { id, waiting, status } = thread;
    const say = translator(t, threadsMessages);
    const title = thread.title || say('threads.untitled');
    const working = status === 'planning' || status === 'executing';
    const action = (name: 'rename' | 'delete', focus: string): unknown =>
      html`<button
        class="icon"
        part="thread-${name} button"
        title=${say(`threads.${name}`, { title })}
        aria-label=${say(`threads.${name}`, { title })}
        @click=${() => this.#edit({ id, action: name }, focus)}
      >
        ${icon(name === 'rename' ? 'edit' : 'trash')}
      </button>`;
    return html`<button
        class="open"
        part="thread-open button"
        aria-current=${id === controls.threadId}
        @click=${() => this.#open(controls, id)}
      >
        <span class="title">${title}</span>
        <span class="muted">
          ${whenOf(thread.updatedAt, t.locale)}
          ${waiting ? html`· <b class="waiting">${say('threads.waiting')}</b>` : working ? html`· <b>${say('threads.working')}</b>` : nothing}
        </span>
      </button>
      ${action('rename', '[part~=thread-title]')}${action('delete', '[part~=thread-cancel]')}`;
  }

  #form({ t }: AgentView, listing: Listing, { id, title }: ThreadSummary): unknown {
    const say = translator(t, threadsMessages);
    const action = this.#editing?.action;
    const close = (): Promise<void> => this.#edit(undefined, `[data-id="${id}"] [part~=thread-${action}]`);
    const submit = async (event: SubmitEvent): Promise<void> => {
      event.preventDefault();
      const given = (event.target as HTMLFormElement).querySelector('input')?.value.trim();
      if (action === 'delete') {
        if (await listing.erase(id)) await this.#edit(undefined, '[part~=new]');
      } else if (!given || given === title || (await listing.rename(id, given))) await close();
    };
    const escape = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape' || belongsToIme(event)) return;
      event.preventDefault();
      void close();
    };
    return html`<form @submit=${submit} @keydown=${escape}>
      ${
        action === 'rename'
          ? html`<input
              part="thread-title"
              maxlength="200"
              aria-label=${say('threads.title')}
              .value=${title}
            />`
          : html`<span id="question"
              >${say('threads.confirm', { title: title || say('threads.untitled') })}</span
            >`
      }
      <div class="actions">
        <button
          type="button"
          class="small"
          part="thread-cancel button"
          aria-describedby=${action === 'delete' ? 'question' : nothing}
          @click=${close}
        >
          ${say('threads.cancel')}
        </button>
        ${
          action === 'rename'
            ? html`<button class="small primary" part="thread-save button">${say('threads.save')}</button>`
            : html`<button class="small erase" part="thread-confirm button">
                ${say('threads.confirmDelete')}
              </button>`
        }
      </div>
    </form>`;
  }
}
