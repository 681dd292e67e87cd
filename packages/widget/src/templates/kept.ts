// What the person has begun in a thread and not sent, so that a change of page or a message does not lose it.
import type { Question } from '@agent-run/protocol';
import type { AgentView } from '../context.ts';

/** One piece of unfinished input. */
export interface Slot<Value = unknown> {
  value?: Value;
  /** With no value, forgets it. */
  keep(value?: Value): void;
}

export function slotOf<Value>({ controls }: AgentView, key: string): Slot<Value> {
  const { kept, threadId = '' } = controls ?? {};
  const all = (): Record<string, Value | undefined> => kept?.get(threadId) ?? {};
  return {
    value: all()[key],
    keep(value) {
      const { [key]: _, ...others } = all();
      const next = value === undefined ? others : { ...others, [key]: value };
      kept?.set(threadId, Object.keys(next).length > 0 ? next : undefined);
    },
  };
}

/** A message closes a question, and the model asks it again under another id. So its reply goes by what is asked. */
export const replySlot = <Value>(view: AgentView, { prompt, schema }: Question): Slot<Value> =>
  slotOf(view, JSON.stringify([prompt, schema]));
