// The reducer, and the status and trust that follow from its state.
import { describe, expect, it } from 'vitest';
import {
  answerOf,
  apply,
  canRetry,
  canUndo,
  citedStep,
  emptyThread,
  isBetweenRuns,
  isWaiting,
  progressOf,
  snapshotOf,
  statusOf,
  trustOf,
  trustReasons,
  usedNoTools,
} from './index.ts';

const threadOf = (...bodies) =>
  [{ type: 'run.started', goal: 'Hi' }, ...bodies.flat()]
    .map((body, index) => ({ seq: index + 1, at: index + 1, run: 'r1', ...body }))
    .reduce(apply, emptyThread);
const runOf = (...bodies) => threadOf(...bodies).runs[0];

const plan = (...ids) => ({
  type: 'plan.updated',
  steps: ids.map((id) => ({ id, description: id, tool: 'look', risk: 'read' })),
});
const on = (step, what, fields = {}) => ({ type: `step.${what}`, step, ...fields });
const error = { kind: 'tool_error', message: 'No.' };
const done = (step, fields?) => [on(step, 'started'), on(step, 'finished', fields)];
const failed = (step) => [on(step, 'started'), on(step, 'failed', { error })];
const ask = (step) => ({ type: 'approval.requested', approval: `a-${step}`, step, input: { n: 100 } });
const decide = (step, decision, more = {}) => ({
  type: 'approval.resolved',
  approval: `a-${step}`,
  decision,
  ...more,
});
const text = (words, offset = 0, part = 'p1') => ({ type: 'text.delta', part, offset, text: words });
const end = (reason = 'completed') => ({ type: 'run.finished', reason });
const answer = (fields = {}) => [
  text('Yes.'),
  { type: 'answer.checked', part: 'p1', checks: [], ...fields },
  end(),
];

describe('apply', () => {
  it('reads the shortest whole stream', () => {
    expect(snapshotOf(runOf(answer()))).toMatchObject({
      goal: 'Hi',
      status: 'done',
      trust: undefined,
      answer: 'Yes.',
    });
  });

  it('counts a delta’s offset in UTF-16 units, and drops what lay past it', () => {
    expect(runOf(text('🙂 one two'), text('three', 7)).parts[0].text).toBe('🙂 one three');
  });

  it('takes text that more work follows for an aside, and not for the answer', () => {
    expect(answerOf(runOf(text('Let me look.'), plan('s1')))).toBeUndefined();
    expect(answerOf(runOf(text('Let me look.'), plan('s1'), text('Found.', 0, 'p2'))).text).toBe('Found.');
  });

  it('keeps a step’s outcome when the plan changes around it', () => {
    const { steps } = runOf(plan('s1', 's2'), done('s1', { output: 7 }), plan('s3', 's1'));
    expect(steps).toMatchObject([
      { id: 's3', state: 'pending' },
      { id: 's1', state: 'done', output: 7 },
    ]);
  });

  it('shows an edited input in place of the one that was asked for', () => {
    const run = runOf(ask('s1'), decide('s1', 'approved', { input: { n: 10 } }));
    expect(run).toMatchObject({
      steps: [{ input: { n: 10 } }],
      approvals: [{ input: { n: 10 }, edited: true }],
    });
  });

  it('shows the earlier failure again, and no skip, when its retry is rejected', () => {
    const retry = [on('s1', 'reopened'), ask('s1'), decide('s1', 'rejected'), on('s1', 'failed', { error })];
    const [step] = runOf(failed('s1'), retry).steps;
    expect([step.state, step.skipped, canRetry(step)]).toEqual(['failed', undefined, true]);
  });

  it.each([
    text('Hi'),
    plan('s1'),
    { type: 'question.asked', request: 'q', prompt: 'Which?' },
    { type: 'review.requested' },
    { type: 'run.paused' },
    end('stopped'),
  ])('ends a wait for the model on $type', (next) => {
    const wait = { type: 'model.waiting', until: 9, kind: 'rate_limit' };
    expect(runOf(wait).wait).toBeDefined();
    expect(runOf(wait, next).wait).toBeUndefined();
  });

  it('leaves the runs and steps that an event is not about as the same objects', () => {
    const second = [{ type: 'run.started', goal: 'More' }, plan('s1', 's2')].map((body) => ({
      ...body,
      run: 'r2',
    }));
    const before = threadOf(answer(), second);
    const after = apply(before, { seq: 99, at: 99, run: 'r2', ...on('s2', 'started') });
    expect(after.runs[0]).toBe(before.runs[0]);
    expect(after.runs[1].steps[0]).toBe(before.runs[1].steps[0]);
  });
});

describe('a stream that leaves things out', () => {
  it('may start a step that it never planned, and cite by position', () => {
    const run = runOf(done('a'), done('b'), answer());
    expect(run.steps.map(({ state }) => state)).toEqual(['done', 'done']);
    expect([citedStep([run], run, 2).id, citedStep([run], run, 3)]).toEqual(['b', undefined]);
  });

  it('never has a step that it left running read as done', () => {
    const run = runOf(plan('s1', 's2'), on('s1', 'started'), answer());
    expect(run.steps).toMatchObject([
      { state: 'failed', error: { outcomeUnknown: true } },
      { skipped: 'not_needed' },
    ]);
    expect([statusOf(run), trustOf(run)]).toEqual(['partial', 'partial']);
  });

  it('is a draft without its checks', () => {
    const run = runOf(done('s1'), text('Yes.'), end());
    expect([statusOf(run), trustOf(run), trustReasons(run)]).toEqual([
      'done',
      'draft',
      [{ code: 'unfinished' }],
    ]);
  });

  it('changes nothing with events of a run or an approval that it never opened', () => {
    expect(threadOf({ ...text('Lost'), run: 'r9' }, decide('s1', 'approved')).runs).toEqual(threadOf().runs);
  });
});

describe('status and trust', () => {
  const check = (passed) => ({ checks: [{ name: 'figures', passed }] });
  const review = { type: 'review.requested' };
  const undone = [{ type: 'undo.requested', steps: ['s1'] }, on('s1', 'undone')];

  it.each([
    ['a plan alone', [plan('s1')], 'planning', undefined],
    ['a plan in review', [plan('s1'), review], 'ready', undefined],
    [
      'an accepted plan',
      [plan('s1'), review, { type: 'review.resolved', decision: 'accepted' }],
      'executing',
      undefined,
    ],
    ['a rejected plan', [plan('s1'), review, end('rejected')], 'rejected', undefined],
    ['an open approval', [ask('s1')], 'executing', undefined],
    ['an answer being written', [done('s1'), text('Ye')], 'executing', 'draft'],
    ['a stopped answer', [done('s1'), text('Ye'), end('stopped')], 'stopped', 'draft'],
    ['a broken answer', [done('s1'), text('Ye'), end('error')], 'error', 'draft'],
    ['checks that passed', [done('s1'), answer(check(true))], 'done', 'final'],
    ['a check that failed', [done('s1'), answer(check(false))], 'done', 'draft'],
    ['a step that was not needed', [plan('s1', 's2'), done('s1'), answer()], 'done', 'final'],
    ['a failed step', [done('s1'), failed('s2'), answer()], 'partial', 'partial'],
    ['a failed step and a failed check', [failed('s1'), answer(check(false))], 'partial', 'draft'],
    ['a rejected write', [ask('s1'), decide('s1', 'rejected'), answer()], 'partial', 'partial'],
    ['an expired approval', [ask('s1'), decide('s1', 'expired'), answer()], 'partial', 'partial'],
    ['a run that was cut short', [done('s1'), answer({ cutShort: 'rounds' })], 'partial', 'partial'],
    ['a retry under way', [failed('s1'), answer(), { type: 'run.reopened' }], 'executing', 'draft'],
    [
      'a retry that mended it',
      [failed('s1'), answer(), { type: 'run.reopened' }, done('s1'), answer()],
      'done',
      'final',
    ],
    ['an undo', [done('s1'), answer(), undone], 'done', 'draft'],
  ])('after %s', (_, events, status, trust) => {
    const run = runOf(...events);
    expect([statusOf(run), trustOf(run)]).toEqual([status, trust]);
  });

  it('needs a new sign-off for an answer that is written again', () => {
    const signed = [done('s1'), answer(), { type: 'run.accepted' }];
    const trust = (...events) => trustOf({ ...runOf(...events), signOff: true });
    expect(trust(done('s1'), answer())).toBe('verified');
    expect(trust(...signed)).toBe('final');
    expect(trust(...signed, { type: 'run.reopened' }, answer())).toBe('verified');
  });

  it('lists what lowers the trust first', () => {
    const checks = [
      { name: 'citations', passed: true },
      { name: 'figures', passed: false },
    ];
    const reasons = trustReasons(runOf(failed('s1'), answer({ checks, cutShort: 'loop' })));
    expect(reasons.map((reason) => reason.check?.name ?? reason.code)).toEqual([
      'figures',
      'cut_short',
      'step_fell_short',
      'citations',
    ]);
  });

  it('notes that nothing was looked up only if the agent could have', () => {
    expect(usedNoTools(runOf(answer()))).toBe(false);
    expect(usedNoTools({ ...runOf(answer()), hasTools: true })).toBe(true);
    expect(usedNoTools({ ...runOf(done('s1'), answer()), hasTools: true })).toBe(false);
  });

  it('waits for the user only while a request is theirs to decide', () => {
    expect(isWaiting(runOf(ask('s1')))).toBe(true);
    expect(isWaiting(runOf({ ...ask('s1'), approver: 'manager' }))).toBe(false);
    expect(isWaiting(runOf(ask('s1'), decide('s1', 'approved')))).toBe(false);
  });

  it('leaves dropped steps out of the progress', () => {
    const run = runOf(
      plan('s1', 's2', 's3', 's4'),
      done('s1'),
      failed('s2'),
      on('s3', 'skipped', { reason: 'removed' }),
    );
    expect(progressOf(run)).toEqual({ done: 2, total: 3 });
  });

  it('offers an undo until it expires, and not while one is under way', () => {
    const events = [done('s1', { undoUntil: 50 }), answer()];
    const [step] = runOf(...events).steps;
    expect([canUndo(step, 49), canUndo(step, 50), isBetweenRuns(threadOf(...events))]).toEqual([
      true,
      false,
      true,
    ]);
    const undoing = threadOf(...events, undone[0]);
    expect([canUndo(undoing.runs[0].steps[0], 49), isBetweenRuns(undoing)]).toEqual([false, false]);
  });
});
