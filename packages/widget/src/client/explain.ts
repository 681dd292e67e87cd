import type { Failure } from './failure.ts';
import type { Translate } from '../messages/translate.ts';
import type { Names, Wording } from './explanations.ts';

export type { Names, Wording };

/** The words for all that is rare. Absent until it is needed, and `false` if it could not be loaded. */
let explanations: typeof import('./explanations.ts') | false | undefined;

/** Whoever catches an error awaits this before asking `explain` for its sentence. */
export async function loadExplanations(): Promise<typeof explanations> {
  return (explanations = await import('./explanations.ts').catch(() => false as const));
}

/** A gateway that cannot be reached would not deliver the words either. */
export const canExplain = ({ code }: Failure): boolean =>
  explanations !== undefined || code === 'unreachable';

export function explain(failure: Failure, t: Translate, names: Names): Wording {
  const { code, details } = failure;
  if (code === 'unreachable') return { shown: t('error.unreachable'), told: t('setup.unreachable', names) };
  if (explanations) return explanations.explain(failure, t, names);
  return { shown: details.message ?? t('error.unexpected') };
}
