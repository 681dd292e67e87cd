const endsInHangul = (text: string): boolean => /\p{Script=Hangul}$/u.test(text);

/** Safari ends a composition before the key that ended it, which then has only this code to show for it. */
export function belongsToIme(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/**
 * Listens to a text area's `keydown`, `beforeinput` and `compositionend`, and tells when Enter means "send".
 *
 * In Japanese and Chinese, Enter during a composition only picks a candidate. In Korean the last syllable is
 * always still being composed, and Enter means what it does in English. Platforms differ in what follows that
 * key: a second `keydown`, a line break, or only the composition's end.
 */
export class EnterToSend implements EventListenerObject {
  readonly #send: () => void;
  /** The last key was a plain Enter that went to the IME. */
  #imeEnter = false;

  constructor(send: () => void) {
    this.#send = send;
  }

  handleEvent(event: Event): void {
    if (event instanceof KeyboardEvent) {
      const enter = (event.key === 'Enter' || event.code.endsWith('Enter')) && !event.shiftKey;
      this.#imeEnter = enter && belongsToIme(event);
      if (!enter || this.#imeEnter) return;
      event.preventDefault();
      this.#send();
    } else if (!this.#imeEnter) {
      return;
    } else if (event instanceof CompositionEvent) {
      if (endsInHangul(event.data)) this.#sendOnceCommitted();
    } else if (event instanceof InputEvent && event.inputType === 'insertLineBreak') {
      event.preventDefault();
      const { value, selectionEnd } = event.target as HTMLTextAreaElement;
      if (endsInHangul(value.slice(0, selectionEnd))) this.#sendOnceCommitted();
    }
  }

  /** Clearing the field while the IME still writes to it would leave the last syllable behind. */
  #sendOnceCommitted(): void {
    setTimeout(() => {
      if (this.#imeEnter) this.#send();
    });
  }
}
