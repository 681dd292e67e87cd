import type { CommandOf, PlannedStep, Step } from '@agent-run/protocol';
import type { ReadyAgent } from '../../settings/settings.ts';
import { Refusal } from '../../util/errors.ts';
import { head } from '../../util/json.ts';
import { toolsFor } from '../sources.ts';
import type { Draft } from '../../threads/draft.ts';
import { labelChars, type ReadyTool } from '../../tools/tool.ts';
import { callOfStep, close, countVeto, openCalls, settle } from './calls.ts';
import { finishRun } from './lifecycle.ts';
import { newStep, openSteps, setPlan } from './plan.ts';
import { note } from '../../models/note.ts';
import { notRun, reviewed, why } from './wording.ts';

/** Opens the review if the plan holds a step that the user has not accepted. */
export function requestReview(draft: Draft, tools: Map<string, ReadyTool>): void {
  const { accepted } = draft.work.run;
  const isNew = ({ id, state, tool }: Step): boolean =>
    state === 'pending' && !tools.get(tool)?.onlyShows && !accepted.includes(id);
  if (draft.run.steps.some(isNew)) draft.emit({ type: 'review.requested' });
}

const badPlan = (why: string): Refusal =>
  new Refusal(422, 'invalid_plan', `The edited plan was refused: ${why}.`);

/** The open steps as the user wants them. */
function editedSteps(
  draft: Draft,
  agent: ReadyAgent | undefined,
  entries: NonNullable<CommandOf<'review'>['steps']>,
): PlannedStep[] {
  const tools = toolsFor(agent?.tools.values(), draft.work);
  const steps = entries.flatMap(({ id, tool: name, description: given }): PlannedStep[] => {
    const step = draft.step(id);
    // Compared before it is cut and trimmed, so that a label sent back as it came is no edit.
    const description = given === step?.description ? given : head(given?.trim() ?? '', labelChars);
    if (step && step.state !== 'pending') return [];
    const sameTool = step && (name ?? step.tool) === step.tool;
    // A step that has been tried stays on show as it was, so new words for it make a new step.
    const tried = sameTool && callOfStep(draft, step.id)?.before;
    if (sameTool && (!tried || !description || description === step.description))
      return [{ ...step, description: description || step.description }];
    const tool = tools.get(name ?? (tried ? step.tool : ''));
    if (!tool || !description) {
      throw badPlan(
        `each step needs the id of a planned step, or a description and one of these tools: ${[...tools.keys()].join(', ')}`,
      );
    }
    return [newStep(draft, tool, description)];
  });
  if (new Set(steps.map(({ id }) => id)).size < steps.length) throw badPlan('it names a step twice');
  return steps;
}

function tellOfReview(draft: Draft, text: string, isNews: boolean): void {
  const result = draft.work.run.calls.findLast((call) => call.tool === 'plan')?.result;
  if (result) result.text += `\n${text}`;
  else if (isNews) draft.work.notes.push(note(text));
}

export function review(draft: Draft, agent: ReadyAgent | undefined, command: CommandOf<'review'>): void {
  if (draft.run.review !== 'open') throw new Refusal(409, 'no_review', 'No plan is waiting for review.');
  if (!command.accept) {
    draft.emit({ type: 'review.resolved', decision: 'rejected' });
    tellOfReview(draft, 'The user rejected the plan.', false);
    for (const call of openCalls(draft)) countVeto(draft, call);
    return finishRun(draft, agent, { reason: 'rejected' });
  }

  const open = draft.run.steps.filter(({ state }) => state === 'pending');
  const steps = command.steps ? editedSteps(draft, agent, command.steps) : open;
  const kept = new Map(steps.map((step) => [step.id, step]));
  const removed = open.filter(({ id }) => !kept.has(id));
  const edited =
    steps.length !== open.length ||
    steps.some(
      ({ id, description }, index) => id !== open[index]?.id || description !== open[index].description,
    );
  draft.emit({ type: 'review.resolved', decision: 'accepted', edited: edited || undefined });
  const proposed = new Set(open.map(({ description }) => description));
  for (const { description } of steps) if (!proposed.has(description)) draft.addEvidence(description);

  for (const { id, description } of open) {
    const call = openCalls(draft).find(({ step }) => step === id);
    const wanted = kept.get(id)?.description;
    if (wanted === undefined && call) {
      countVeto(draft, call);
      close(draft, call, 'removed', why.removed);
    } else if (wanted === undefined) draft.emit({ type: 'step.skipped', step: id, reason: 'removed' });
    else if (wanted !== description && call) {
      // Its input was written for the old words, so the step is open again for a new call.
      for (const earlier of draft.work.run.calls) if (earlier.step === id) earlier.step = undefined;
      settle(draft, call, notRun(why.reworded(wanted)));
    }
  }
  // A step that had already failed stays on show: dropping its second attempt does not undo the first.
  setPlan(draft, [
    ...draft.run.steps.filter(({ state, skipped }) => state !== 'pending' && skipped !== 'removed'),
    ...steps,
  ]);
  draft.work.run.accepted.push(...kept.keys());
  tellOfReview(draft, reviewed(openSteps(draft), removed, edited), edited);
}
