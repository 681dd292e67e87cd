import type { Failure } from '../../client/failure.ts';
import { createTranslate, type MessageKey, type Messages, type Translate } from '../../messages/index.ts';
import { shellMessages } from '../../messages/shell.ts';

/** A problem is in the user's words already, with its placeholders filled, so `fault` leaves it as it is. */
export function translator(lang?: string, messages?: Messages): Translate {
  const t = createTranslate(lang, messages);
  const { fault } = { ...t };
  t.fault = (given) => ('intent' in given ? given.message : fault(given));
  return t;
}

/** A sentence with the cause and the fix. For a code that the widget has no words for, the gateway's own. */
export function explain({ code, details }: Failure, t: Translate, values: Record<string, string>): string {
  const key = `error.${code}`;
  // The name of a setting is for the site's owner, who has it in the console.
  const message = details.message?.replace(/ \(limits\.\w+\)/, '');
  // Only the gateway knows how much is too much.
  if (!(key in shellMessages) || (code === 'too_large' && message)) {
    return t.fault({ code: 'refused', kind: code, message: message ?? code });
  }
  const wait = t.duration(details.retryAfterMs ?? 60_000);
  return t(key as MessageKey, { ...values, wait, origin: location.origin });
}
