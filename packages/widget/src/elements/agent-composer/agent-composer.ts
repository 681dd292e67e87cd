import { html, nothing, render } from 'lit';

import { request, type AgentView, type Controls } from '../../context.ts';
import { Lazy } from '../../controllers/lazy.ts';
import { define } from '../../define.ts';
import { icon } from '../../icons.ts';
import { createField, type Field, quietKeys, noticeOf } from '../../first-paint/index.ts';
import { fitHeight } from '../../templates/fit-height.ts';
import { AgentElement } from '../agent-element.ts';
import { styles } from './agent-composer.styles.ts';
import type { Tray } from './tray.ts';

const loadTray = () => import('./tray.ts');

function placeholderOf({ thread, controls, t }: AgentView): string {
  const run = thread.runs.at(-1);
  return run && !run.ended && !controls?.helpOnly
    ? t('composer.steer')
    : controls?.placeholder || t('composer.placeholder');
}

function looksOf(view: AgentView): unknown[] {
  const { t, controls } = view;
  return [t, placeholderOf(view), controls?.notice, controls?.privacyUrl, controls?.attachments];
}

function notice({ t }: AgentView, { notice: given, privacyUrl }: Controls): unknown {
  const text = noticeOf(given, t('composer.notice'));
  const link = /^https?:/.test(privacyUrl)
    ? html`<a part="privacy" href=${privacyUrl} target="_blank">${t('composer.privacy')}</a>`
    : '';
  return (text || link) && html`<p class="notice" part="notice">${text} ${link}</p>`;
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

  /**
   * The default layout puts the loader's here, in which the person may be typing.
   * @internal
   */
  field: Field = createField();

  readonly #lazy = new Lazy(this, loadTray);
  #tray?: Tray;
  /** Files that the tray has yet to take. Absent until the first is offered, so that its code is not loaded. */
  #offered?: File[];
  /** How many files were offered when a message had to wait for the tray's code. */
  #heldWith?: number;

  constructor() {
    super();
    quietKeys(this);
    for (const type of ['paste', 'dragover', 'drop']) this.addEventListener(type, this);
  }

  /** Puts the focus in the text field. */
  override focus(options?: FocusOptions): void {
    this.field.input.focus(options);
  }

  protected override viewChanged(before: AgentView, view: AgentView): boolean {
    return (
      view.controls?.draft() !== this.field.input.value ||
      !!this.#offered ||
      view.controls?.kept !== before.controls?.kept ||
      looksOf(view).some((value, index) => value !== looksOf(before)[index])
    );
  }

  protected override updated(): void {
    const { view, field } = this;
    if (!view?.controls) return;
    const { t, controls } = view;
    const { box, input, button } = field;
    const draft = controls.draft();
    field.onInput = () => this.#keep(input.value);
    field.onSend = () => this.send();
    // Setting the value that a field already has would end a composition.
    if (input.value !== draft) input.value = draft;
    input.placeholder = placeholderOf(view);
    input.ariaLabel = t('composer.label');
    button.ariaLabel = t('composer.send');
    button.ariaDisabled = `${!draft.trim() && !this.#tray?.count}`;
    // It comes with the gateway's first reply. In front of the text, it would push that aside.
    render(this.#picker(view), box, { renderBefore: button });
    fitHeight(input);
    const held = this.#heldWith;
    if (held === undefined || this.#awaitsTray()) return;
    this.#heldWith = undefined;
    // It does not go without a file that was refused.
    if (this.#tray && this.#tray.count >= held) this.send();
  }

  #awaitsTray(): boolean {
    return !!this.#offered && !this.#tray && this.#lazy.state !== 'failed';
  }

  #keep(text: string): void {
    this.view?.controls?.keepDraft(text);
    this.requestUpdate();
  }

  /** Sends what is in the box, as Enter does. If files are still uploading, it does so when they are done. */
  send(): void {
    const { input } = this.field;
    if (!this.view?.controls) return;
    if (this.#awaitsTray()) return void (this.#heldWith = this.#offered?.length);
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

  #picker({ t, controls }: AgentView): unknown {
    const rules = controls?.attachments;
    return (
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
          part="attach button"
          title=${t('composer.attach')}
          aria-label=${t('composer.attach')}
          @click=${() => this.renderRoot.querySelector('input')?.click()}
        >
          ${icon('attach')}
        </button>`
    );
  }

  protected override renderView(view: AgentView): unknown {
    const { t, controls } = view;
    if (!controls) return nothing;
    if (controls.kept?.get('files')) this.#offered ??= [];
    const offered = this.#offered;
    return [
      offered &&
        this.#lazy.render(t, ({ Tray }) => (this.#tray ??= new Tray(this)).render(view, offered.splice(0))),
      this.field.box,
      notice(view, controls),
    ];
  }
}

define('agent-composer', AgentComposer);

declare global {
  interface HTMLElementTagNameMap {
    'agent-composer': AgentComposer;
  }
}
