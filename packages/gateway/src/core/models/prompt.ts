import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4FunctionTool,
  LanguageModelV4Prompt,
} from '@ai-sdk/provider';
import type { Endpoint } from './endpoints.ts';
import { fit } from './fit.ts';
import { addressTo, arrange, withoutFiles } from './history.ts';
import { markForCache, providerOptionsFor } from './options.ts';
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

  const inputTokens = fixedTokens + messageTokens(history);
  return {
    inputTokens,
    outgrown,
    options: {
      prompt: markForCache(prompt, model),
      maxOutputTokens: room.outputAfter(inputTokens),
      temperature: endpoint.temperature,
      reasoning: endpoint.reasoning,
      headers: endpoint.headers,
      providerOptions: providerOptionsFor(endpoint, model, prompt),
      // The tools stay under `none`: calls in the history refer to them, and the cached prefix holds them.
      ...(tools.length > 0 && { tools, toolChoice: { type: request.toolChoice } }),
    },
  };
}
