/** Safari ends a composition before the key that ended it, which then has only this code to show for it. */
export const belongsToIme = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

/**
 * Calls `send` when Enter means "send".
 *
 * In Japanese and Chinese, Enter during a composition only picks a candidate. In Korean the last syllable is
 * always still being composed, and Enter means what it does in English. Platforms differ in what follows that
 * key: a second `keydown`, a line break, or only the composition's end.
 */
export function listenForEnter(input: HTMLTextAreaElement, send: () => void): void {
  /** The last key was a plain Enter that went to the IME. */
  let imeEnter: boolean;
  const sendIfKorean = (text: string): void => {
    // Clearing the field while the IME still writes to it would leave the last syllable behind.
    if (imeEnter && /\p{sc=Hangul}$/u.test(text)) setTimeout(() => imeEnter && send());
  };
  input.addEventListener('keydown', (event) => {
    const enter = /Enter/.test(event.key + event.code) && !event.shiftKey;
    imeEnter = enter && belongsToIme(event);
    if (!enter || imeEnter) return;
    event.preventDefault();
    send();
  });
  input.addEventListener('compositionend', (event) => sendIfKorean(event.data));
  input.addEventListener('beforeinput', (event) => {
    if (!imeEnter || event.inputType !== 'insertLineBreak') return;
    event.preventDefault();
    sendIfKorean(input.value.slice(0, input.selectionEnd));
  });
}
