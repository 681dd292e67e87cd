// An editor's short answers, kept as pages so that one search ranks them with the rest.
import type { ShortAnswer } from '@agent-run/protocol';
import type { Host } from '../../core/extension.ts';
import { clean, partsOf } from './extract/text.ts';
import { register } from './reading/lease.ts';
import { Pages, visitOf } from './reading/pages.ts';

export const answerAddress = ({ id }: ShortAnswer): string => `answer:${id}`;

/** `revision` stands in for the time, so that an instance which is behind overwrites nothing newer. */
export async function storeAnswers(
  host: Host,
  source: string,
  answers: ShortAnswer[],
  revision: number,
): Promise<void> {
  await register(host.db, source);
  const pages = new Pages(host, source);
  for (const each of answers) {
    const sections = Array.from(partsOf(clean(each.answer)), (text) => ({ heading: '', anchor: '', text }));
    const visit = visitOf({ title: clean(each.question), sections }, {});
    const url = answerAddress(each);
    if ((await pages.get(url))?.memo.digest !== visit.memo.digest) await pages.save(url, visit, revision);
  }
  await pages.sweep(new Set(answers.map(answerAddress)), revision, host.closing);
}
