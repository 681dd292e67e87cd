// The person's last message, being edited where it stands.
import { changesOf } from '@agent-run/protocol';
import { css, html, unsafeCSS, type ReactiveElement } from 'lit';
import type { AgentView } from '../../context.ts';
import { createField, fieldStyles, quietKeys, belongsToIme } from '../../first-paint/index.ts';
import { exchangeMessages } from '../../messages/english/exchange.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { fitHeight } from '../../templates/fit-height.ts';
import { slotOf } from '../../templates/kept.ts';
import { button, isRepeat, note, type RunScope } from '../../templates/scope.ts';
import { attachments } from './exchange.ts';

export interface Edit {
  run: string;
  text: string;
}

/**
 * An edit is kept until a run has come of it. So after a failure or a reload, it is back in its editor.
 * `open` is the run whose editor is open now.
 */
export function runBeingEdited(view: AgentView, open?: string): string | undefined {
  const slot = slotOf<Edit>(view, 'edit');
  const { run, text } = slot.value ?? {};
  const { runs } = view.thread;
  if (view.pending.some((intent) => intent.type === 'send' && intent.edit)) return undefined;
  if (open && open !== run) return open;
  if (!runs.some(({ goal }, index) => goal === text && runs[index - 1]?.id === run)) return run;
  slot.keep();
  return undefined;
}

export class MessageEditor {
  readonly #field = createField();
  #place?: string;

  constructor(host: ReactiveElement) {
    const { box, input, button: send } = this.#field;
    exportParts(host, 'message-editor message-input message-send message-cancel');
    quietKeys(host);
    box.part.value = 'message-editor';
    input.part.value = 'message-input';
    send.part.value = 'message-send button';
    // It may appear under the pointer, between the two halves of a double click on Edit.
    send.addEventListener('click', (event) => isRepeat(event) && event.stopImmediatePropagation(), true);
  }

  render(text: string, { view, run, t, ask }: RunScope, onClose: () => void): unknown {
    const field = this.#field;
    const { box, input } = field;
    const say = translator(t, exchangeMessages);
    const slot = slotOf<Edit>(view, 'edit');
    const place = `${view.controls?.threadId} ${run.id}`;
    const isLast = run.id === view.thread.runs.at(-1)?.id;
    const followText = (): void => {
      field.button.ariaDisabled = `${!input.value.trim()}`;
      fitHeight(input);
    };
    if (this.#place !== place || !box.isConnected) {
      this.#place = place;
      const left = slot.value?.run === run.id ? slot.value.text : undefined;
      input.value = left ?? text;
      queueMicrotask(followText);
      // One that an earlier page left must not take the focus.
      if (left === undefined) queueMicrotask(() => input.focus());
    }
    const close = (sent?: Edit): void => {
      slot.keep(sent);
      this.#place = undefined;
      // A Korean keyboard may report one Enter twice.
      input.value = '';
      // After a click, the field takes the focus back first.
      queueMicrotask(onClose);
    };
    input.ariaLabel = t('message.edit');
    field.button.ariaLabel = t('composer.send');
    field.onInput = () => {
      slot.keep({ run: run.id, text: input.value });
      followText();
    };
    field.onSend = () => {
      const edited = input.value.trim();
      if (!edited) return;
      close(isLast ? { run: run.id, text: edited } : undefined);
      ask({ type: 'send', text: edited, ...(isLast && { edit: true, run: run.id }) });
    };
    const cancelOnEscape = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape' || belongsToIme(event)) return;
      // It would close a popup too.
      event.preventDefault();
      event.stopPropagation();
      close();
    };
    const changed = changesOf(run).some(({ state }) => state !== 'undone');
    const { files } = run.messages.findLast(({ state }) => state === 'delivered') ?? run;
    return html`<div class="editor" @keydown=${cancelOnEscape}>
      ${box} ${files?.length ? html`<div class="own">${attachments(files, t)}</div>` : ''}
      <div class="actions">
        ${changed || !isLast ? note('note', 'info', say(isLast ? 'message.changesStay' : 'message.notLast')) : ''}
        ${button({ part: 'message-cancel', label: t('action.cancel'), look: 'small quiet' }, () => close())}
      </div>
    </div>`;
  }
}

export const styles = css`
  ${unsafeCSS(fieldStyles)}
  .editor {
    display: grid;
    gap: 4px;
  }
  .editor .note {
    flex: 1;
  }
`;
