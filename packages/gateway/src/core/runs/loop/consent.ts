// What runs is what the person last saw and still wants: asking for approvals, and what takes one back.
import { randomUUID } from 'node:crypto';
import type { Limits } from '../../config/limits.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Call } from '../../threads/work.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { close, openCalls, setPhase, type StepCall } from './calls.ts';
import { isShown } from './outcome.ts';
import { why } from './wording.ts';

export const canRemember = (tool: ReadyTool): boolean =>
  tool.reversibility === 'restore' && !tool.definition.approver && !tool.prepares;

export const lastApprovalOf = (draft: Draft, { step }: Call): string | undefined =>
  draft.run.approvals.findLast((approval) => approval.step === step)?.id;

/** Opens the call's approval. While staff's approval of it stands, the user is asked only to confirm. */
export function askApproval(
  draft: Draft,
  call: StepCall,
  tool: ReadyTool,
  facts: unknown,
  limits: Limits,
): void {
  const { input, again, shown } = call;
  const role = tool.definition.approver;
  if (call.grant && (call.grant.role !== role || call.grant.until <= draft.now)) call.grant = undefined;
  const { grant } = call;
  const previous = again && shown?.facts;
  const since = (again && shown?.since) || draft.now;
  setPhase(draft, call, 'asked');
  call.request = randomUUID();
  call.again = undefined;
  // It is the facts which staff saw that must still hold.
  if (!grant) call.shown = { facts, at: draft.now, since, hadChanged: again?.why === 'changed' };
  if (role && !grant) draft.forStaff.set(call.request, { input, preview: facts, previous, since });
  const forUser = !role || tool.prepares;
  draft.emit({
    type: 'approval.requested',
    approval: call.request,
    step: call.step,
    input: role && !isShown(draft.peek, tool) ? null : input,
    schema: tool.prepares || grant || call.remote?.fixed ? undefined : tool.schema.json,
    reversibility: tool.reversibility,
    expiresAt: grant?.until ?? draft.now + limits.approvalMs,
    preview: forUser ? facts : undefined,
    previous: forUser ? previous : undefined,
    canRemember: canRemember(tool) || undefined,
    approver: grant ? undefined : role,
    approvedBy: grant?.role,
    again: again?.why,
    replaces: again?.replaces,
  });
}

/** What was shown is no longer what would run, so a new approval follows. A tool that `prepares` is checked again for it. */
export function askAgain(
  draft: Draft,
  call: StepCall,
  tool: ReadyTool,
  { cause, facts, after = call }: { cause: 'edited' | 'changed'; facts?: unknown; after?: Call },
  limits: Limits,
): void {
  call.again = { why: cause, replaces: lastApprovalOf(draft, after), byStaff: draft.sender?.staff };
  Object.assign(call, { approved: false, grant: undefined, mustAsk: true });
  if (tool.prepares) setPhase(draft, call, 'checking');
  else askApproval(draft, call, tool, facts, limits);
}

/** Asking staff how it is going must not take the request out of their inbox, nor from under their edit. */
export const isWithStaff = (draft: Draft, call: Call): boolean =>
  !!call.again?.byStaff || draft.run.approvals.some(({ id, approver }) => approver && id === call.request);

/** It waits for a client, which has not begun it and may not without a claim. */
export const isUnclaimed = ({ clientCall }: Call): boolean => !!clientCall && !clientCall.claimed;

/** Closes a call that has not started, so that the model reads the user's message first. */
export function yieldToMessage(draft: Draft, call: Call): void {
  if (isUnclaimed(call)) call.entered = false;
  if (call.approved) close(draft, call, 'cancelled', why.held, { cause: 'held' });
  else close(draft, call, 'cancelled', why.message, { cause: 'message' });
}

/** A read is being tried again, and the writes that wait were written without its result. */
export function withdrawWrites(draft: Draft): void {
  for (const call of openCalls(draft)) {
    if (!call.write || call.entered) continue;
    call.approved = false;
    call.grant = undefined;
    close(draft, call, 'cancelled', why.retried, { cause: 'retry' });
  }
}
