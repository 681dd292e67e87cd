// The embedding model that the config names, at any provider.
import { APICallError, type EmbeddingModelV4, type SharedV4ProviderOptions } from '@ai-sdk/provider';
import type { Connection } from '../../../core/models/compatible.ts';
import { readEndpoints, type Endpoint } from '../../../core/models/endpoints.ts';
import { openAzure, openBedrock } from '../../../core/models/providers.ts';
import { upstreamFetch as fetch } from '../../../core/models/upstream.ts';
import { within } from '../../../core/util/deadline.ts';
import { ConfigError } from '../../../core/util/errors.ts';
import { hider } from '../../../core/util/hide.ts';
import { keyHider } from '../../../shared/headers.ts';
import { quantize, type Vector } from './vectors.ts';

type Use = 'query' | 'passage';

export interface Embedder {
  /** Differs wherever the vectors would. */
  name: string;
  embed(texts: string[], use: Use, signal: AbortSignal, ms?: number): Promise<Vector[]>;
}

/** What Text Embeddings Inference takes by default. So many passages are also within OpenAI's 300,000 tokens. */
export const mostAtOnce = 32;
/** Cohere takes 2,048. */
const mostChars = 2000;
/** A local model may have to load first, and then read a batch without a GPU. */
export const patienceMs = 120_000;
/** How servers refuse too many texts, or too long a one. llama.cpp does so with a 500. */
const tooMuch = new Set([400, 413, 422, 500]);

async function compatible({ model, ...settings }: Connection): Promise<EmbeddingModelV4> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({ ...settings, name: 'compatible', fetch }).embeddingModel(model);
}

const connectors: Record<string, (connection: Connection) => Promise<EmbeddingModelV4>> = {
  compatible,
  openrouter: compatible,
  ollama: (given) => compatible({ ...given, baseURL: given.baseURL.replace(/(\/v1|\/api)?\/*$/, '/v1') }),
  openai: async ({ model, ...settings }) =>
    (await import('@ai-sdk/openai')).createOpenAI({ ...settings, fetch }).embeddingModel(model),
  google: async ({ model, ...settings }) =>
    (await import('@ai-sdk/google')).createGoogle({ ...settings, fetch }).embeddingModel(model),
  azure: async (connection) => (await openAzure(connection)).embeddingModel(connection.model),
  bedrock: async (connection) => (await openBedrock(connection)).embeddingModel(connection.model),
};

/** Some models embed a question and its answer differently. */
function optionsFor(use: Use, given: SharedV4ProviderOptions = {}): SharedV4ProviderOptions {
  const [taskType, inputType] =
    use === 'query' ? ['RETRIEVAL_QUERY', 'search_query'] : ['RETRIEVAL_DOCUMENT', 'search_document'];
  return {
    ...given,
    google: { taskType, ...given.google },
    amazonBedrock: { inputType, ...given.bedrock, ...given.amazonBedrock },
  };
}

type Connected = Pick<Endpoint, 'name' | 'apiKey' | 'headers' | 'providerOptions'> & {
  connect(): Promise<EmbeddingModelV4>;
};

function read(config: unknown, path: string): Connected {
  if (typeof config === 'object' && config && 'doEmbed' in config) {
    const model = config as EmbeddingModelV4;
    return { name: `${model.provider}:${model.modelId}`, connect: async () => model };
  }
  if (Array.isArray(config))
    throw new ConfigError(`${path} must be one model: another's vectors could not be compared with its own.`);
  const endpoint = readEndpoints(config, path)[0]!;
  const { name, baseURL, apiKey } = endpoint;
  const [provider = ''] = name.split(':');
  const connector = connectors[provider];
  if (!connector || !baseURL)
    throw new ConfigError(`${path} must be an embedding model, such as "openai:text-embedding-3-small".`);
  return {
    ...endpoint,
    connect: () => connector({ model: name.slice(provider.length + 1), baseURL, apiKey }),
  };
}

/** Throws a `ConfigError` for a wrong `config`, which stands at `path` in the gateway's config. */
export function createEmbedder(config: unknown, path: string): Embedder {
  const connected = read(config, path);
  const { name, apiKey = '', headers, providerOptions } = connected;
  let model: Promise<EmbeddingModelV4> | undefined;

  async function call(values: string[], use: Use, signal: AbortSignal, ms: number): Promise<Vector[]> {
    const served = await (model ??= connected.connect());
    const inParts = async (size: number): Promise<Vector[]> => {
      const vectors: Vector[] = [];
      for (let start = 0; start < values.length; start += size)
        vectors.push(...(await call(values.slice(start, start + size), use, signal, ms)));
      return vectors;
    };
    const most = Math.min(mostAtOnce, (await served.maxEmbeddingsPerCall) ?? Infinity);
    if (values.length > most) return inParts(most);
    try {
      const { embeddings } = await within(ms, signal, async (abortSignal) =>
        served.doEmbed({ values, headers, abortSignal, providerOptions: optionsFor(use, providerOptions) }),
      );
      if (embeddings.length !== values.length || embeddings.some(({ length }) => length === 0))
        throw new Error(`${name} did not give an embedding for each text.`);
      return embeddings.map(quantize);
    } catch (error) {
      if (use === 'passage' && APICallError.isInstance(error) && tooMuch.has(error.statusCode!)) {
        const [text = ''] = values;
        if (values.length > 1) return inParts(Math.ceil(values.length / 2));
        if (text.length > 200) return call([text.slice(0, text.length / 2).toWellFormed()], use, signal, ms);
      }
      throw keyHider(headers)(hider(apiKey)(error));
    }
  }

  return {
    name: JSON.stringify([name, providerOptions]),
    embed: (texts, use, signal, ms = patienceMs) =>
      call(
        texts.map((text) => text.slice(0, mostChars).toWellFormed()),
        use,
        signal,
        ms,
      ),
  };
}
