// Finds what a command is about, or refuses it.
import type { Approval, Question, Run } from '@agent-run/protocol';
import { Refusal } from '../../util/errors.ts';

export const conflict = (code: string, message: string): Refusal => new Refusal(409, code, message);

export function openApproval(run: Run | undefined, id: string): Approval {
  const approval = run?.approvals.find((candidate) => candidate.id === id);
  if (!approval) throw conflict('unknown_approval', 'No approval with that id is open.');
  const decision =
    approval.decision ?? ((approval.expiresAt ?? Infinity) <= Date.now() ? 'expired' : undefined);
  if (decision === 'expired')
    throw conflict('approval_expired', 'The approval has expired. Retry the step to be asked again.');
  if (decision) throw conflict('approval_closed', `The approval was already ${decision}.`);
  return approval;
}

export function openQuestion(run: Run | undefined, id: string): Question {
  const question = run?.questions.find((candidate) => candidate.id === id && !candidate.decision);
  if (!question) throw conflict('question_closed', 'No question with that id is open.');
  return question;
}
