// What a person can do with an approval.
import { openApprovals, type Approval, type CommandOf } from '@agent-run/protocol';
import type { Limits } from '../../config/limits.ts';
import type { Draft } from '../../threads/draft.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { Refusal } from '../../util/errors.ts';
import { close, openCalls, setPhase, type StepCall } from '../loop/calls.ts';
import { askAgain } from '../loop/consent.ts';
import { isShown } from '../loop/outcome.ts';
import { newStep, relabel, setPlan } from '../loop/plan.ts';
import { resolveUndoRequest, undoRequestOf } from '../loop/undo-approvals.ts';
import { why } from '../loop/wording.ts';
import { conflict, openApproval } from './open.ts';
import type { ValidatedApproval } from './validate-approval.ts';

const callWaitingOn = (draft: Draft, request: string): StepCall =>
  openCalls(draft).find((call) => call.request === request) as StepCall;

const byOf = ({ sender }: Draft): 'staff' | undefined => (sender?.staff ? 'staff' : undefined);

/** It follows the event that resolves the approval, which its evidence belongs to. */
function takeEdit(draft: Draft, call: StepCall, { edit }: ValidatedApproval): void {
  if (!edit) return;
  draft.addEvidence(JSON.stringify(edit.changed));
  call.original ??= call.input;
  call.input = edit.input;
  call.editedByStaff = draft.sender?.staff;
  relabel(draft, call.step, edit.label);
}

/** An earlier attempt may have taken effect with the input as it was, and its step must go on saying so. */
const needsOwnStep = ({ before }: StepCall, { edit, tool }: ValidatedApproval): boolean =>
  !!edit && !!before?.outcomeUnknown && !tool.prepares;

/** Ends the call with its earlier failure, and gives one like it in a new step. The model hears of that as a retry. */
function branchOff(draft: Draft, call: StepCall, tool: ReadyTool): StepCall {
  const { work } = draft;
  const step = newStep(draft, tool, tool.name);
  const cite = ++work.last.cite;
  const next = { ...call, step: step.id, cite, told: true, before: undefined };
  call.request = undefined;
  close(draft, call, 'cancelled', why.skipped);
  work.run.calls.push(next);
  work.run.accepted.push(step.id);
  setPlan(draft, [...draft.run.steps, step]);
  return next;
}

/** Nothing runs: a new approval takes the place of this one. Gives the call that it is about. */
function replace(draft: Draft, asked: StepCall, validated: ValidatedApproval, limits: Limits): StepCall {
  const { tool, unseen = { cause: 'edited', facts: validated.shown.facts } } = validated;
  const cause = unseen.cause ?? 'changed';
  const by = cause === 'edited' ? byOf(draft) : undefined;
  draft.emit({
    type: 'approval.resolved',
    approval: asked.request as string,
    decision: 'cancelled',
    cause,
    by,
  });
  const call = needsOwnStep(asked, validated) ? branchOff(draft, asked, tool) : asked;
  takeEdit(draft, call, validated);
  askAgain(draft, call, tool, { cause, facts: unseen.facts, after: asked }, limits);
  return call;
}

/** "Don't ask again" also covers the tool's calls that are waiting, except those which must be asked about. */
function remember(draft: Draft, tool: string): void {
  if (!draft.work.remembered.includes(tool)) draft.work.remembered.push(tool);
  for (const { id, canRemember } of openApprovals(draft.run).filter(({ undo }) => !undo)) {
    const call = callWaitingOn(draft, id);
    if (!canRemember || call.tool !== tool || call.mustAsk) continue;
    draft.emit({ type: 'approval.resolved', approval: id, decision: 'approved', remember: true });
    Object.assign(call, { approved: true, shown: undefined });
    setPhase(draft, call, 'cleared');
  }
}

function clear(draft: Draft, call: StepCall, approval: Approval, limits: Limits): void {
  call.approved = true;
  if (approval.approver) call.grant = { role: approval.approver, until: draft.now + limits.approvalMs };
  setPhase(draft, call, 'cleared');
}

export function approve(
  draft: Draft,
  command: CommandOf<'approve' | 'revise'>,
  validated: ValidatedApproval | undefined,
  limits: Limits,
): void {
  const by = byOf(draft);
  const undo = undoRequestOf(draft.peek, command.approval);
  if (undo && undo.expiresAt <= draft.now) throw conflict('approval_expired', 'The approval has expired.');
  if (undo) return resolveUndoRequest(draft, undo, { decision: 'approved', by });

  const approval = openApproval(draft.run, command.approval);
  const forGood = (command.type === 'approve' && command.remember) || undefined;
  if (forGood && !approval.canRemember) {
    throw new Refusal(
      422,
      'cannot_remember',
      'Only a tool whose changes can be restored can be approved for good. Approve without "remember".',
    );
  }
  const call = callWaitingOn(draft, approval.id);
  call.shown ??= validated?.shown;
  if (validated?.unseen) return void replace(draft, call, validated, limits);
  if (validated && needsOwnStep(call, validated)) {
    const { request } = replace(draft, call, validated, limits);
    return approve(draft, { ...command, approval: request as string }, undefined, limits);
  }
  const hidden = validated && by && !isShown(draft.peek, validated.tool);
  const input = validated?.edit && (hidden ? null : validated.edit.input);
  draft.emit({
    type: 'approval.resolved',
    approval: approval.id,
    decision: 'approved',
    input,
    remember: forGood,
    by,
  });
  if (validated) takeEdit(draft, call, validated);
  clear(draft, call, approval, limits);
  if (forGood) remember(draft, call.tool);
}

export function reject(draft: Draft, { approval, reason }: CommandOf<'reject'>): void {
  const by = byOf(draft);
  const undo = undoRequestOf(draft.peek, approval);
  if (undo) return resolveUndoRequest(draft, undo, { decision: 'rejected', reason, by });
  openApproval(draft.run, approval);
  if (reason) draft.addEvidence(reason);
  close(draft, callWaitingOn(draft, approval), 'rejected', why.rejected(!!by, reason), { said: reason });
}

export function withdrawRequest(draft: Draft, approval: string): void {
  const undo = undoRequestOf(draft.peek, approval);
  if (undo) return resolveUndoRequest(draft, undo, { decision: 'cancelled', cause: 'withdrawn' });
  if (!openApproval(draft.run, approval).approver)
    throw conflict('not_with_staff', 'This approval is yours to decide. Reject it instead.');
  close(draft, callWaitingOn(draft, approval), 'cancelled', why.withdrawn, { cause: 'withdrawn' });
}
