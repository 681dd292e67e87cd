// Loaded when something has gone wrong: the words for it, and for an editor's slips.
import { html } from 'lit';
import type { Failure } from '../../client/failure.ts';
import { icon } from '../../icons.ts';
import type { Translate } from '../../messages/index.ts';
import { sayer } from '../../messages/on-demand.ts';
import { problemMessages } from '../../messages/problems.ts';
import type { Names, Wording } from './explain.ts';
import type { Shell } from './shell.ts';
import { slipsOf } from './slips.ts';

const isOwn = (key: string): key is keyof typeof problemMessages => key in problemMessages;

export function explain({ code, details }: Failure, t: Translate, names: Names): Wording {
  const say = sayer(t, problemMessages);
  const values = { ...names, origin: location.origin, wait: t.duration(details.retryAfterMs ?? 60_000) };
  const [setup, error] = [`setup.${code}`, `error.${code}`];
  const { message, known } = details;
  if (isOwn(setup)) {
    const list = known?.length && new Intl.ListFormat(t.locale).format(known.map((name) => `“${name}”`));
    // Only the gateway knows what is wrong with a token.
    const more = list ? say('setup.known', { list }) : code === 'token_invalid' && message;
    const told = [say(setup, values), more].filter(Boolean).join(' ');
    return { shown: say('error.unavailable'), told };
  }
  // The name of a setting is for the site's owner, who has it in the console.
  const sentence = message?.replace(/ \(limits\.[^)]*\)/, '');
  // Only the gateway knows how much is too much, and it says so in English.
  const vague =
    code === 'too_large' && sentence && say('error.too_large') === problemMessages['error.too_large'];
  if (isOwn(error) && !vague) return { shown: say(error, values) };
  const shown = t.fault({ code, message: sentence ?? t('error.unexpected') });
  // A translation cannot say which field is wrong.
  return {
    shown: code === 'invalid_input' && sentence && sentence !== shown ? `${shown} (${sentence})` : shown,
  };
}

/** What each element's page has been told already. */
const reported = new WeakMap<Shell, Set<string>>();

/** Reports each slip in the element's attributes once, and gives what a preview shows of them. */
export function review(shell: Shell, t: Translate): unknown {
  const slips = slipsOf(shell.element, sayer(t, problemMessages));
  const before = reported.get(shell);
  reported.set(shell, new Set(slips));
  for (const message of slips.filter((slip) => !before?.has(slip))) {
    console.warn(`<agent-run> ${message}`);
    shell.fire('agent-error', { code: 'attribute_invalid', message });
  }
  return slips.map(
    (slip) => html`<p class="note warn" part="advice" role="status">${icon('alert')}<span>${slip}</span></p>`,
  );
}
