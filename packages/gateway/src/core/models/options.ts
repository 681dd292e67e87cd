// What each provider must be told beyond the AI SDK's common call options.
import type { LanguageModelV4, LanguageModelV4Prompt, SharedV4ProviderOptions } from '@ai-sdk/provider';
import type { Endpoint } from './endpoints.ts';

function cacheMark({ provider, modelId }: LanguageModelV4): SharedV4ProviderOptions | undefined {
  if (provider.includes('anthropic') || (provider === 'openrouter' && modelId.startsWith('anthropic/')))
    return { anthropic: { cacheControl: { type: 'ephemeral' } } };
  // Bedrock refuses the mark for a model that has no cache, as the oldest Claudes do not.
  const caches = provider === 'amazon-bedrock' && /claude-(3-7|[a-z]+-\d)/.test(modelId);
  return caches ? { bedrock: { cachePoint: { type: 'default' } } } : undefined;
}

/**
 * Claude caches only up to a mark. One on the instructions serves every thread, and one on the last
 * message the next round. The others cache unasked.
 */
export function markForCache(prompt: LanguageModelV4Prompt, model: LanguageModelV4): LanguageModelV4Prompt {
  const providerOptions = cacheMark(model);
  if (!providerOptions) return prompt;
  return prompt.map((message, index) =>
    message.role === 'system' || index === prompt.length - 1 ? { ...message, providerOptions } : message,
  );
}

export function providerOptionsFor(
  { providerOptions: given = {}, reasoning }: Endpoint,
  { provider }: LanguageModelV4,
  prompt: LanguageModelV4Prompt,
): SharedV4ProviderOptions {
  // Its package ignores the common option.
  if (provider === 'openrouter' && reasoning)
    return { ...given, openrouter: { reasoning: { effort: reasoning }, ...given.openrouter } };

  const [name = '', api] = provider.split('.');
  if (api !== 'responses' || (name !== 'openai' && name !== 'azure')) return given;
  // The package tells a reasoning model by its id, and the name of an Azure deployment says nothing.
  const hasReasoned = prompt.some(
    ({ role, content }) => role === 'assistant' && content.some(({ type }) => type === 'reasoning'),
  );
  const options = {
    // Without storage the package asks for encrypted reasoning, which the history then carries.
    store: false,
    // Nobody would read a summary, and OpenAI refuses one to an organisation that it has not verified.
    reasoningSummary: null,
    ...(name === 'azure' && (reasoning || hasReasoned) && { forceReasoning: true }),
    ...given.openai,
    ...given[name],
  };
  return { ...given, [name]: options };
}
