import { isDeepStrictEqual } from 'node:util';
import type { Day } from '../shop/calendar.ts';
import { heedObjection, noJob, startJob, steerJob, type Job } from './job.ts';
import { withReply } from './questions.ts';
import type { Entry, SettledCall } from './transcript.ts';

/** Where the latest run stands. */
export interface Situation {
  today: Day;
  job: Job;
  calls: SettledCall[];
  /** The descriptions of steps that the user took out of the plan. */
  removed: string[];
  /** A plan has been shown for the job as it is now. */
  planned: boolean;
}

function withRetry(calls: SettledCall[], retried: SettledCall): SettledCall[] {
  const open = calls.filter(({ tool, outcome }) => tool === retried.tool && outcome.state !== 'done');
  const first = open.find(({ input }) => isDeepStrictEqual(input, retried.input)) ?? open.at(-1);
  const outcome =
    retried.outcome.state === 'done' ? { ran: retried.input, ...retried.outcome } : retried.outcome;
  return calls.map((call) => (call === first ? { ...call, outcome } : call));
}

function advance(situation: Situation, entry: Entry): Situation {
  const { today, job, calls } = situation;
  switch (entry.type) {
    case 'message':
      return entry.steers
        ? { ...situation, job: steerJob(job, entry.text, today), planned: false }
        : { today, job: startJob(job, entry.text, today), calls: [], removed: [], planned: false };
    case 'reply':
      return { ...situation, job: withReply(job, entry.value, today) };
    case 'objection':
      return { ...situation, job: heedObjection(job, entry.text, today) };
    case 'removal':
      return { ...situation, removed: [...situation.removed, entry.description] };
    case 'plan':
      return { ...situation, planned: true };
    case 'call':
      return { ...situation, calls: [...calls, entry.call] };
    case 'retry':
      return { ...situation, calls: withRetry(calls, entry.call) };
    default:
      return { ...situation, planned: false };
  }
}

export const situationOf = (entries: Entry[], today: Day): Situation =>
  entries.reduce(advance, { today, job: noJob, calls: [], removed: [], planned: false });
