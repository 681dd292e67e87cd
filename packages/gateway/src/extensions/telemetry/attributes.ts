// A call to a model, in the names of the GenAI semantic conventions.
import type { ModelUsage, PromptMessage, PromptPart } from '@agent-run/protocol';
import type { Attributes } from '@opentelemetry/api';
import type { Attempt } from '../../core/models/types.ts';
import type { Hide } from '../../core/util/hide.ts';
import { idOf, providerOf } from '../../shared/model-names.ts';
import { exchangeOf } from '../../shared/prompts.ts';

/** Those whose well-known name is another than ours, or than the AI SDK's. */
const providers = new Map([
  ['google', 'gcp.gemini'],
  ['azure', 'azure.ai.openai'],
  ['bedrock', 'aws.bedrock'],
  ['amazon-bedrock', 'aws.bedrock'],
  ['mistral', 'mistral_ai'],
  ['xai', 'x_ai'],
]);

export function modelAttributes({ usage: { model } }: Attempt): Record<string, string> {
  const provider = providerOf(model);
  return {
    'gen_ai.provider.name': providers.get(provider) ?? provider,
    'gen_ai.request.model': idOf(model),
  };
}

export function requestAttributes({ options, baseURL = '', isCheck }: Attempt): Attributes {
  const url = URL.parse(baseURL);
  return {
    'gen_ai.request.stream': true,
    'gen_ai.request.max_tokens': options.maxOutputTokens,
    'gen_ai.request.temperature': options.temperature,
    'server.address': url?.hostname,
    'server.port': url ? Number(url.port || (url.protocol === 'https:' ? 443 : 80)) : undefined,
    'agent_run.trust_check': isCheck,
  };
}

const finishReasonOf = ({ finishReason = 'error' }: Attempt): string =>
  finishReason === 'tool-calls' ? 'tool_call' : finishReason.replace('-', '_');

export function responseAttributes(attempt: Attempt): Attributes {
  const { response, firstOutputMs } = attempt;
  return {
    'gen_ai.response.id': response?.id,
    'gen_ai.response.model': response?.modelId,
    'gen_ai.response.finish_reasons': [finishReasonOf(attempt)],
    'gen_ai.response.time_to_first_chunk': firstOutputMs === undefined ? undefined : firstOutputMs / 1000,
  };
}

/** The conventions ask for the provider's counts, so the gateway's estimates are left out. */
export function usageAttributes(attempts: Pick<Attempt, 'usage' | 'estimated'>[]): Attributes {
  const sum = (kind: Exclude<keyof ModelUsage, 'model'>): number | undefined =>
    attempts.reduce((total, { usage, estimated }) => total + (estimated ? 0 : (usage[kind] ?? 0)), 0) ||
    undefined;
  return {
    'gen_ai.usage.input_tokens': sum('input'),
    'gen_ai.usage.cache_read.input_tokens': sum('cachedInput'),
    'gen_ai.usage.cache_write.input_tokens': sum('cacheWrite'),
    'gen_ai.usage.output_tokens': sum('output'),
    'gen_ai.usage.reasoning.output_tokens': sum('reasoning'),
  };
}

function partOf(part: PromptPart): object {
  if (part.type === 'call') return { type: 'tool_call', id: part.id, name: part.tool, arguments: part.input };
  if (part.type === 'result') return { type: 'tool_call_response', id: part.id, response: part.text };
  return { type: 'text', content: part.type === 'text' ? part.text : `[${part.mediaType}]` };
}

const messageOf = ({ role, parts }: PromptMessage): object => ({ role, parts: parts.map(partOf) });

export function contentAttributes(attempt: Attempt, hide: Hide): Attributes {
  const { instructions, tools, messages, reply } = hide(exchangeOf(attempt));
  return {
    'gen_ai.system_instructions': JSON.stringify([{ type: 'text', content: instructions }]),
    'gen_ai.tool.definitions': JSON.stringify(
      tools.map(({ name, description, schema }) => ({
        type: 'function',
        name,
        description,
        parameters: schema,
      })),
    ),
    'gen_ai.input.messages': JSON.stringify(messages.map(messageOf)),
    'gen_ai.output.messages':
      reply && JSON.stringify([{ ...messageOf(reply), finish_reason: finishReasonOf(attempt) }]),
  };
}
