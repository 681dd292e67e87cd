import { iconParts } from './icons.ts';
import { markdownParts } from './markdown/styles.ts';

/**
 * The parts of the elements that show a run. State is a further name on the same node, as in
 * `::part(step step-failed)` or `::part(trust trust-verified)`.
 */
export const runParts = (
  'icon conversation run goal file agent-avatar aside message message-queued message-state withdraw earlier latest ' +
  'plan plan-review plan-heading tools step step-pending step-waiting step-running step-done step-failed ' +
  'step-skipped step-undone step-heading step-label step-state step-time step-progress step-detail step-tool ' +
  'reversibility reversibility-restore reversibility-compensate reversibility-irreversible reversibility-late ' +
  'change change-before change-after undo undo-all undo-left ' +
  'progress retry skip caption data data-label data-value invisible more reload ' +
  'review review-step review-action review-accept review-reject ' +
  'cards card-label card-heading card-footer approval approval-staff expiry preview question ' +
  'approve reject explain edit remember reply choice field field-label field-hint field-action ' +
  'answer answer-actions copy download rate rate-up rate-down rate-chosen feedback feedback-send citation note error ' +
  'trust trust-draft trust-partial trust-verified trust-final trust-summary reasons reason accept ' +
  'status status-facts activity pause resume stop timeline timeline-heading timeline-day entry entry-problem entry-time'
)
  .split(' ')
  .concat(markdownParts, iconParts);

/**
 * A part crosses one shadow boundary for each `exportparts`, so every nested element takes this list:
 * `<agent-status exportparts=${exportedParts}>`.
 */
export const exportedParts = runParts.join();
