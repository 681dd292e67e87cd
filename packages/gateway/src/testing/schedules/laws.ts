// What must hold whatever the schedule. The laws read only the record and the stored log, never the loop's own state.
import assert from 'node:assert/strict';
import {
  apply,
  eventSchema,
  isWaiting,
  openApprovals,
  type Run,
  type RunEvent,
  type Thread,
} from '@agent-run/protocol';
import type { LanguageModelV4Message } from '@ai-sdk/provider';
import { canonical } from '../../core/util/json.ts';
import type { Db } from '../../core/store/database.ts';
import { readHistory, readLines, readRuns } from '../../core/store/reads.ts';
import { writesNeedConsent } from './consent.ts';
import { thread, type Record } from './record.ts';
import type { Schedule } from './schedule.ts';
import {
  changesAreListed,
  modelHearsOfWrites,
  redoingRepeatsNothing,
  rowsRunOnce,
  undosRestore,
  undosRunOnce,
} from './writes.ts';

const waitsForSomeone = (run: Run): boolean => isWaiting(run) || openApprovals(run).length > 0;

export function holdsAtRest({ run, surprises }: Record): void {
  assert.deepEqual(surprises, [], `The gateway met an error of its own: ${surprises.join(' ')}`);
  if (!run) return;
  assert(
    run.ended || waitsForSomeone(run) || run.pause === 'paused',
    'The run neither ended nor waits for a person.',
  );
  // A batch rests between its rows.
  assert(
    !run.steps.some(({ state, source }) => state === 'running' && !(source === 'batch' && run.pause)),
    'A step shows as running while nothing is at work.',
  );
  assert(!run.wait, 'The run shows a wait for the model while nothing is at work.');
}

const afterTheEnd = new Set([
  'run.reopened',
  'run.accepted',
  'run.rated',
  'step.skipped',
  'undo.requested',
  'undo.failed',
  'step.undone',
  'answer.outdated',
]);

const isAboutUndo = (event: RunEvent, run: Run): boolean =>
  event.type === 'approval.requested'
    ? !!event.undo
    : 'approval' in event
      ? run.approvals.some(({ id, undo }) => undo && id === event.approval)
      : event.type === 'step.progress' && run.steps.some(({ id, undoing }) => undoing && id === event.step);

function eventsMakeSense({ review }: Schedule, { events, states, texts }: Record): void {
  const accepted = new Set<string>();
  for (const [index, event] of events.entries()) {
    const [state, next] = states.slice(index, index + 2) as [Thread, Thread];
    const law = (holds: unknown, text: string): void => assert(holds, `Event ${event.seq} ${text}.`);
    law(canonical(eventSchema.safeParse(event).data) === canonical(event), 'does not fit the schema');
    law(event.seq > state.seq, 'does not follow the one before');
    const run = state.runs.find(({ id }) => id === event.run);
    const step = 'step' in event ? run?.steps.find(({ id }) => id === event.step) : undefined;
    if (event.type === 'run.started')
      law(!run && state.runs.every(({ ended }) => ended), 'starts a run too early');
    else
      law(
        run && (!run.ended || afterTheEnd.has(event.type) || isAboutUndo(event, run)),
        'is outside its run',
      );
    if ('step' in event) law(step, 'names a step that is not in the plan');
    const after = next.runs.find(({ id }) => id === event.run);
    if (!run || !after) continue;

    switch (event.type) {
      case 'plan.updated': {
        const ids = new Set(event.steps.map(({ id }) => id));
        law(ids.size === event.steps.length, 'lists a step twice');
        law(
          run.steps.every(({ id, startedAt }) => !startedAt || ids.has(id)),
          'hides a step that has started',
        );
        break;
      }
      case 'review.resolved':
        if (event.decision === 'accepted') for (const { id } of run.steps) accepted.add(id);
        break;
      case 'step.started':
        law(run.pause !== 'paused' && run.review !== 'open', 'starts a step while the run is held');
        law(step?.state !== 'done' && step?.state !== 'skipped', 'starts a step that has ended');
        break;
      case 'step.finished':
      case 'step.progress':
        law(step?.state === 'running' || isAboutUndo(event, run), 'is about a step that is not running');
        break;
      case 'answer.checked':
        law(
          texts.includes(run.parts.find(({ id }) => id === event.part)?.text ?? '?'),
          'checks a garbled answer',
        );
        break;
      case 'run.finished':
        law(!waitsForSomeone(run), 'leaves a request open');
        law(
          run.steps.every((step) => ['done', 'failed', 'skipped', 'undone'].includes(step.state)),
          'leaves a step open',
        );
        break;
      default:
    }
    // A step that the reviewer adds comes just after the acceptance.
    if (event.type === 'plan.updated')
      for (const { id, description } of event.steps) if (description.startsWith('Added')) accepted.add(id);
    // So does the edit of a retry, which is the user's own.
    if (event.type === 'approval.requested' && event.again === 'edited')
      if (run.approvals.some(({ id, step }) => id === event.replaces && accepted.has(step)))
        accepted.add(event.step);
    if (review && (event.type === 'step.started' || event.type === 'approval.requested'))
      law(accepted.has(event.step), 'takes up a step that the user has not accepted');
    law(
      after.steps.every((step) => !step.skipped || step.state === 'skipped'),
      'leaves a stale reason for a skip',
    );
    law(
      after.steps.filter((step) => step.risk === 'write' && step.state === 'running').length <= 1,
      'runs two writes at once',
    );
  }
}

function everyCallHasOneResult(messages: LanguageModelV4Message[]): void {
  const ids = (message: LanguageModelV4Message | undefined, type: string): string[] =>
    typeof message?.content === 'object'
      ? message.content.flatMap((part) => (part.type === type && 'toolCallId' in part ? part.toolCallId : []))
      : [];
  for (let index = 0; index <= messages.length; index++) {
    const calls = ids(messages[index - 1], 'tool-call');
    assert.deepEqual(
      ids(messages[index], 'tool-result'),
      calls,
      `Message ${index} is not the results of the calls before it.`,
    );
  }
  const all = messages.flatMap((message) => ids(message, 'tool-call'));
  assert.equal(new Set(all).size, all.length, 'Two calls have one id.');
}

/** Without the words that only hand the turn to the model. */
const partsOf = (prompt: LanguageModelV4Message[]): string[] =>
  prompt
    .flatMap(({ role, content }) => [content].flat().map((part) => `${role} ${JSON.stringify(part)}`))
    .filter((part) => !part.includes('"Go on."'));

/** A last turn that is asked for again has its calls told in words, in that one request. */
const isAsStored = (prompt: LanguageModelV4Message[]): boolean =>
  !JSON.stringify(prompt.at(-1)).includes('No tool can be called now');

function historyOnlyGrows({ prompts, senders }: Record): void {
  const whole = partsOf(prompts.findLast(isAsStored) ?? []);
  const before = new Map<unknown, string[]>();
  for (const prompt of prompts) {
    everyCallHasOneResult(prompt);
    const parts = partsOf(prompt);
    if (!isAsStored(prompt)) {
      const said = (all: string[]): string[] => all.join().match(/Message \d+\./g) ?? [];
      assert.deepEqual(
        said(parts),
        said(before.get(senders.get(prompt)) ?? []),
        "A turn that is asked for again lacks some of the user's words.",
      );
      continue;
    }
    before.set(senders.get(prompt), parts);
    const changed = parts.findIndex((part, index) => part !== whole[index]);
    assert.equal(changed, -1, `The history was rewritten.\n${parts[changed]}\nbecame\n${whole[changed]}`);
  }
  // The prompt's builder would cover a missing result with these words.
  assert(!whole.some((part) => part.includes('No result was recorded')), 'A call has no result.');
}

function commandsCountOnce({ sent, events, state, prompts }: Record): void {
  const heard = partsOf(prompts.findLast(isAsStored) ?? []);
  const ids = sent.flatMap(({ command, replies }) => (replies.length > 0 ? command.id : []));
  assert.equal(new Set(ids).size, ids.length, 'One id was accepted for two commands.');
  for (const { command, replies } of sent) {
    const accepted = replies.length > 0;
    assert(new Set(replies).size <= 1, `Command ${command.id} got different replies.`);
    assert(!accepted || events.some(({ seq }) => seq === replies[0]), `Command ${command.id} has no event.`);
    if (command.type !== 'send') continue;
    const takenBack = state.runs
      .flatMap(({ messages }) => messages)
      .some(({ text, state }) => text === command.text && (state === 'withdrawn' || state === 'returned'));
    const times = heard.filter((part) => part.includes(command.text)).length;
    assert.equal(times, Number(accepted && !takenBack), `The model heard "${command.text}" ${times} times.`);
  }
}

async function replayGivesLiveState({ events, states, state }: Record, db: Db): Promise<void> {
  const live = canonical(state);
  assert.equal(
    canonical(await readRuns(db, thread, 1000)),
    live,
    'The snapshot differs from the live state.',
  );
  const stored = (await readLines(db, thread, 0, 100_000)).map(({ json }) => JSON.parse(json) as RunEvent);
  const replay = (from: Thread, until = Infinity): Thread =>
    stored.filter(({ seq }) => seq > from.seq && seq <= until).reduce(apply, from);

  // A client that has seen the live events up to any one reads on from the folded log. It is enough to follow it to
  // the start of the next run: from the same state there, it is the client that was cut at that event.
  for (const [index, seen] of states.entries()) {
    const next = events.findIndex((event, at) => at >= index && event.type === 'run.started');
    const goal = (next === -1 ? state : states[next + 1]) as Thread;
    const { runs } = replay(seen, goal.seq);
    // The plain comparison is much the quicker, and differs only if fields have come in another order.
    const changed = (list: Thread['runs']) => JSON.stringify(list.filter((run) => !seen.runs.includes(run)));
    if (changed(runs) !== changed(goal.runs))
      assert.equal(
        canonical(runs),
        canonical(goal.runs),
        `Replay after ${seen.seq} differs from the live state.`,
      );
  }
}

export async function holdsInTheEnd(
  schedule: Schedule,
  record: Record,
  db: Db,
  followed: Thread,
): Promise<void> {
  const history = await readHistory(db, thread);
  eventsMakeSense(schedule, record);
  writesNeedConsent(record);
  rowsRunOnce(record);
  redoingRepeatsNothing(record);
  changesAreListed(record);
  modelHearsOfWrites(record, history);
  undosRunOnce(record);
  const unknownRows = await db
    .selectFrom('batch_rows')
    .selectAll()
    .where('state', 'in', ['running', 'unknown'])
    .execute();
  undosRestore(
    record,
    unknownRows.map(({ step, n }) => `${step}/${n}`),
  );
  everyCallHasOneResult(history);
  historyOnlyGrows(record);
  commandsCountOnce(record);
  await replayGivesLiveState(record, db);
  assert.equal(canonical(followed), canonical(record.state), "The reader's state differs from the live one.");
}
