import { z } from 'zod';
import type { BackendCall, Transcript } from '../types.ts';

/** The key of the agent's shared state in the transcript. Every other key is a message's id, which is never empty. */
export const stateKey = '';

const toolCall = z.looseObject({
  id: z.string(),
  function: z.looseObject({ name: z.string(), arguments: z.string() }),
});
export type ToolCall = z.infer<typeof toolCall>;

export const messageSchema = z.looseObject({
  id: z.string().min(1),
  role: z.string(),
  content: z.unknown().optional(),
  toolCalls: z.array(toolCall).nullish(),
  toolCallId: z.string().nullish(),
});
export type Message = z.infer<typeof messageSchema>;

export const messagesOf = (transcript: Transcript<Message>): Message[] =>
  transcript.entries().flatMap(([key, message]) => (key === stateKey ? [] : message));

/** Inputs and results come as text, which is most often JSON. */
export function parsed(text: unknown): unknown {
  try {
    return typeof text === 'string' ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

export const callOf = ({ id, function: { name, arguments: json } }: ToolCall): BackendCall => ({
  id,
  name,
  input: parsed(json || '{}'),
});

/** The calls that have no result, each with the message that made it. Some models use an id more than once. */
export function unanswered(messages: Message[]): Map<ToolCall, Message> {
  const calls = new Map<ToolCall, Message>();
  const latest = new Map<string, ToolCall>();
  for (const message of messages) {
    for (const call of message.toolCalls ?? []) {
      calls.set(call, message);
      latest.set(call.id, call);
    }
    calls.delete(latest.get(message.toolCallId ?? '') as ToolCall);
  }
  return calls;
}
