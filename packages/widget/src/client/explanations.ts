// Loaded when something has gone wrong: the words for it.
import type { Failure } from './failure.ts';
import type { Translate } from '../messages/translate.ts';
import { translator } from '../messages/translator.ts';
import { problemMessages } from '../messages/english/problems.ts';

/** What a failure is about, for the placeholders in its sentence. */
export type Names = { gateway: string; agent: string; src: string };

export interface Wording {
  /** For the person at the widget. */
  shown: string;
  /** For whoever set the page up, if they need to hear something else. */
  told?: string;
}

const isOwn = (key: string): key is keyof typeof problemMessages => key in problemMessages;

export function explain({ code, details }: Failure, t: Translate, names: Names): Wording {
  const say = translator(t, problemMessages);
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
