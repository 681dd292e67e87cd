import { iconParts } from './icons.ts';
import { markdownParts } from './markdown/styles.ts';

/**
 * The parts of the elements that show a run. State is a further name on the same node, as in
 * `::part(step step-failed)` or `::part(trust trust-verified)`. A view that is loaded on demand adds its own
 * with `exportParts`.
 */
const runParts = (
  'icon button conversation run goal file agent-avatar aside message message-edit latest plan ' +
  'plan-review plan-heading tools step step-pending step-waiting step-running step-done step-failed ' +
  'step-skipped step-undone step-heading step-label step-state step-time reversibility ' +
  'reversibility-restore reversibility-compensate reversibility-irreversible reversibility-late progress ' +
  'retry skip caption data data-label data-value invisible more reload review review-accept review-reject ' +
  'cards card-label card-heading card-footer approval approval-staff expiry preview approve reject explain ' +
  'edit remember remember-box field answer answer-actions copy download rewrite rate rate-up rate-down rate-chosen citation note ' +
  'error trust trust-draft trust-partial trust-verified trust-final trust-summary accept ' +
  'status status-facts activity pause resume stop change change-before change-after undo undo-all ' +
  'changes changes-item'
)
  .split(' ')
  .concat(markdownParts, iconParts);

/**
 * A part crosses one shadow boundary for each `exportparts`, so every nested element takes this list:
 * `<agent-status exportparts=${exportedParts}>`.
 */
export const exportedParts = runParts.join();
