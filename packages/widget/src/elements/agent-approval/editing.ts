import { openApprovals, type Approval, type Run } from '@agent-run/protocol';
import { consentMessages } from '../../messages/english/consent.ts';
import { translator } from '../../messages/translator.ts';
import { isBlank, labelOf } from '../../templates/fields.ts';
import { SchemaForm } from '../../templates/form.ts';
import { slotOf } from '../../templates/kept.ts';
import { button, note, type RunScope } from '../../templates/scope.ts';
import { isSame } from './asked-again.ts';
import type { CardChanges, Draft } from './card-state.ts';

const toolOf = ({ steps }: Run, { step }: Approval): string =>
  steps.find(({ id }) => id === step)?.tool ?? '';

/** An approval of the same tool that a message or a retry closed under the person's edit. */
function interrupted(approval: Approval, { view, run }: RunScope): Approval | undefined {
  const found = view.thread.runs
    .slice(-2)
    .flatMap((each) => each.approvals.filter((other) => toolOf(each, other) === toolOf(run, approval)))
    .filter(({ id, cause }) => (cause === 'message' || cause === 'retry') && slotOf(view, id).value);
  const isFor = (other: Approval, open: Approval): boolean => isSame(other.input, open.input);
  return (
    found.findLast((other) => isFor(other, approval)) ??
    found.findLast((other) => !openApprovals(run).some((open) => isFor(other, open)))
  );
}

/** The form in place of the input. The label and the facts are of the input as it was, so they do not show beside it. */
export function editing(approval: Approval, draft: Draft, scope: RunScope): CardChanges {
  const { host, view, run, t } = scope;
  const { id, schema, input, preview } = approval;
  if (!schema || approval.approver || !scope.live) return {};
  const say = translator(t, consentMessages);
  const earlier = draft.editing === undefined && !slotOf(view, id).value && interrupted(approval, scope);
  if (earlier) {
    const restore = (): void => {
      const from = slotOf(view, earlier.id);
      slotOf(view, id).keep(from.value);
      from.keep();
    };
    // The model has changed the call, perhaps as the message asked, so the edit must not replace it unasked.
    if (!isSame(earlier.input, input)) {
      const offer = button({ part: 'restore-edit', label: say('approval.restoreEdit') }, () => {
        restore();
        host.requestUpdate();
      });
      return { notice: note('approval-notice', 'alert', say('approval.editLeftOut'), 'warn', offer) };
    }
    restore();
  }
  const slot = slotOf(view, id);
  if (slot.value && draft.editing === undefined) draft.editing = draft.restored = true;
  if (!draft.editing) return {};
  const form = (draft.form ??= new SchemaForm(host, schema, input, slot));
  const hasFacts = !isBlank(preview);
  return {
    title: say('approval.editing', { tool: labelOf(toolOf(run, approval)) }),
    notice: undefined,
    input: form.render(t),
    onCancel() {
      draft.form = draft.restored = undefined;
      slot.keep();
    },
    // A form that came back by itself has hidden this card's facts from the start.
    ...((form.changed || (hasFacts && draft.restored)) && {
      action: hasFacts ? say('approval.reviewEdit') : undefined,
      edit: { type: hasFacts ? 'revise' : 'approve', input: form.value },
    }),
  };
}
