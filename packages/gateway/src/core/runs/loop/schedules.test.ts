// AGENT_RUN_SCHEDULES sets how many schedules are played, and AGENT_RUN_SEED which ones.
import * as fc from 'fast-check';
import { beforeEach, expect, it, vi } from 'vitest';
// What a gateway loads on demand would come at a time that no schedule decides.
import '../../../extensions/batch/prepare.ts';
import '../../../extensions/batch/recheck.ts';
import '../../../extensions/batch/run.ts';
import '../../../extensions/batch/undo.ts';
import '../../trust/index.ts';
import '../erase.ts';
import './execute-undo.ts';
import { play } from '../../../testing/schedules/play.ts';
import { schedules } from '../../../testing/schedules/schedule.ts';

vi.mock('node:timers/promises', async () => ({
  setImmediate: () => Promise.resolve(),
  setTimeout: (await import('../../../testing/schedules/clock.ts')).sleep,
}));

const numRuns = Number(process.env.AGENT_RUN_SCHEDULES ?? 200);
const seed = Number(process.env.AGENT_RUN_SEED ?? 1);

beforeEach(() => {
  vi.useFakeTimers({ now: 1e12 });
  const { random } = Math;
  Math.random = () => 0.5;
  return () => {
    Math.random = random;
    vi.useRealTimers();
  };
});

it(
  `keeps its promises through ${numRuns} schedules of commands, faults, cuts and crashes`,
  { timeout: 0 },
  async () => {
    const seen = {};
    const property = fc.asyncProperty(schedules, async (schedule) => {
      for (const event of (await play(schedule)).events) {
        const detail =
          event.again ??
          event.cause ??
          event.error?.code ??
          event.decision ??
          event.outcome ??
          event.reason ??
          event.cutShort;
        const name = detail ? `${event.type} ${detail}` : event.type;
        seen[name] = (seen[name] ?? 0) + 1;
      }
    });
    await fc.assert(property, { seed, numRuns, includeErrorInReport: true });

    if (process.env.AGENT_RUN_SCHEDULES) console.log(seen);
    // Laws hold trivially for schedules that go nowhere.
    expect(Object.keys(seen)).toEqual(
      expect.arrayContaining([
        'approval.requested changed',
        'approval.requested edited',
        'approval.requested held',
        'approval.resolved approved',
        'approval.resolved expired',
        'message.resolved delivered',
        'message.resolved next_run',
        'review.resolved accepted',
        'run.finished stopped',
        'run.reopened',
        'step.undoable',
        'step.undone',
        'tool.claimed',
        'step.failed step_interrupted',
      ]),
    );
  },
);

// Corners that a quick count of schedules may miss. Each names an event that shows that it was reached.
const says = (fields) => ({ text: [], plan: undefined, calls: [], gapMs: 0, ending: 'clean', ...fields });
const calls = (...tools) => says({ calls: tools.map((tool) => ({ tool, quirk: 'none' })) });
const does = (deed, after = 'rest', pick = 0) => ({ deed, after, pick, choice: 0 });
const tool = (outcome, ms = 0) => ({ outcome, ms });
const unknownWrite = { replies: [calls('pay')], fates: [tool('throws')] };

it.each([
  {
    name: 'a tool that changes its argument is tried again',
    schedule: { replies: [calls('put')], fates: [tool('throws')] },
    reached: { type: 'step.finished', output: { did: 1 } },
  },
  {
    name: 'what a first try kept for its undo is not stored, and the second try is undone',
    schedule: {
      replies: [calls('put')],
      actions: [does('lose_commit', 'step', 1), does('go_on', 'approval'), does('undo', 2)],
    },
    reached: { type: 'step.undone' },
  },
  {
    name: 'an unknown write is retried and then skipped',
    schedule: { ...unknownWrite, actions: [does('go_on'), does('retry'), does('skip')] },
    reached: { type: 'step.skipped', reason: 'given_up' },
  },
  {
    name: 'an unknown write may not be retried',
    schedule: { ...unknownWrite, denied: [2], actions: [does('go_on'), does('retry')] },
    reached: { type: 'step.failed', error: expect.objectContaining({ code: 'not_allowed' }) },
  },
  {
    name: 'an unknown write is reworded in a review',
    schedule: {
      ...unknownWrite,
      review: true,
      replies: [calls('pay'), calls('look')],
      actions: [does('go_on'), does('go_on'), does('retry'), does('review', 'rest', 2)],
    },
    reached: { type: 'review.resolved', edited: true },
  },
  {
    name: 'a write may not be tried again by itself',
    schedule: { replies: [calls('put')], fates: [tool('throws')], denied: [2] },
    reached: { type: 'step.failed', error: expect.objectContaining({ code: 'not_allowed' }) },
  },
  ...['edit_message', 'retry_answer'].map((deed) => ({
    name: `the model makes a write again after ${deed}`,
    schedule: {
      replies: [calls('pay'), says({ ending: 'refused' }), says({ insists: true })],
      actions: [does(deed, 'end')],
    },
    reached: { type: 'run.finished', reason: 'completed' },
  })),
  {
    name: 'an answer that was cut off is rated, and then written again in its place',
    schedule: {
      replies: [says({ ending: 'cut' }), says({ text: ['Hi'], ending: 'cut' })],
      actions: [does('feedback', 'end'), does('retry_answer')],
    },
    reached: { type: 'run.reopened' },
  },
  {
    name: 'an undone step is skipped',
    schedule: { replies: [calls('set')], actions: [does('go_on'), does('undo'), does('skip')] },
    reached: { type: 'step.undone' },
  },
  {
    name: 'a crash cuts a read after Pause',
    schedule: {
      replies: [calls('look')],
      fates: [tool('hangs')],
      actions: [does('pause', 'step'), does('crash_now', 4)],
    },
    reached: { type: 'run.paused' },
  },
  {
    name: 'a step is skipped while a new plan streams',
    schedule: {
      replies: [says({ plan: ['look'] }), says({ plan: ['look'], gapMs: 60 })],
      actions: [does('skip', 5)],
    },
    reached: { type: 'step.skipped', reason: 'given_up' },
  },
  {
    name: 'another event takes the seq of lost text',
    schedule: {
      replies: [says({ text: ['Hi'], gapMs: 30, ending: 'cut' }), calls('look')],
      actions: [does('lose_commit', 0, 2), does('send', 6)],
    },
    reached: { type: 'message.queued' },
  },
  {
    name: 'an unknown write is retried with an edit',
    schedule: { ...unknownWrite, actions: [does('go_on'), does('retry'), does('edit')] },
    reached: { type: 'step.finished', step: 's2' },
  },
  {
    name: 'an unknown write with facts is revised by staff',
    schedule: {
      ...unknownWrite,
      replies: [calls('refund')],
      actions: [does('go_on'), does('retry'), does('revise')],
    },
    reached: { type: 'approval.requested', step: 's2', again: 'edited' },
  },
  {
    name: 'a message comes before the page has claimed its write',
    schedule: { replies: [calls('fill')], lags: [40], actions: [does('send', 'step')] },
    reached: { type: 'step.skipped', cause: 'held' },
  },
  {
    name: 'a message comes while rows are being allowed',
    schedule: {
      replies: [calls('pay_batch')],
      lags: [150],
      actions: [does('stall', 'step', 1), does('send', 3)],
    },
    reached: { type: 'step.failed', error: expect.objectContaining({ message: '0 of 3 rows done.' }) },
  },
  {
    name: 'an earlier step is retried while a batch rests',
    schedule: {
      replies: [calls('pay', 'pay_batch')],
      fates: [tool('refuses'), tool('succeeds', 120), tool('succeeds', 120)],
      actions: [does('go_on'), does('go_on'), does('pause', 'step'), does('retry'), does('resume')],
    },
    reached: { type: 'step.finished', step: 's2' },
  },
  {
    name: 'facts change while a batch is paused',
    schedule: {
      replies: [calls('set_batch')],
      fates: [tool('succeeds', 120), tool('succeeds', 120)],
      actions: [does('pause', 'step'), does('reprice')],
    },
    reached: { type: 'approval.requested', again: 'changed' },
  },
  {
    name: "facts change under a batch's approval",
    schedule: { replies: [calls('set_batch')], actions: [does('reprice')] },
    reached: { type: 'approval.requested', again: 'changed' },
  },
  {
    name: 'an edit has other facts',
    schedule: { replies: [calls('set')], actions: [does('edit')] },
    reached: { type: 'approval.requested', again: 'edited' },
  },
  {
    name: 'a message comes during the last look at the facts',
    schedule: { replies: [calls('set')], lags: [40], actions: [does('approve_and_send', 'rest', 1)] },
    reached: { type: 'step.skipped', cause: 'held' },
  },
  {
    name: 'the user tries to approve what is for staff, and then undoes it',
    schedule: {
      replies: [calls('refund')],
      actions: [{ ...does('approve'), choice: 59 }, does('end_and_undo')],
    },
    reached: { type: 'approval.requested', undo: true },
  },
  {
    name: 'a write is retried after "Don\'t ask again"',
    schedule: {
      replies: [calls('set')],
      fates: [tool('throws')],
      actions: [does('remember'), does('retry')],
    },
    reached: { type: 'step.finished' },
  },
  {
    name: 'one row of a batch is refused',
    schedule: { replies: [calls('pay_batch')], fates: [tool('refuses')] },
    reached: { type: 'step.failed', error: expect.objectContaining({ inPart: true }) },
  },
  {
    name: 'a batch that failed in part is skipped, and then undone',
    schedule: {
      replies: [calls('set_batch')],
      fates: [tool('refuses')],
      actions: [does('skip', 'end'), does('undo')],
    },
    reached: { type: 'step.undone' },
  },
  {
    name: 'a request is withdrawn just as staff approve it',
    schedule: { replies: [calls('refund')], actions: [does('withdraw_request'), does('approve', 0)] },
    reached: { type: 'approval.resolved' },
  },
  {
    name: 'a batch is approved whose rows have all run before',
    schedule: { replies: [calls('set_batch'), calls('set_batch')] },
    reached: { type: 'step.failed', error: expect.objectContaining({ code: 'no_valid_rows' }) },
  },
  {
    name: 'a write is undone after it timed out and was retried',
    schedule: {
      replies: [calls('set')],
      fates: [tool('hangs')],
      actions: [does('go_on'), does('retry'), does('end_and_undo')],
    },
    reached: { type: 'step.undone' },
  },
  {
    name: 'a write is undone that the model made again after a fault',
    schedule: {
      replies: [calls('set'), says({ calls: [{ tool: 'set', quirk: 'same_input' }] })],
      fates: [tool('throws')],
      actions: [does('end_and_undo')],
    },
    reached: { type: 'step.undone', step: 's2' },
  },
  {
    name: 'a write is undone that the model made again after a fault and a write that never ran',
    schedule: {
      replies: [calls('set'), calls('pay'), says({ calls: [{ tool: 'set', quirk: 'same_input' }] })],
      fates: [tool('throws')],
      denied: [2],
      actions: [does('end_and_undo')],
    },
    reached: { type: 'step.undone', step: 's3' },
  },
  {
    name: 'writes that ran in another order than planned are undone',
    schedule: {
      replies: [
        calls('set'),
        says({ plan: ['set'] }),
        calls('put'),
        says({ calls: [{ tool: 'set', quirk: 'same_input' }] }),
      ],
      fates: [tool('throws')],
      actions: [does('end_and_undo')],
    },
    reached: { type: 'undo.requested', steps: ['s2', 's3'] },
  },
  {
    name: 'a batch is undone that repeated a row of unknown outcome',
    schedule: {
      replies: [calls('set_batch'), says({ text: ['Hi'] }), says({ insists: true })],
      fates: [tool('throws')],
      actions: [
        { ...does('meddle', 'rest', 6), choice: 30 },
        does('end_and_redo', 0, 3),
        does('approve_and_send', 'step'),
        { ...does('meddle', 3, 9), choice: 4 },
      ],
    },
    reached: { type: 'step.undone', step: 's2' },
  },
  {
    name: 'facts change while what staff approved is held',
    schedule: {
      replies: [calls('refund'), says({ insists: true })],
      actions: [does('send'), does('go_on'), does('reprice')],
    },
    reached: { type: 'approval.requested', again: 'changed', approver: 'finance' },
  },
])('keeps them when $name', async ({ schedule, reached }) => {
  const calm = { review: false, maxRounds: 8, fates: [], lags: [], denied: [], actions: [] };
  expect((await play({ ...calm, ...schedule })).events).toContainEqual(expect.objectContaining(reached));
});
