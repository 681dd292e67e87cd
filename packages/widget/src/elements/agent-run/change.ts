import type { RunEvent, Thread } from '@agent-run/protocol';
import type { AgentChange } from './agent-run.ts';

/** The write or undo that took effect with this event, wholly or in part. */
export function changeIn(event: RunEvent, { runs }: Thread): AgentChange | undefined {
  const { type, run, step, error } = event as RunEvent & { step?: string; error?: { inPart?: boolean } };
  const found =
    (type === 'step.finished' || type === 'step.undone' || error?.inPart) &&
    runs.find(({ id }) => id === run)?.steps.find(({ id, risk }) => id === step && risk === 'write');
  return found ? { tool: found.tool, undone: type.includes('undo') } : undefined;
}
