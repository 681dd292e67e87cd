import { html, nothing } from 'lit';

import { request, type AgentView, type Controls } from '../../context.ts';
import { EnterToSend } from '../../controllers/enter-to-send.ts';
import { Lazy } from '../../controllers/lazy.ts';
import { quietKeys } from '../../controllers/quiet-keys.ts';
import { define } from '../../define.ts';
import { icon } from '../../icons.ts';
import { AgentElement } from '../agent-element.ts';
import { styles } from './agent-composer.styles.ts';
import type { Tray } from './tray.ts';

const loadTray = () => import('./tray.ts');

function placeholderOf({ thread, controls, t }: AgentView): string {
  const run = thread.runs.at(-1);
  return run && !run.ended ? t('composer.steer') : controls?.placeholder || t('composer.placeholder');
}

function looksOf(view: AgentView): unknown[] {
  const { t, controls } = view;
  return [t, placeholderOf(view), controls?.notice, controls?.privacyUrl, controls?.attachments];
}

function notice({ t }: AgentView, { notice: given, privacyUrl }: Controls): unknown {
  const text = /^(true|on|)$/i.test(given)
    ? t('composer.notice')
    : /^(false|off|no|none)$/i.test(given)
      ? ''
      : given;
  const link = /^https?:/.test(privacyUrl)
    ? html`<a part="privacy" href=${privacyUrl} target="_blank">${t('composer.privacy')}</a>`
    : '';
  return (text || link) && html`<p class="muted notice" part="notice">${text} ${link}</p>`;
}

/**
 * The box for the person's message. It stays open during a run. Enter sends, and Shift+Enter starts a line.
 * Where the agent takes files, they can be picked, pasted or dropped.
 * @tag agent-composer
 * @fires {CustomEvent<Intent>} agent-command - The message.
 * @csspart composer - The box.
 * @csspart input - The text field.
 * @csspart send - The button that sends.
 * @csspart attach - The button that picks files.
 * @csspart attachments - The list of files that will go with the message.
 * @csspart attachment - One of them.
 * @csspart attachment-remove - The button that takes it off.
 * @csspart drop - Where to drop, while files are dragged over the widget.
 * @csspart error - Why a file was not attached.
 * @csspart dismiss - The button that closes that.
 * @csspart notice - The line that says that this is an AI and that the conversation is stored.
 * @csspart privacy - Its link to the privacy policy.
 */
export class AgentComposer extends AgentElement {
  static override styles = [AgentElement.styles, styles];

  readonly #enter = new EnterToSend(() => this.send());
  readonly #lazy = new Lazy(this, loadTray);
  #tray?: Tray;
  /** Files that the tray has yet to take. Absent until the first is offered, so that its code is not loaded. */
  #offered?: File[];

  constructor() {
    super();
    quietKeys(this);
    for (const type of ['paste', 'dragover', 'drop']) this.addEventListener(type, this);
  }

  /** Puts the focus in the text field. */
  override focus(options?: FocusOptions): void {
    this.#input?.focus(options);
  }

  get #input(): HTMLTextAreaElement | null {
    return this.renderRoot.querySelector('textarea');
  }

  protected override viewChanged(before: AgentView, view: AgentView): boolean {
    return (
      view.controls?.draft() !== this.#input?.value ||
      !!this.#offered ||
      looksOf(view).some((value, index) => value !== looksOf(before)[index])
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

  /** Sends what is in the box, as Enter does. If files are still uploading, it does so when they are done. */
  send(): void {
    const input = this.#input;
    if (!input || (this.#offered?.length && !this.#lazy.state)) return;
    const typed = input.value.trim();
    const message = this.#tray ? this.#tray.messageOf(typed) : typed && { text: typed };
    if (!message) return;
    input.value = '';
    this.#keep('');
    request(this, { type: 'send', ...message });
  }

  /**
   * Takes the files of a paste or a drop.
   * @internal
   */
  handleEvent(event: Event): void {
    const data = (event as ClipboardEvent).clipboardData ?? (event as DragEvent).dataTransfer;
    const has = (type: string): unknown => data?.types.includes(type);
    // Word and Excel add a picture to the text that was copied.
    if (!data || !has('Files') || (has('text/html') && has('text/plain'))) return;
    event.preventDefault();
    event.stopPropagation();
    this.#tray?.hover(event.type === 'dragover');
    this.#offer(data.files);
  }

  #offer(files: FileList | null): void {
    (this.#offered ??= []).push(...(files ?? []));
    this.requestUpdate();
  }

  #picked({ target }: Event): void {
    const picker = target as HTMLInputElement;
    this.#offer(picker.files);
    picker.value = '';
  }

  #sendByButton(): void {
    this.send();
    this.#input?.focus({ preventScroll: true });
  }

  protected override renderView(view: AgentView): unknown {
    const { t, controls } = view;
    if (!controls) return nothing;
    const draft = controls.draft();
    const [offered, rules] = [this.#offered, controls.attachments];
    return html`${offered && this.#lazy.render(t, ({ Tray }) => (this.#tray ??= new Tray(this)).render(view, offered.splice(0)))}
      <div class="composer" part="composer">
        ${
          rules &&
          html`<input
              type="file"
              hidden
              multiple
              accept=${rules.types.join()}
              @change=${(event: Event) => this.#picked(event)}
            />
            <button
              class="icon"
              part="attach"
              title=${t('composer.attach')}
              aria-label=${t('composer.attach')}
              @click=${() => this.renderRoot.querySelector('input')?.click()}
            >
              ${icon('attach')}
            </button>`
        }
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
          aria-disabled=${!draft.trim() && !this.#tray?.count}
          @click=${() => this.#sendByButton()}
        >
          ${icon('up')}
        </button>
      </div>
      ${notice(view, controls)}`;
  }
}

define('agent-composer', AgentComposer);

declare global {
  interface HTMLElementTagNameMap {
    'agent-composer': AgentComposer;
  }
}
