import { delayMessages } from '../../messages/english/delay.ts';
import { translator } from '../../messages/translator.ts';
import type { RunScope } from '../../templates/scope.ts';

/** Why the model keeps the run waiting. */
export function delayOf(
  { run: { wait, loading }, t }: RunScope,
  now: number,
): { text: string; quiet?: boolean } | undefined {
  const say = translator(t, delayMessages);
  if (!wait || wait.until <= now) return loading ? { text: say('status.loading') } : undefined;
  const time = t.duration(Math.ceil((wait.until - now) / 1000) * 1000);
  return {
    text: say(wait.kind === 'rate_limit' ? 'status.rateLimit' : 'status.retrying', { time }),
    quiet: true,
  };
}
