import { randomUUID } from 'node:crypto';
import { note, notes } from '../../core/runs/loop/wording.ts';
import { modestOutput } from '../../core/models/room.ts';
import { textOf } from '../../core/models/tokens.ts';
import type { Model } from '../../core/models/types.ts';

export const relayTool = 'delegate';

/** Stands in for a model where a remote agent does all the work: it hands the user's words on, and repeats the reply. */
export const relay: Model = async ({ history, outputOf, onText, meter, limits }) => {
  const since = history.slice(history.findLastIndex(({ role }) => role === 'assistant') + 1);
  const wordsIn = (messages: typeof history): string[] =>
    messages
      .flatMap(({ role, content }) => (role === 'user' ? content.map(textOf) : []))
      .filter((text) => text && !text.startsWith(note('')));
  const texts = since.flatMap(({ content }) => content.map(textOf));
  const words = texts.includes(notes.answerAgain) ? wordsIn(history).slice(-1) : wordsIn(since);

  const result = texts.findLast(
    (text) =>
      /^(\[\^\d+\] |Failed: |Not run: |\[Gateway note\] The user retried )/.test(text) &&
      !words.includes(text),
  );
  const cite = /^(?:.*\n)?\[\^(\d+)\] /.exec(result ?? '')?.[1];
  const output = cite ? ((await outputOf?.(Number(cite))) as { text?: string } | undefined) : undefined;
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
