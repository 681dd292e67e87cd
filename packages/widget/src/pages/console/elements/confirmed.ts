import { css, html, LitElement, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { icon } from '../../../all-icons.ts';
import type { Api } from '../api.ts';
import { problem } from '../controls.ts';
import { consoleStyles } from '../styles.ts';

export const dialogStyles = css`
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
  .danger,
  .danger:hover {
    border-color: transparent;
    background: #b8271f;
    color: #fff;
  }
`;

export interface Wording {
  icon: Parameters<typeof icon>[0];
  action: string;
  title: string;
  body: unknown;
  /** Once it is done, for an action that leaves the screen as it was. The dialog then stays, to say so. */
  outcome?: unknown;
  /** It destroys nothing, so its button is not red. */
  isHarmless?: boolean;
}

/** A button that does something grave to a thread or a user, once the person has confirmed it in a dialog. */
export abstract class Confirmed extends LitElement {
  static override styles = [consoleStyles, dialogStyles];

  @property({ attribute: false }) api!: Api;
  @property({ attribute: false }) subject = '';
  @state() private phase: 'asking' | 'busy' | 'done' = 'asking';
  @state() private error?: unknown;

  protected abstract get wording(): Wording;
  protected abstract act(): Promise<void>;

  get #dialog(): HTMLDialogElement | null {
    return this.renderRoot.querySelector('dialog');
  }

  protected readonly close = (): void => this.#dialog?.close();

  readonly #ask = (): void => {
    this.error = undefined;
    if (this.phase === 'done') this.phase = 'asking';
    this.#dialog?.querySelector('form')?.reset();
    this.#dialog?.showModal();
  };

  readonly #confirm = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (this.phase === 'done') this.close();
    if (this.phase !== 'asking') return;
    [this.phase, this.error] = ['busy', undefined];
    try {
      await this.act();
      this.phase = 'done';
    } catch (error) {
      [this.phase, this.error] = ['asking', error];
    }
  };

  protected override render(): unknown {
    const { action, title, body, outcome, isHarmless, icon: name } = this.wording;
    const [isBusy, isTold] = [this.phase === 'busy', this.phase === 'done' && !!outcome];
    return html`<button @click=${this.#ask}>${icon(name)}${action}…</button>
      <dialog class="panel" aria-labelledby="title">
        <form @submit=${this.#confirm}>
          <h2 id="title">${isTold ? 'Done' : title}</h2>
          ${isTold ? html`<p role="alert">${outcome}</p>` : body}
          ${this.error ? problem(this.error) : nothing}
          <div class="actions">
            ${isTold ? nothing : html`<button type="button" @click=${this.close}>Cancel</button>`}
            <button class=${isTold ? '' : isHarmless ? 'primary' : 'danger'} aria-disabled=${isBusy}>
              ${isBusy ? icon('spinner') : nothing}${isTold ? 'Close' : action}
            </button>
          </div>
        </form>
      </dialog>`;
  }
}
