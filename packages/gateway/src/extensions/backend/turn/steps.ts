// A backend's tool calls as steps. They never have a ticket, since the backend runs them within a turn.
import type { Fault } from '@agent-run/protocol';
import type { Draft } from '../../../core/threads/draft.ts';
import type { BackendCall } from '../types.ts';
import type { ReadyTool } from '../../../core/tools/tool.ts';
import { callOfStep, fail, openCalls, type StepCall } from '../../../core/runs/loop/calls.ts';
import { isShown } from '../../../core/runs/loop/outcome.ts';
import { fillSteps } from '../../../core/runs/loop/plan.ts';

export const remoteCalls = (draft: Draft): StepCall[] =>
  openCalls(draft).filter(({ remote }) => remote) as StepCall[];

/** The user may have skipped it meanwhile. */
export function openCallOf(draft: Draft, step: string | undefined): StepCall | undefined {
  const call = step ? callOfStep(draft, step) : undefined;
  return call?.phase === 'settled' ? undefined : (call as StepCall | undefined);
}

export function addCall(draft: Draft, { id, input }: BackendCall, tool: ReadyTool, label: string): StepCall {
  const [step] = fillSteps(draft, [{ tool, label }]) as [string];
  const call: StepCall = {
    id,
    tool: tool.name,
    input,
    step,
    cite: ++draft.work.last.cite,
    write: tool.risk === 'write',
    phase: 'running',
    entered: true,
    remote: {},
  };
  draft.work.run.calls.push(call);
  return call;
}

export function startCall(draft: Draft, call: StepCall, tool: ReadyTool): void {
  const { step, cite, input } = call;
  Object.assign(call, { phase: 'running', entered: true });
  if (draft.step(step)?.state === 'pending')
    draft.emit({ type: 'step.started', step, cite, input: isShown(draft.peek, tool) ? input : undefined });
}

/** The backend has stopped to ask, so the call is not at work. */
export function restCall(draft: Draft, call: StepCall): void {
  Object.assign(call, { phase: 'suspended', entered: false });
  if (draft.step(call.step)?.state === 'running') draft.emit({ type: 'step.reopened', step: call.step });
}

export function failCalls(draft: Draft, faultOf: (call: StepCall) => Fault): void {
  for (const call of remoteCalls(draft)) fail(draft, call, faultOf(call));
}
