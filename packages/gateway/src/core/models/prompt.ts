import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4FunctionTool,
  LanguageModelV4Prompt,
} from '@ai-sdk/provider';
import type { Endpoint } from './endpoints.ts';
import { fit } from './fit.ts';
import { addressTo, arrange, withoutFiles } from './history.ts';
import type { Lessons } from './origin.ts';
import { roomIn } from './room.ts';
import { portableSchema } from './schema.ts';
import { estimateTokens, messageTokens } from './tokens.ts';
import type { TurnRequest } from './types.ts';

export interface Prepared {
  options: LanguageModelV4CallOptions;
  inputTokens: number;
  outgrown: number;
}

/**
 * Anthropic caches only up to a mark. One on the instructions serves every thread, and one on the last
 * message the next round. The others cache unasked.
 */
function markForCache(prompt: LanguageModelV4Prompt): LanguageModelV4Prompt {
  const providerOptions = { anthropic: { cacheControl: { type: 'ephemeral' } } };
  return prompt.map((message, index) =>
    message.role === 'system' || index === prompt.length - 1 ? { ...message, providerOptions } : message,
  );
}

/** The request as this model takes it. */
export function prepare(
  endpoint: Endpoint,
  model: LanguageModelV4,
  request: TurnRequest,
  lessons: Lessons,
): Prepared {
  const { instructions, limits, skipped = 0, requestAt } = request;
  const tools = request.tools.map(({ name, description, schema }): LanguageModelV4FunctionTool => ({
    type: 'function',
    name,
    description,
    inputSchema: portableSchema(schema),
  }));

  const room = roomIn(endpoint.contextTokens, limits, lessons);
  const fixedTokens = estimateTokens(instructions) + estimateTokens(JSON.stringify(tools));

  const addressed = addressTo(
    withoutFiles(request.history, (lessons.filelessBefore ?? 0) - skipped),
    endpoint.name,
    (lessons.unsignedBefore ?? 0) - skipped,
  );
  const { messages, outgrown } = fit({ history: addressed, skipped, requestAt }, room.input - fixedTokens);
  const history = arrange(messages, {
    toolNames: new Set(tools.map(({ name }) => name)),
    joinsText: /^(compatible|ollama)\./.test(model.provider),
    demandsReasoning: lessons.demandsReasoning,
    repliesAfterResults: /(mis|mix|minis|magis|codes|devs|pix)tral/i.test(endpoint.name),
  });
  const prompt: LanguageModelV4Prompt = instructions.trim()
    ? [{ role: 'system', content: instructions }, ...history]
    : history;

  const providerOptions = { ...endpoint.providerOptions };
  // Without storage the package asks for encrypted reasoning, which the history then carries.
  if (/^(openai|azure)\.responses/.test(model.provider)) {
    for (const name of new Set(['openai', model.provider.split('.')[0]!])) {
      providerOptions[name] = { store: false, ...providerOptions[name] };
    }
  }

  const inputTokens = fixedTokens + messageTokens(history);
  return {
    inputTokens,
    outgrown,
    options: {
      prompt: model.provider.includes('anthropic') ? markForCache(prompt) : prompt,
      maxOutputTokens: room.outputAfter(inputTokens),
      temperature: endpoint.temperature,
      reasoning: endpoint.reasoning,
      headers: endpoint.headers,
      providerOptions,
      // The tools stay under `none`: calls in the history refer to them, and the cached prefix holds them.
      ...(tools.length > 0 && { tools, toolChoice: { type: request.toolChoice } }),
    },
  };
}
