import { changesBetween, type ContentChange } from '@agent-run/protocol';
import { css, html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { asFailure } from '../../../client/failure.ts';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { problem } from '../controls.ts';
import { dialogStyles } from '../elements/confirmed.ts';
import { consoleStyles } from '../styles.ts';
import { changeList, changeStyles } from './changes.ts';
import type { Draft } from './draft.ts';
import { contentAt, versionName } from './versions.ts';

export type Proposal =
  | { action: 'publish' | 'discard'; version?: undefined }
  | { action: 'restore'; version: number };

const styles = css`
  dialog.panel {
    inline-size: 600px;
  }
  .scroll {
    max-block-size: 50dvh;
    margin-block-start: -12px;
    overflow: auto;
  }
`;

function wordingOf({ action, version }: Proposal): [title: string, lead: string, button: string] {
  if (action === 'restore')
    return [
      `Go back to ${versionName(version).toLowerCase()}?`,
      'Visitors get it at once. Nothing leaves the history, and your unpublished changes stay in the draft.',
      'Go back',
    ];
  return action === 'publish'
    ? ['Publish these changes?', 'Visitors get them at once. You can go back under History.', 'Publish']
    : ['Discard the draft?', 'These changes go for good, also those that a colleague made.', 'Discard'];
}

/** Shows what an action will change, and does exactly that. Fires `assistant-done` afterwards. */
export class Review extends LitElement {
  static override styles = [consoleStyles, dialogStyles, changeStyles, styles];

  @property({ attribute: false }) draft!: Draft;
  @state() private proposal: Proposal = { action: 'publish' };
  /** It does not follow the draft, so that what is confirmed is what was read. */
  @state() private seen?: { revision: number; changes: ContentChange[] };
  @state() private error?: unknown;
  @state() private busy = false;

  get #dialog(): HTMLDialogElement | null {
    return this.renderRoot.querySelector('dialog');
  }

  async open(proposal: Proposal): Promise<void> {
    this.proposal = proposal;
    this.error = undefined;
    this.#dialog?.showModal();
    await this.#look();
  }

  async #look(): Promise<void> {
    const { draft, proposal } = this;
    this.seen = undefined;
    try {
      await draft.sync();
      if (draft.error) throw draft.error;
      if (proposal.action === 'publish' && !draft.isSaved)
        throw new Error(draft.problem() ?? 'First choose whose change to keep.');
      const { revision, live } = draft.state;
      const changes =
        proposal.action === 'restore'
          ? changesBetween(live, await contentAt(draft, proposal.version))
          : draft.unpublished;
      this.seen = { revision, changes };
    } catch (error) {
      this.error = error;
    }
  }

  readonly #confirm = async (event: Event): Promise<void> => {
    event.preventDefault();
    const { seen, proposal } = this;
    if (!seen?.changes.length || this.busy) return;
    [this.busy, this.error] = [true, undefined];
    try {
      await this.draft.act(proposal.action, { revision: seen.revision, version: proposal.version });
      this.#dialog?.close();
      this.dispatchEvent(new CustomEvent('assistant-done', { detail: proposal }));
    } catch (error) {
      this.error = error;
      if (asFailure(error).code === 'content_changed') await this.#look();
    }
    this.busy = false;
  };

  #changes(): unknown {
    const { seen, error, draft } = this;
    if (!seen) return error ? nothing : html`<p class="note">${icon('spinner')}Loading…</p>`;
    if (seen.changes.length === 0) return html`<p class="note">${icon('info')}That would change nothing.</p>`;
    return html`<div class="scroll" tabindex="0" role="group" aria-label="Changes">
      ${changeList(seen.changes, draft.state)}
    </div>`;
  }

  protected override render(): unknown {
    const [title, lead, button] = wordingOf(this.proposal);
    return html`<dialog class="panel" aria-labelledby="title">
      <form @submit=${this.#confirm}>
        <div>
          <h2 id="title">${title}</h2>
          <p class="lead">${lead}</p>
        </div>
        ${this.#changes()} ${this.error ? problem(this.error) : nothing}
        <div class="actions">
          <button type="button" @click=${() => this.#dialog?.close()}>Cancel</button>
          <button
            class=${this.proposal.action === 'discard' ? 'danger' : 'primary'}
            aria-disabled=${this.busy || !this.seen?.changes.length}
          >
            ${this.busy ? icon('spinner') : nothing}${button}
          </button>
        </div>
      </form>
    </dialog>`;
  }
}

define('assistant-review', Review);
