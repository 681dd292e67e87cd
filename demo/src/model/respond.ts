import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import { today, type Day } from '../shop/calendar.ts';
import { changePrice, notifyTeam, refundOrder, saveDraft, saveReport } from './changes.ts';
import { lookUp } from './lookups.ts';
import { openQuestion } from './questions.ts';
import { situationOf, type Situation } from './situation.ts';
import { isDue, type Step, type Work } from './step.ts';
import { transcriptOf, type Call } from './transcript.ts';
import { withFormulas } from './writing/markdown.ts';
import { abilities, admissions } from './writing/shortfalls.ts';
import { voiceOf } from './voice.ts';

function workOf(situation: Situation): Work[] {
  const { inquiries, prices, refund, draft, report, notice } = situation.job;
  const lookups = inquiries.map((inquiry) => lookUp(situation, inquiry));
  const work: Work[] = [...lookups, ...prices.map((order) => changePrice(situation, order))];
  if (refund) work.push(refundOrder(situation, refund));
  if (draft) work.push(saveDraft(situation, draft));
  if (report && inquiries[0]) work.push(saveReport(situation, inquiries[0], lookups));
  return [...work, ...(notice?.teams ?? []).map((team) => notifyTeam(situation, team, work))];
}

/** Several parts of a job may need the same read. */
function openSteps(work: Work[]): Step[] {
  const open = work.flatMap(({ steps }) => steps).filter(({ outcome }) => !outcome);
  return [...new Map(open.map((step) => [JSON.stringify(step), step])).values()];
}

function dateIn(prompt: LanguageModelV4Prompt): Day {
  const instructions = prompt.find((message) => message.role === 'system')?.content ?? '';
  return /Today is (\d{4}-\d\d-\d\d)/.exec(instructions)?.[1] ?? today();
}

/** The model's next turn: calls to make, or else the answer in Markdown. */
export function respond(prompt: LanguageModelV4Prompt, mayCall: boolean): Call[] | string {
  const situation = situationOf(transcriptOf(prompt), dateIn(prompt));
  const { job, planned } = situation;
  const voice = voiceOf(job.language);

  const question = openQuestion(job);
  if (question) return mayCall ? [{ tool: 'ask', input: question }] : question.question;

  const work = workOf(situation);
  const open = openSteps(work);
  const calls: Call[] = open.filter(isDue).map(({ tool, input }) => ({ tool, input }));
  if (mayCall && calls.length > 0) {
    const steps = open.map(({ description, tool }) => ({ description, tool }));
    return planned || steps.length === 1 ? calls : [{ tool: 'plan', input: { steps } }, ...calls];
  }

  const blocks = [...admissions(job, voice), ...work.flatMap((each) => each.blocks)];
  if (work.length === 0 && !job.cancelled) blocks.push(abilities(voice));
  return withFormulas([...new Set(blocks)].filter(Boolean).join('\n\n'));
}
