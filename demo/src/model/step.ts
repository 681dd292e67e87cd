import type { Situation } from './situation.ts';
import type { Outcome, PlanStep } from './transcript.ts';

/** A tool call that the job needs. */
export interface Step extends PlanStep {
  /** Absent while the results that it is made from are missing. */
  input?: object;
  /** Absent until it has been settled. */
  outcome?: Outcome;
}

/** A part of the job: its steps, and what there is to say of them so far. */
export interface Work {
  steps: Step[];
  blocks: string[];
  gist: string[];
}

/**
 * `identity` holds the fields that make a call this step's call. Others, such as a message's wording, may have
 * come out differently before a retry, and must not cause a write to be repeated.
 */
export function settle({ calls, removed }: Situation, step: Step, identity = step.input): Step {
  const fields = Object.entries(identity ?? {});
  const call = calls.findLast(
    ({ tool, input }) =>
      identity &&
      tool === step.tool &&
      fields.every(([name, value]) => Reflect.get(Object(input), name) === value),
  );
  const dropped = removed.includes(step.description);
  return { ...step, outcome: call?.outcome ?? (dropped ? { state: 'removed' } : undefined) };
}

export const isDue = (step: Step): boolean => !!step.input && !step.outcome;
