import { html, nothing } from 'lit';

import { request, type AgentView } from '../../context.ts';
import { EnterToSend } from '../../controllers/enter-to-send.ts';
import { quietKeys } from '../../controllers/quiet-keys.ts';
import { define } from '../../define.ts';
import { icon } from '../../icons.ts';
import { AgentElement } from '../agent-element.ts';
import { styles } from './agent-composer.styles.ts';

function placeholderOf({ thread, controls, t }: AgentView): string {
  const run = thread.runs.at(-1);
  return run && !run.ended ? t('composer.steer') : controls?.placeholder || t('composer.placeholder');
}

/**
 * The box for the person's message. It stays open during a run. Enter sends, and Shift+Enter starts a line.
 * @tag agent-composer
 * @fires {CustomEvent<Intent>} agent-command - The message.
 * @csspart composer - The box.
 * @csspart input - The text field.
 * @csspart send - The button that sends.
 */
export class AgentComposer extends AgentElement {
  static override styles = [AgentElement.styles, styles];
  static override shadowRootOptions = { ...AgentElement.shadowRootOptions, delegatesFocus: true };

  readonly #enter = new EnterToSend(() => this.#send());

  constructor() {
    super();
    quietKeys(this);
  }

  get #input(): HTMLTextAreaElement | null {
    return this.renderRoot.querySelector('textarea');
  }

  protected override viewChanged(before: AgentView, view: AgentView): boolean {
    return (
      view.controls?.draft() !== this.#input?.value ||
      view.t !== before.t ||
      placeholderOf(view) !== placeholderOf(before)
    );
  }

  /** Not a binding, since setting the value that a field already has would end a composition. */
  protected override updated(): void {
    const [input, draft = ''] = [this.#input, this.view?.controls?.draft()];
    if (input && input.value !== draft) input.value = draft;
  }

  #keep(text: string): void {
    this.view?.controls?.keepDraft(text);
    this.requestUpdate();
  }

  #send(): void {
    const input = this.#input;
    const text = input?.value.trim();
    if (!input || !text) return;
    input.value = '';
    this.#keep('');
    request(this, { type: 'send', text });
  }

  #sendByButton(): void {
    this.#send();
    this.#input?.focus({ preventScroll: true });
  }

  protected override renderView(view: AgentView): unknown {
    const { t, controls } = view;
    if (!controls) return nothing;
    const draft = controls.draft();
    return html`<div class="composer" part="composer">
      <div class="grow" data-text=${draft}>
        <textarea
          part="input"
          rows="1"
          dir="auto"
          enterkeyhint="send"
          aria-label=${t('composer.label')}
          placeholder=${placeholderOf(view)}
          @input=${() => this.#keep(this.#input?.value ?? '')}
          @keydown=${this.#enter}
          @beforeinput=${this.#enter}
          @compositionend=${this.#enter}
        ></textarea>
      </div>
      <button
        class="primary"
        part="send"
        aria-label=${t('composer.send')}
        aria-disabled=${!draft.trim()}
        @click=${() => this.#sendByButton()}
      >
        ${icon('up')}
      </button>
    </div>`;
  }
}

define('agent-composer', AgentComposer);

declare global {
  interface HTMLElementTagNameMap {
    'agent-composer': AgentComposer;
  }
}
