import { glyph, make } from './dom.ts';
import { listenForEnter } from './enter-to-send.ts';

/** The composer's box. The loader shows it first, and `<agent-composer>` then takes over the very same nodes. */
export interface Field {
  box: HTMLElement;
  input: HTMLTextAreaElement;
  button: HTMLElement;
  /** An IME is writing to it, so it must not be moved. */
  composing?: boolean;
  /** Whoever shows the field sets these. */
  onInput?(): void;
  onSend?(): void;
}

export const createField = (): Field => {
  const input = make<HTMLTextAreaElement>('textarea', {
    part: 'input',
    rows: '1',
    dir: 'auto',
    enterkeyhint: 'send',
  });
  const button = make(
    'button',
    { part: 'send button', class: 'primary' },
    glyph('M8 13V3M4 7l4-4 4 4', { part: 'icon icon-up' }),
  );
  const box = make('div', { part: 'composer', class: 'composer' }, input, button);
  const field: Field = { box, input, button };
  input.addEventListener('compositionstart', () => (field.composing = true));
  input.addEventListener('compositionend', () => (field.composing = false));
  input.addEventListener('input', () => field.onInput?.());
  listenForEnter(input, () => field.onSend?.());
  button.addEventListener('click', () => {
    field.onSend?.();
    input.focus({ preventScroll: true });
  });
  return field;
};
