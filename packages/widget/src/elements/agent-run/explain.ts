import type { Failure } from '../../client/failure.ts';
import type { Translate } from '../../messages/index.ts';

/** What a failure is about, for the placeholders in its sentence. */
export type Names = { gateway: string; agent: string; src: string };

export interface Wording {
  /** For the person at the widget. */
  shown: string;
  /** For whoever set the page up, if they need to hear something else. */
  told?: string;
}

/** The words for all that is rare. Absent until it is needed, and `false` if it could not be loaded. */
let advice: typeof import('./advice.ts') | false | undefined;

/** Whoever catches an error awaits this before asking `explain` for its sentence. */
export async function loadAdvice(): Promise<typeof advice> {
  return (advice = await import('./advice.ts').catch(() => false as const));
}

/** A gateway that cannot be reached would not deliver the words either. */
export const canExplain = ({ code }: Failure): boolean => advice !== undefined || code === 'unreachable';

export function explain(failure: Failure, t: Translate, names: Names): Wording {
  const { code, details } = failure;
  if (code === 'unreachable') return { shown: t('error.unreachable'), told: t('setup.unreachable', names) };
  if (advice) return advice.explain(failure, t, names);
  return { shown: details.message ?? t('error.unexpected') };
}
