// What a backend waits for, as the gateway's own approvals and questions, and what the person made of them.
import { randomUUID } from 'node:crypto';
import { queuedMessages } from '@agent-run/protocol';
import type { Draft } from '../../../core/threads/draft.ts';
import type { BackendWork, Waiting } from './work.ts';
import type { Ask, Backend, Decision } from '../types.ts';
import { notAllowed } from '../../../core/tools/faults.ts';
import { labelChars, labelOf } from '../../../core/tools/tool.ts';
import { head } from '../../../core/util/json.ts';
import { fail } from '../../../core/runs/loop/calls.ts';
import { askApproval, yieldToMessage } from '../../../core/runs/loop/consent.ts';
import { setPlan } from '../../../core/runs/loop/plan.ts';
import type { TaskContext } from '../../../core/runs/loop/task.ts';
import { addCall, openCallOf, remoteCalls, restCall } from './steps.ts';

export function putToPerson(draft: Draft, context: TaskContext, backend: Backend, ask: Ask): Waiting {
  const { id: run } = draft.run;
  if ('question' in ask) {
    const request = randomUUID();
    draft.work.run.calls.push({ id: request, tool: 'ask', input: null, phase: 'asked', request, remote: {} });
    draft.emit({ type: 'question.asked', request, ...ask.question });
    return { ask, run, question: request };
  }
  const { user, log, services } = context;
  const tool = backend.toolOf(ask.call, true);
  const label = ask.label ? head(ask.label, labelChars) : labelOf(tool, ask.call.input, log);
  const call =
    remoteCalls(draft).find(({ id }) => id === ask.call.id) ?? addCall(draft, ask.call, tool, label);
  restCall(draft, call);
  Object.assign(call, { input: ask.call.input, write: true, remote: { fixed: !ask.editable } });
  // A call can ask twice, and the first verdict says nothing of the second.
  Object.assign(call, { approved: false, original: undefined });
  const asWrite = { description: label, risk: tool.risk, reversibility: tool.reversibility };
  setPlan(
    draft,
    draft.run.steps.map((step) => (step.id === call.step ? { ...step, ...asWrite } : step)),
  );
  draft.amounts.push({ name: 'writes_proposed', tool: call.tool });
  if (user.visitor) fail(draft, call, notAllowed);
  else askApproval(draft, call, tool, undefined, services.settings.limits);
  return { ask, run, step: call.step };
}

/** Nothing, if the request was closed with nobody's verdict on it, as by a Stop or a message. */
function verdictOn(draft: Draft, { ask, run, step, question }: Waiting): Decision | undefined {
  if (run !== draft.run.id) return undefined;
  if (question) {
    const { decision, value } = draft.run.questions.find(({ id }) => id === question) ?? {};
    return decision === 'answered' ? { ask, granted: true, value } : undefined;
  }
  const call = openCallOf(draft, step);
  if (call?.approved)
    return { ask, granted: true, value: call.original === undefined ? undefined : call.input };
  const { skipped, skipCause, error } = draft.step(step ?? '') ?? {};
  if (error?.kind === notAllowed.kind && draft.peek.user.visitor) return { ask, granted: false };
  if (!skipped || (skipped === 'cancelled' && skipCause !== 'withdrawn')) return undefined;
  return { ask, granted: false, reason: draft.run.approvals.findLast((one) => one.step === step)?.reason };
}

/** Gives a decision for each thing that the backend waits for, or nothing if the person has been asked again. */
export function decideAll(
  draft: Draft,
  context: TaskContext,
  backend: Backend,
  work: BackendWork,
): Decision[] | undefined {
  const hasWritten = work.unsent.length + queuedMessages(draft.run).length > 0;
  if (hasWritten) for (const call of remoteCalls(draft)) if (call.approved) yieldToMessage(draft, call);

  const verdicts = work.waiting.map((waiting) => verdictOn(draft, waiting));
  if (!hasWritten && verdicts.includes(undefined)) {
    work.waiting = work.waiting.map((waiting, index) =>
      verdicts[index] ? waiting : putToPerson(draft, context, backend, waiting.ask),
    );
    return undefined;
  }
  return work.waiting.map(
    ({ ask }, index) =>
      verdicts[index] ?? { ask, granted: false, reason: 'The user sent a new message instead of deciding.' },
  );
}
