// What the person in a case does while a run waits for them.
import { openApprovals, openQuestions } from '@agent-run/protocol';
import type { Approval, Intent, Question, Run } from '@agent-run/protocol';
import { fits } from './match.ts';
import type { Turn } from './schema.ts';

/** The part of a turn that has not happened yet. Each function takes out what it uses. */
export type Pending = Pick<Turn, 'review' | 'approvals' | 'reply' | 'during'>;

export const toolOf = (run: Run, { step }: Approval): string =>
  run.steps.find(({ id }) => id === step)?.tool ?? '';

function review(run: Run, pending: Pending): Intent {
  const { review: edit } = pending;
  const accept = { type: 'review', accept: true } as const;
  if (!edit) return accept;
  const open = run.steps.filter(({ state }) => state === 'pending');
  const tool = edit.remove ?? edit.reword;
  // A model may bring the step up only in a later plan.
  if (tool && !open.some((step) => step.tool === tool)) return accept;
  pending.review = undefined;
  const steps = open.flatMap(({ id, tool: own }) =>
    own !== tool ? { id } : edit.reword ? { id, description: edit.as } : [],
  );
  return { ...accept, steps: edit.add ? [...steps, { tool: edit.add, description: edit.as }] : steps };
}

function decide(run: Run, asked: Approval, { approvals = [] }: Pending): Intent {
  const { id: approval, input } = asked;
  const index = approvals.findIndex((wish) => wish.tool === toolOf(run, asked) && fits(input, wish.input));
  const { say, reject, edit } = (index < 0 ? undefined : approvals.splice(index, 1)[0]) ?? {};
  if (say) return { type: 'send', text: say };
  if (reject) return { type: 'reject', approval, reason: reject === true ? undefined : reject };
  return { type: 'approve', approval, input: edit && { ...(input as object), ...edit } };
}

function answer({ id: request, choices, schema }: Question, { reply }: Pending): Intent {
  const value = reply?.shift() ?? 'I have nothing to add. Do only what I asked, as far as you can.';
  if (typeof value !== 'string' || (!schema && (choices?.includes(value) ?? true)))
    return { type: 'reply', request, value };
  return { type: 'send', text: value };
}

/** Nothing once the turn is over. `role` is that of the staff whose move it is. */
export function nextMove(run: Run, pending: Pending): { intent: Intent; role?: string } | undefined {
  const [[approval], [question]] = [openApprovals(run), openQuestions(run)];
  if (run.review === 'open') return { intent: review(run, pending) };
  if (question) return { intent: answer(question, pending) };
  // Also after the run has ended, for an undo.
  if (approval) {
    const intent = decide(run, approval, pending);
    return { intent, role: intent.type === 'send' ? undefined : approval.approver };
  }
  if (!run.ended) return { intent: { type: 'stop' } };
  // A model may ask in its answer as well as with its tool.
  const text = pending.reply?.[0];
  if (typeof text !== 'string' || run.ended.reason !== 'completed') return undefined;
  pending.reply?.shift();
  return { intent: { type: 'send', text } };
}
