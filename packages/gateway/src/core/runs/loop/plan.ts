import type { PlannedStep, Step } from '@agent-run/protocol';
import { head } from '../../util/json.ts';
import type { Draft } from '../../threads/draft.ts';
import { labelChars, plainName, type ReadyTool } from '../../tools/tool.ts';
import type { Outline } from './builtins.ts';

const planned = ({
  id,
  description,
  tool,
  risk,
  reversibility,
  source,
  component,
}: PlannedStep): PlannedStep => ({ id, description, tool, risk, reversibility, source, component });

/** Emits the plan, if it differs from the one that stands. */
export function setPlan(draft: Draft, next: PlannedStep[]): void {
  const steps = next.map(planned);
  if (JSON.stringify(steps) !== JSON.stringify(draft.run.steps.map(planned)))
    draft.emit({ type: 'plan.updated', steps });
}

/** Steps that are planned and that no call has filled. */
export function openSteps(draft: Draft): Step[] {
  const filled = new Set(draft.peek.run.calls.map(({ step }) => step));
  return draft.run.steps.filter(({ id, state }) => state === 'pending' && !filled.has(id));
}

/** The user may have skipped some of these steps since they were noted. */
const stillOpen = (draft: Draft, steps: PlannedStep[]): PlannedStep[] =>
  steps.filter(({ id }) => (draft.step(id)?.state ?? 'pending') === 'pending');

export function newStep(
  draft: Draft,
  { name, risk, reversibility, source, component }: ReadyTool,
  description: string,
): PlannedStep {
  return {
    id: `s${++draft.work.last.step}`,
    description,
    tool: name,
    risk,
    reversibility,
    source,
    component,
  };
}

/**
 * Replaces the open steps. One that stays as it was keeps its id, and with that its acceptance; `earlier` holds open
 * steps that a half-streamed plan has pushed out.
 */
export function replan(
  draft: Draft,
  outline: Outline,
  tools: Map<string, ReadyTool>,
  earlier: PlannedStep[],
): void {
  const open = openSteps(draft);
  const known = new Map([...stillOpen(draft, earlier), ...open].map((step) => [step.id, step]));
  const steps = outline.flatMap((entry) => {
    const tool = tools.get(entry.tool);
    if (!tool) return [];
    const description = head(entry.description.trim(), labelChars) || plainName(tool.name);
    const same = known.values().find((step) => step.tool === tool.name && step.description === description);
    if (same) known.delete(same.id);
    return same ?? newStep(draft, tool, description);
  });
  setOpenSteps(draft, steps);
}

export function setOpenSteps(draft: Draft, steps: PlannedStep[]): void {
  const open = openSteps(draft);
  setPlan(draft, [...draft.run.steps.filter((step) => !open.includes(step)), ...stillOpen(draft, steps)]);
}

/** Gives each call the first open step for its tool, or else a new one, under the tool's own label. Returns their ids. */
export function fillSteps(draft: Draft, calls: { tool: ReadyTool; label: string }[]): string[] {
  const open = new Set(openSteps(draft));
  const plan = new Map<string, PlannedStep>(draft.run.steps.map((step) => [step.id, step]));
  const ids = calls.map(({ tool, label }) => {
    const found = open.values().find((step) => step.tool === tool.name);
    if (found) open.delete(found);
    const step = found ? { ...found, description: label } : newStep(draft, tool, label);
    plan.set(step.id, step);
    return step.id;
  });
  setPlan(draft, [...plan.values()]);
  return ids;
}

export function relabel(draft: Draft, id: string, description: string): void {
  setPlan(
    draft,
    draft.run.steps.map((step) => (step.id === id ? { ...step, description } : step)),
  );
}
