import { randomUUID } from 'node:crypto';
import { modestOutput } from '../../core/models/room.ts';
import type { Model } from '../../core/models/types.ts';

export const relayTool = 'delegate';

/** Stands in for a model where a remote agent does all the work: it hands the user's words on, and repeats the reply. */
export const relay: Model = async ({ news, outputOf, onText, meter, limits }) => {
  const { messages: words = [], cite } = news ?? {};
  const output = cite ? ((await outputOf?.(cite)) as { text?: string } | null | undefined) : undefined;
  const text = output ? output.text || 'Done.' : words.length > 0 ? '' : 'The other agent gave no answer.';
  if (text) onText(text);

  const calls =
    words.length > 0 ? [{ id: randomUUID(), name: relayTool, input: { message: words.join('\n\n') } }] : [];
  // What the remote agent spends is unknown, and the budgets must still bound it.
  const assumed = Math.min(limits.outputTokens, modestOutput);
  if (calls.length > 0) {
    const { settle } = await meter(0, assumed);
    await settle({ model: 'a2a', input: 0, cachedInput: 0, output: assumed, reasoning: 0 });
  }
  const content = [
    ...(text ? [{ type: 'text', text } as const] : []),
    ...calls.map(
      ({ id, name, input }) => ({ type: 'tool-call', toolCallId: id, toolName: name, input }) as const,
    ),
  ];
  return { text, calls, message: { role: 'assistant', content }, cutShort: false };
};
