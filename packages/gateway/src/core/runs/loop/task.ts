import type { ReadyAgent } from '../../settings/settings.ts';
import type { User } from '../../config/types.ts';
import { FaultError } from '../../util/errors.ts';
import type { Log } from '../../util/log.ts';
import type { Services } from '../services.ts';
import { currentTools } from '../sources.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Work } from '../../threads/work.ts';
import { faultOf, isRefusal, notAllowed, toolGone, withUnknownOutcome } from '../../tools/faults.ts';
import { InputError, type Place } from '../../tools/inner.ts';
import type { ReadyTool } from '../../tools/tool.ts';
import { dropRequests, fail, storedCall, settle, type StepCall } from './calls.ts';
import { notRun, why } from './wording.ts';

/** What one task of a worker is given. */
export interface TaskContext {
  services: Services;
  thread: string;
  run: string;
  /** As it was when the task began. */
  work: Work;
  agent: ReadyAgent;
  user: User;
  /** Aborts when the task is no longer wanted. */
  signal: AbortSignal;
  /** Adds the thread's and the run's id. */
  log: Log;
  /** Wraps every call that changes the world: an instance that froze may have lost the run since it last stored. */
  guard: <Result>(enter: () => Promise<Result>) => Promise<Result>;
  /** Whether the worker only waits for its tasks to end, to hand the thread back. */
  isLeaving: () => boolean;
  /** Changes the thread. Rejects, storing nothing, once the task is no longer wanted. */
  change: <Result>(decide: (draft: Draft) => Result) => Promise<Result>;
}

/** The tool and its parsed input, if this user may run it now. The config may have changed since the call was stored. */
export async function authorise(
  context: TaskContext,
  name: string,
  input: unknown,
): Promise<{ tool: ReadyTool; value: unknown }> {
  const { agent, user, work } = context;
  const tool = (await currentTools(agent, work)).get(name);
  if (!tool) throw new FaultError(toolGone);
  const parsed = await tool.schema.parse(structuredClone(input));
  if ('problem' in parsed) {
    throw new FaultError({
      kind: 'invalid_input',
      code: 'tool_changed',
      message: 'The tool no longer accepts this input. Ask again.',
    });
  }
  if (tool.definition.allow && !(await tool.definition.allow(user, parsed.value)))
    throw new FaultError(notAllowed);
  return { tool, value: parsed.value };
}

export const placeOf = ({ services, thread, run, change }: TaskContext, step: string): Place => ({
  change,
  services,
  thread,
  run,
  step,
});

/** The step is open again, for the model's corrected call. */
function handBack(draft: Draft, given: StepCall, problem: string): void {
  const call = storedCall(draft, given);
  const { step, tool } = call;
  const { calls, invalid } = draft.work.run;
  dropRequests(draft, call);
  draft.emit({ type: 'step.reopened', step });
  for (const other of calls) if (other.step === step) other.step = undefined;
  if (!invalid.includes(tool)) invalid.push(tool);
  settle(draft, call, notRun(why.invalid(problem)));
}

/** Gives the change that ends a call with this exception. `entered` says that the tool's own work had begun. */
export function failWith(
  { signal, log }: TaskContext,
  call: StepCall,
  error: unknown,
  entered = false,
): (draft: Draft) => void {
  if (error instanceof InputError) return (draft) => handBack(draft, call, error.message);
  const refusal = isRefusal(error);
  if (!refusal && !signal.aborted) log('warn', 'A tool failed.', { tool: call.tool, step: call.step, error });
  const fault = entered && call.write && !refusal ? withUnknownOutcome(faultOf(error)) : faultOf(error);
  return (draft) => fail(draft, storedCall(draft, call), fault);
}
