import { make, place } from '../../first-paint/dom.ts';
import { directionOf, noticeOf } from '../../first-paint/words.ts';
import type { Shell } from './shell.ts';

/**
 * The inline layout until the app has arrived: its frame, which holds the space, and a composer that works.
 * Gives the function that brings it up to date. `replace-early-frame.ts` ends it.
 */
export function earlyFrame(shell: Shell): () => void {
  const { element, box, field, frame, settings, say } = shell;
  const { input, button } = field;
  /** The messages that were sent, and wait for the app. */
  let sent = '';
  const waiting = make('p', { dir: 'auto', role: 'status' });
  const notice = make('p', { part: 'notice', class: 'notice' });
  const footer = make(
    'div',
    { part: 'footer', class: 'footer' },
    waiting,
    field.box,
    notice,
    make('slot', { name: 'footer' }),
  );

  /** Stores `text` for this tab, or with none reads what is stored. */
  function stored(text?: string): string | null | void {
    const key = shell.storageKey('unsent');
    try {
      if (text === undefined) return sessionStorage.getItem(key);
      if (text) sessionStorage.setItem(key, text);
      else sessionStorage.removeItem(key);
    } catch {
      // Without storage, they last as long as the page.
    }
  }
  const forget = () => stored('');

  function update(): void {
    // They are not sent again by themselves, since someone else may have signed in meanwhile.
    const left = !shell.unsent && stored();
    if (left) {
      input.value = (left + input.value).trim();
      shell.unsent = { restored: true, forget };
    }
    place(frame, !shell.floating && !shell.arranged && box);
    place(footer, !settings.src && frame);
    frame.dir = directionOf(element, shell.lang());
    input.ariaLabel = say('composer.label');
    input.placeholder = settings.placeholder || say('composer.placeholder');
    button.ariaLabel = say('composer.send');
    button.ariaDisabled = `${!input.value.trim()}`;
    notice.hidden = !(notice.textContent = noticeOf(`${settings.notice ?? ''}`, say('composer.notice')));
  }

  field.onInput = update;
  field.onSend = () => {
    const text = input.value.trim();
    if (!text) return;
    stored((sent += `${text}\n\n`));
    shell.unsent = { forget };
    waiting.textContent = sent + say('status.sending');
    input.value = '';
    update();
    shell.start().then(
      () => shell.fire('agent-command', { type: 'send', text }),
      () => {
        input.value = (sent + input.value).trim();
        waiting.textContent = sent = '';
        update();
      },
    );
  };
  return update;
}
