// What may be kept of a model's messages: no reasoning, no signature and no file's content.
import type { OfferedTool, PromptMessage, PromptPart } from '@agent-run/protocol';
import { textOf } from '../core/models/tokens.ts';
import type { Attempt, HistoryMessage } from '../core/models/types.ts';

function partOf(part: HistoryMessage['content'][number]): PromptPart | [] {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if (part.type === 'file') return { type: 'file', name: part.filename, mediaType: part.mediaType };
  if (part.type === 'tool-call')
    return { type: 'call', id: part.toolCallId, tool: part.toolName, input: part.input };
  if (part.type !== 'tool-result') return [];
  const isError = part.output.type.startsWith('error') || undefined;
  return { type: 'result', id: part.toolCallId, tool: part.toolName, text: textOf(part), isError };
}

export const messageOf = ({ role, content }: HistoryMessage): PromptMessage => ({
  role,
  parts: content.flatMap(partOf),
});

export interface Exchange {
  instructions: string;
  tools: OfferedTool[];
  messages: PromptMessage[];
  reply?: PromptMessage;
}

export function exchangeOf({ options: { prompt, tools = [] }, message, text }: Attempt): Exchange {
  const broken: PromptMessage | undefined = text
    ? { role: 'assistant', parts: [{ type: 'text', text }] }
    : undefined;
  return {
    instructions: prompt.find((each) => each.role === 'system')?.content ?? '',
    tools: tools
      .filter((tool) => tool.type === 'function')
      .map(({ name, description, inputSchema }) => ({
        name,
        description,
        schema: inputSchema as OfferedTool['schema'],
      })),
    messages: prompt.filter((each) => each.role !== 'system').map(messageOf),
    reply: message ? messageOf(message) : broken,
  };
}
