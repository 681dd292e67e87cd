// The person's last message, being edited where it stands.
import { changesOf } from '@agent-run/protocol';
import { css, html, unsafeCSS, type ReactiveElement } from 'lit';
import { createField, fieldStyles, quietKeys, belongsToIme } from '../../first-paint/index.ts';
import { exchangeMessages } from '../../messages/english/exchange.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { slotOf } from '../../templates/kept.ts';
import { button, note, type RunScope } from '../../templates/scope.ts';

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
  }

  render(text: string, { view, run, t, ask }: RunScope, onClose: () => void): unknown {
    const field = this.#field;
    const { box, input } = field;
    const say = translator(t, exchangeMessages);
    const slot = slotOf<{ run: string; text: string }>(view, 'edit');
    const place = `${view.controls?.threadId} ${run.id}`;
    if (this.#place !== place) {
      this.#place = place;
      const left = slot.value?.run === run.id ? slot.value.text : undefined;
      input.value = left ?? text;
      // One that an earlier page left must not take the focus.
      if (left === undefined) queueMicrotask(() => input.focus());
    }
    const close = (): void => {
      slot.keep();
      this.#place = undefined;
      onClose();
    };
    input.ariaLabel = t('message.edit');
    field.button.ariaLabel = t('composer.send');
    field.onInput = () => slot.keep({ run: run.id, text: input.value });
    field.onSend = () => {
      const edited = input.value.trim();
      if (!edited) return;
      close();
      ask({ type: 'send', edit: true, run: run.id, text: edited });
    };
    const cancelOnEscape = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape' || belongsToIme(event)) return;
      // It would close a popup too.
      event.preventDefault();
      event.stopPropagation();
      close();
    };
    const changed = changesOf(run).some(({ state }) => state !== 'undone');
    return html`<div class="editor" @keydown=${cancelOnEscape}>
      ${box}
      <div class="actions">
        ${changed ? note('note', 'info', say('message.changesStay')) : ''}
        ${button({ part: 'message-cancel', label: t('action.cancel'), look: 'small quiet' }, close)}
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
