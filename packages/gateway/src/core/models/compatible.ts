import { upstreamFetch } from './upstream.ts';

export interface Connection {
  model: string;
  baseURL: string;
  apiKey?: string;
  /** For requests other than the model's calls, which carry them anyway. */
  headers?: Record<string, string>;
  contextTokens?: number;
}

/** OpenAI's reasoning models, also on Azure, refuse `max_tokens`, the only name that many other servers know. */
function nameOutputLimit(body: Record<string, unknown>): Record<string, unknown> {
  if (!/^(o\d|gpt-[5-9])/.test(String(body.model))) return body;
  return { max_completion_tokens: body.max_tokens, ...body, max_tokens: undefined };
}

export async function connectCompatible(
  { model, apiKey, baseURL }: Connection,
  name = 'compatible',
  fetch = upstreamFetch,
) {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const settings = {
    apiKey,
    baseURL,
    name,
    fetch,
    includeUsage: true,
    transformRequestBody: nameOutputLimit,
  };
  return createOpenAICompatible(settings).chatModel(model);
}
