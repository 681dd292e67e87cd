import { css, html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import type { Api } from '../api.ts';
import { problem, theirs } from '../controls.ts';
import { counted } from '../format.ts';
import { consoleStyles } from '../styles.ts';

const styles = css`
  dialog.panel {
    inline-size: 460px;
    padding: 22px;
    box-shadow: var(--_shadow);
  }
  dialog::backdrop {
    background: #0009;
  }
  form {
    display: grid;
    gap: 14px;
    margin: 0;
  }
  .erase,
  .erase:hover {
    border-color: transparent;
    background: #b8271f;
    color: #fff;
  }
`;

/**
 * A button that erases a thread or a user, once the person has confirmed it.
 * @fires {CustomEvent<string>} erased - A sentence that says what is gone.
 */
class Erase extends LitElement {
  static override styles = [consoleStyles, styles];

  @property({ attribute: false }) api!: Api;
  @property() kind: 'thread' | 'user' = 'thread';
  @property({ attribute: false }) subject = '';
  @state() private busy = false;
  @state() private error?: unknown;

  get #dialog(): HTMLDialogElement | null {
    return this.renderRoot.querySelector('dialog');
  }

  readonly #ask = (): void => {
    this.error = undefined;
    this.#dialog?.querySelector('form')?.reset();
    this.#dialog?.showModal();
  };

  readonly #erase = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (this.busy) return;
    this.busy = true;
    try {
      const path = `admin/${this.kind}s/${encodeURIComponent(this.subject)}`;
      const response = await this.api.call(path, { method: 'DELETE' });
      const detail =
        this.kind === 'thread'
          ? 'The thread was erased'
          : `The user’s ${counted(((await response.json()) as { threads: number }).threads, 'thread was', 'threads were')} erased`;
      this.#dialog?.close();
      this.dispatchEvent(new CustomEvent('erased', { detail }));
    } catch (error) {
      this.error = error;
    } finally {
      this.busy = false;
    }
  };

  protected override render(): unknown {
    const { kind } = this;
    return html`<button @click=${this.#ask}>${icon('trash')}Erase ${kind}…</button>
      <dialog class="panel" aria-labelledby="title">
        <form @submit=${this.#erase}>
          <h2 id="title">Erase this ${kind} for good?</h2>
          <p>
            ${kind === 'user' ? 'Every thread of' : 'Every run of the thread'}
            <code>${theirs(this.subject)}</code> is removed, with its text and undo data. What its tools
            changed stays, and can no longer be undone. The audit trail stays.
          </p>
          ${
            kind === 'user'
              ? html`<label class="field"
                  ><span>Type “erase” to confirm</span><input required pattern="[eE]rase" autocomplete="off"
                /></label>`
              : nothing
          }
          ${this.error ? problem(this.error) : nothing}
          <div class="actions">
            <button type="button" @click=${() => this.#dialog?.close()}>Cancel</button>
            <button class="erase" aria-disabled=${this.busy}>
              ${this.busy ? icon('spinner') : nothing}Erase ${kind}
            </button>
          </div>
        </form>
      </dialog>`;
  }
}

define('console-erase', Erase);
