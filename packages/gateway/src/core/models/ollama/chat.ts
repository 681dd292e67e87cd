// The request and the reply of Ollama's /api/chat, in the AI SDK's terms.
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type {
  LanguageModelV4CallOptions,
  LanguageModelV4Message,
  LanguageModelV4StreamPart,
} from '@ai-sdk/provider';
import { recordOf } from '../schema.ts';
import { textOf } from '../tokens.ts';

interface Chunk {
  error?: string;
  message?: {
    content?: string;
    thinking?: string;
    tool_calls?: { id?: string; function: { name: string; arguments?: unknown } }[];
  };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

function messagesOf(message: LanguageModelV4Message): object[] {
  if (message.role === 'system') return [{ role: 'system', content: message.content }];
  const parts = [...message.content];
  if (message.role === 'tool') {
    return parts
      .filter((part) => part.type === 'tool-result')
      .map((part) => ({
        role: 'tool',
        content: textOf(part),
        tool_name: part.toolName,
        tool_call_id: part.toolCallId,
      }));
  }
  const all = (kind: string): string[] => parts.filter(({ type }) => type === kind).map(textOf);
  const images = parts.flatMap((part) => (part.type === 'file' && 'data' in part.data ? part.data.data : []));
  const calls = parts
    .filter((part) => part.type === 'tool-call')
    .map((part, index) => ({
      id: part.toolCallId,
      function: { index, name: part.toolName, arguments: part.input },
    }));
  return [
    {
      role: message.role,
      content: all('text').join('\n\n'),
      thinking: all('reasoning').join('') || undefined,
      ...(images.length > 0 && { images }),
      ...(calls.length > 0 && { tool_calls: calls }),
    },
  ];
}

const levels: Record<string, string | boolean> = { none: false, minimal: 'low', xhigh: 'high', max: 'high' };

export function chatRequest(
  model: string,
  { prompt, tools, maxOutputTokens, temperature, reasoning, providerOptions }: LanguageModelV4CallOptions,
  { window, thinks, ownPenalty }: { window: number; thinks: boolean; ownPenalty: boolean },
): object {
  const { reasoningEffort: effort = reasoning, options, ...more } = providerOptions?.ollama ?? {};
  return {
    model,
    messages: prompt.flatMap(messagesOf),
    tools: tools
      ?.filter((tool) => tool.type === 'function')
      .map(({ name, description, inputSchema: parameters }) => ({
        type: 'function',
        function: { name, description, parameters },
      })),
    think: thinks && typeof effort === 'string' ? (levels[effort] ?? effort) : undefined,
    // With these two, Ollama refuses what does not fit. Without, it drops the oldest messages in silence.
    truncate: false,
    shift: false,
    ...more,
    options: {
      num_predict: maxOutputTokens,
      temperature,
      // Ollama's default counts against the last 64 tokens, which hold the tag that a call needs or the figures to copy.
      repeat_penalty: ownPenalty ? undefined : 1,
      ...recordOf(options),
      num_ctx: window,
    },
  };
}

function readChunk(line: string): Chunk {
  try {
    return recordOf(JSON.parse(line));
  } catch {
    // The parser's message would quote the answer.
    return { error: 'It sent an unreadable chunk.' };
  }
}

export async function* chatParts(
  body: ReadableStream<Uint8Array>,
): AsyncGenerator<LanguageModelV4StreamPart> {
  // A call that is given up fails its body, also when no line is awaited any more.
  const input = Readable.from(body).on('error', () => {});
  for await (const line of createInterface({ input }).on('error', () => {})) {
    if (!line.trim()) continue;
    const { error, message = {}, done, done_reason: raw = 'stop', ...counts } = readChunk(line);
    if (error) yield { type: 'error', error };
    if (message.thinking) yield { type: 'reasoning-delta', id: 'reasoning', delta: message.thinking };
    if (message.content) yield { type: 'text-delta', id: 'text', delta: message.content };
    for (const { id = '', function: call } of message.tool_calls ?? []) {
      const input = JSON.stringify(call.arguments ?? {});
      yield { type: 'tool-call', toolCallId: id, toolName: call.name, input };
    }
    if (!done) continue;
    const [read, written] = [counts.prompt_eval_count, counts.eval_count];
    yield {
      type: 'finish',
      finishReason: { unified: 'other', raw },
      usage: {
        inputTokens: { total: read, noCache: read, cacheRead: undefined, cacheWrite: undefined },
        outputTokens: { total: written, text: undefined, reasoning: undefined },
      },
    };
  }
}
