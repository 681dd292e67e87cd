import { markdownParts } from './markdown/styles.ts';

/**
 * The parts of the elements that show a run. State is a further name on the same node, as in
 * `::part(step step-failed)` or `::part(trust trust-verified)`.
 */
export const runParts = (
  'icon conversation run goal aside message message-queued withdraw earlier latest ' +
  'plan plan-heading tools step step-pending step-waiting step-running step-done step-failed step-skipped ' +
  'step-heading step-detail reversibility progress retry skip data more ' +
  'review review-step review-accept review-reject ' +
  'approval question card-heading approve reject explain edit remember reply choice field ' +
  'answer citation note error trust trust-draft trust-partial trust-verified trust-final reasons accept ' +
  'status activity pause resume stop'
)
  .split(' ')
  .concat(markdownParts);

/**
 * A part crosses one shadow boundary for each `exportparts`, so every nested element takes this list:
 * `<agent-status exportparts=${exportedParts}>`.
 */
export const exportedParts = runParts.join();
