// Turns a schedule's deeds into commands. Most fit the run as it stands; some are stale, made up or invalid.
import {
  canRetry,
  canUndo,
  openApprovals,
  openQuestions,
  queuedMessages,
  type Approval,
  type BatchRequest,
  type CommandOf,
  type Intent,
  type Run,
  type Step,
} from '@agent-run/protocol';
import type { Action } from './schedule.ts';
import { refusedEdit } from './tools.ts';

/** One that fits, if there is any. Now and then, and otherwise, any at all. */
function target(pick: number, fitting: { id: string }[], all: { id: string }[]): string {
  const choices = fitting.length > 0 && pick < 20 ? fitting : all;
  return choices[pick % choices.length]?.id ?? 'made-up';
}

const isSkippable = ({ state }: Step): boolean => !['done', 'skipped', 'undone'].includes(state);

const isUndoable = (step: Step): boolean => canUndo(step, Date.now());

export const message = (serial: number): Intent => ({
  type: 'send',
  agent: 'main',
  text: `Message ${serial}.`,
  tools: ['fill'],
});

/** What a willing user, or willing staff, do about whatever waits. The approval of an undo may be in an earlier run. */
export function goOn(runs: Run[], pick = 0): Intent | undefined {
  const run = runs.at(-1) as Run;
  const approvals = runs.flatMap(openApprovals);
  const [question] = openQuestions(run);
  if (run.pause) return { type: 'resume' };
  if (run.review === 'open') return { type: 'review', accept: true };
  if (approvals.length > 0) return { type: 'approve', approval: target(pick % 20, approvals, []) };
  return question && { type: 'reply', request: question.id, value: 'Yes.' };
}

function editedInput({ input }: Partial<Approval> = {}, pick: number, serial: number): unknown {
  if (pick % 8 === 7) return input ?? null;
  const request = input as BatchRequest | undefined;
  if (request?.file)
    return [
      { ...request, columns: { n: request.columns.n === 'A' ? 'B' : 'A' } },
      { ...request, repeat: !request.repeat },
      { ...request, columns: { n: 'No such column' } },
    ][(pick % 5) % 3];
  return { n: pick % 8 === 5 ? 'invalid' : pick % 8 === 6 ? refusedEdit : 1000 + 2 * serial + (pick % 2) };
}

function editedPlan(run: Run, pick: number, serial: number): CommandOf<'review'>['steps'] {
  const steps = run.steps.filter(({ state }) => state === 'pending').map(({ id }) => ({ id }));
  return [
    steps.slice(1),
    steps.toReversed(),
    steps.map((step, index) => (index === 0 ? { ...step, description: `Reworded ${serial}` } : step)),
    [...steps, { tool: 'pay', description: `Added ${serial}` }],
    [],
    [...steps, ...steps, { tool: 'nothing', description: 'Invalid' }],
  ][pick % 6];
}

/** The deeds that the run would accept now, the rarer chances more than once. */
function possibleDeeds(run: Run, runs: Run[]): Action['deed'][] {
  const when = (holds: unknown, ...deeds: Action['deed'][]): Action['deed'][] => (holds ? deeds : []);
  const approvals = runs.flatMap(openApprovals);
  return [
    ...(run.ended
      ? when(true, 'send', 'edit_message', 'retry_answer')
      : when(true, 'send', 'stop', run.pause ? 'resume' : 'pause')),
    ...when(approvals.length, 'edit', 'revise', 'remember', 'reject'),
    ...when(
      approvals.some(({ approver }) => approver),
      'withdraw_request',
    ),
    ...when(run.review === 'open', 'review', 'review', 'review'),
    ...when(run.steps.some(canRetry), 'retry', 'retry', 'retry', 'retry', 'retry'),
    ...when(run.steps.some(isSkippable), 'skip', 'skip'),
    ...when(run.ended && runs.some(({ steps }) => steps.some(isUndoable)), 'undo', 'undo', 'undo', 'undo'),
    ...when(queuedMessages(run).length, 'withdraw'),
  ];
}

export function intentOf(action: Action, runs: Run[], serial: number): Intent | undefined {
  const { deed, pick, choice } = action;
  const run = runs.at(-1);
  if (!run) return message(serial);
  const approvals = runs.flatMap((each) => each.approvals);
  const approval = target(pick, runs.flatMap(openApprovals), approvals);
  switch (deed) {
    case 'go_on':
      return goOn(runs, pick) ?? (run.ended && message(serial));
    case 'meddle': {
      const deeds = possibleDeeds(run, runs);
      return intentOf({ ...action, deed: deeds[choice % deeds.length] ?? 'send' }, runs, serial);
    }
    case 'send':
      return message(serial);
    case 'edit_message':
      return { ...message(serial), edit: true } as Intent;
    case 'approve':
      return { type: 'approve', approval };
    case 'edit':
    case 'revise': {
      const shown = approvals.find(({ id }) => id === approval);
      const input = editedInput(shown, pick, serial);
      return { type: deed === 'edit' ? 'approve' : 'revise', approval, input };
    }
    case 'withdraw_request':
      return { type: 'withdraw', approval };
    case 'remember':
      return { type: 'approve', approval, remember: true };
    case 'reject':
      return { type: 'reject', approval };
    case 'review':
      return { type: 'review', accept: pick < 20, steps: editedPlan(run, pick, serial) };
    case 'reply':
      return {
        type: 'reply',
        request: target(pick, openQuestions(run), run.questions),
        value: pick % 2 ? 'No.' : 5,
      };
    case 'claim':
      return { type: 'claim', request: target(pick, [], [...run.approvals, ...run.questions]) };
    case 'retry':
      return { type: 'retry', step: target(pick, run.steps.filter(canRetry), run.steps) };
    case 'retry_answer':
      return { type: 'retry', run: pick < 20 ? run.id : 'r1' };
    case 'skip':
      return { type: 'skip', step: target(pick, run.steps.filter(isSkippable), run.steps) };
    case 'withdraw':
      return { type: 'withdraw', message: target(pick, queuedMessages(run), run.messages) };
    case 'undo': {
      const steps = runs.flatMap((each) => each.steps);
      if (choice % 3 === 0) return { type: 'undo', run: runs[pick % runs.length]?.id };
      return { type: 'undo', step: target(pick, steps.filter(isUndoable), steps) };
    }
    case 'accept':
      return { type: 'accept', run: pick % 2 ? 'r1' : undefined };
    case 'feedback':
      return { type: 'feedback', rating: 'up', run: pick % 2 ? 'r1' : undefined };
    case 'pause':
    case 'resume':
    case 'stop':
      return { type: deed };
    default:
      return undefined;
  }
}
