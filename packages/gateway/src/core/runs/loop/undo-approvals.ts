// An undo of what staff had to approve needs them too. The conversation goes on while it waits.
import { randomUUID } from 'node:crypto';
import { undoApproverOf, type FieldsOf, type Run, type Step } from '@agent-run/protocol';
import type { Limits } from '../../config/limits.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Undo, UndoRequest, Work } from '../../threads/work.ts';

const refusals = {
  rejected: { code: 'undo_rejected', message: 'Staff did not approve the undo.' },
  expired: { code: 'undo_not_approved', message: 'The undo was not approved in time.' },
};

export const undoRequestOf = ({ undoRequests }: Work, id: string | undefined): UndoRequest | undefined =>
  undoRequests?.find(({ approval }) => approval === id);

export function askForUndo(draft: Draft, run: Run, step: Step, undo: Undo, limits: Limits): void {
  const asked = {
    approval: randomUUID(),
    approver: undoApproverOf(run, step) as string,
    expiresAt: Math.min(draft.now + limits.approvalMs, step.undoUntil ?? 0),
  };
  (draft.work.undoRequests ??= []).push({ ...asked, undo });
  const { id, input, reversibility } = step;
  draft.emit({ type: 'approval.requested', ...asked, step: id, input, reversibility, undo: true }, run.id);
}

export function resolveUndoRequest(
  draft: Draft,
  { approval, undo }: UndoRequest,
  outcome: Omit<FieldsOf<'approval.resolved'>, 'approval'>,
): void {
  const { work } = draft;
  const { step, run } = undo;
  const { decision } = outcome;
  work.undoRequests = work.undoRequests?.filter((other) => other.approval !== approval);
  draft.emit({ type: 'approval.resolved', approval, ...outcome }, run);
  if (decision === 'approved') {
    draft.emit({ type: 'undo.requested', steps: [step] }, run);
    work.undos.push({ ...undo });
  } else if (decision !== 'cancelled')
    draft.emit(
      { type: 'undo.failed', step, error: { kind: 'permission_denied', ...refusals[decision] } },
      run,
    );
}

export function expireUndoRequests(draft: Draft): void {
  for (const request of draft.peek.undoRequests ?? [])
    if (request.expiresAt <= draft.now) resolveUndoRequest(draft, request, { decision: 'expired' });
}
