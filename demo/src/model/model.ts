import { randomUUID } from 'node:crypto';
import { ReadableStream as NodeReadableStream } from 'node:stream/web';
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4StreamPart,
} from '@ai-sdk/provider';
import { respond as shopRules } from './respond.ts';
import { justUndone, type Call } from './transcript.ts';

export interface RuleModelOptions {
  /** The time between pieces of a reply. */
  paceMs?: number;
  /** The next turn: calls to make, or else the answer. Default: the shop's rules. */
  respond?: (
    prompt: LanguageModelV4CallOptions['prompt'],
    mayCall: boolean,
    tools: string[],
  ) => Call[] | string;
}

const tokensIn = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);

/** A stand-in for a language model, which needs no key. It keeps nothing between calls. */
export function createRuleModel({
  paceMs = 20,
  respond = shopRules,
}: RuleModelOptions = {}): LanguageModelV4 {
  async function* stream(options: LanguageModelV4CallOptions): AsyncGenerator<LanguageModelV4StreamPart> {
    async function* paced(text: string, size: number): AsyncGenerator<string> {
      for (const [piece] of text.matchAll(new RegExp(`.{1,${size}}`, 'gsu'))) {
        if (paceMs > 0) await sleep(paceMs, undefined, { signal: options.abortSignal });
        yield piece;
      }
    }

    const tools = (options.tools ?? []).map(({ name }) => name);
    const undone = justUndone(options.prompt).map((tool) => tool.replaceAll('_', ' '));
    const reply =
      undone.length > 0
        ? `That was taken back (${undone.join(', ')}), so the earlier answer no longer holds. Ask again to see how things stand.`
        : respond(options.prompt, options.toolChoice?.type !== 'none', tools);
    yield { type: 'stream-start', warnings: [] };
    if (typeof reply === 'string') {
      yield { type: 'text-start', id: 'answer' };
      for await (const delta of paced(reply, 7)) yield { type: 'text-delta', id: 'answer', delta };
      yield { type: 'text-end', id: 'answer' };
    } else {
      for (const call of reply) {
        const [id, input] = [randomUUID(), JSON.stringify(call.input)];
        yield { type: 'tool-input-start', id, toolName: call.tool };
        for await (const delta of paced(input, 14)) yield { type: 'tool-input-delta', id, delta };
        yield { type: 'tool-input-end', id };
        yield { type: 'tool-call', toolCallId: id, toolName: call.tool, input };
      }
    }
    const [read, written] = [tokensIn(options.prompt), tokensIn(reply)];
    yield {
      type: 'finish',
      finishReason: { unified: typeof reply === 'string' ? 'stop' : 'tool-calls', raw: undefined },
      usage: {
        inputTokens: { total: read, noCache: read, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: written, text: written, reasoning: 0 },
      },
    };
  }

  return {
    specificationVersion: 'v4',
    provider: 'demo',
    modelId: 'rules',
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error('The rule-based model only streams. Call doStream.')),
    doStream: (options) =>
      Promise.resolve({ stream: NodeReadableStream.from(stream(options)) as ReadableStream }),
  };
}
