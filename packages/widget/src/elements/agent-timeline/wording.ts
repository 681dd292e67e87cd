// The trail holds no labels and no reasons. The thread's user has them in the runs.
import type { AuditEntry, Run } from '@agent-run/protocol';
import { consentMessages } from '../../messages/english/consent.ts';
import type { Translate } from '../../messages/translate.ts';
import { translator } from '../../messages/translator.ts';
import { sentenceOf } from '../../templates/audit-sentence.ts';

const keyOf = ({ run, step }: AuditEntry): string => `${run} ${step}`;

/** A sentence for each entry. An approval goes by the label that it had then, so an edit shows both versions. */
export function sentencesOf(entries: AuditEntry[], runs: Run[], t: Translate): string[] {
  const byId = new Map<string | undefined, Run>(runs.map((run) => [run.id, run]));
  const undos = entries.filter(({ action }) => action === 'undo.failed');
  const lastFailedUndo = new Map(undos.map((entry) => [keyOf(entry), entry]));
  /** How many approvals each step has had so far. */
  const asked = new Map<string, number>();
  return entries.map((entry) => {
    const { action, edited, outcome } = entry;
    const key = keyOf(entry);
    const run = byId.get(entry.run);
    const step = run?.steps.find(({ id }) => id === entry.step);
    const count = (asked.get(key) ?? 0) + (action === 'approval.requested' ? 1 : 0);
    asked.set(key, count);
    const approvals = run?.approvals.filter((approval) => approval.step === entry.step) ?? [];
    const approval = action.startsWith('approval.') ? approvals[count - 1] : undefined;
    const label =
      (edited && outcome === 'approved' ? approvals[count] : approval)?.label ?? step?.description;
    const fault = lastFailedUndo.get(key) === entry && step?.undoError;
    const reason = fault ? t.fault(fault) : action === 'approval.resolved' && approval?.reason;
    const sentence = sentenceOf(entry, t, { label });
    return reason ? `${sentence} ${translator(t, consentMessages)('staff.reason', { reason })}` : sentence;
  });
}
