import type { LanguageModelV4, ProviderV4 } from '@ai-sdk/provider';
import { upstreamFetch as fetch } from './upstream.ts';
import type { Connection } from './compatible.ts';

export interface Provider {
  /** Its address, or the variable that its address is made from. */
  baseURL: string | { variable: string; read(): string | undefined };
  /** Its own hosts, where it has many. */
  hosts?: RegExp;
  /** Whether the environment holds something that serves in place of a key. */
  signs?(): boolean;
  /** Where its key may lie. The first is the one that errors name. */
  keyVariables: string[];
  /** The variable by which other tools reroute this provider. */
  urlVariable?: string;
  connect(connection: Connection): Promise<LanguageModelV4>;
}

const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;
const awsRegion = (): string | undefined => variable('AWS_REGION') ?? variable('AWS_DEFAULT_REGION');

export async function openAzure({ apiKey, baseURL }: Connection): Promise<ProviderV4> {
  const { createAzure } = await import('@ai-sdk/azure');
  // The portal shows a resource's address without the API's path.
  return createAzure({ apiKey, baseURL: baseURL.replace(/(\.azure\.com)\/?$/, '$1/openai'), fetch });
}

export async function openBedrock({ apiKey = '', baseURL }: Connection): Promise<ProviderV4> {
  const { createAmazonBedrock } = await import('@ai-sdk/amazon-bedrock');
  const region = /bedrock-runtime(?:-fips)?\.([\w-]+)/.exec(baseURL)?.[1] ?? awsRegion();
  return createAmazonBedrock({ apiKey, baseURL, region, fetch });
}

// Each is always given its base URL and key: left without, the packages read both from the environment.
export const providers = {
  anthropic: {
    baseURL: 'https://api.anthropic.com/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    urlVariable: 'ANTHROPIC_BASE_URL',
    async connect({ model, apiKey, baseURL }): Promise<LanguageModelV4> {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      return createAnthropic({ apiKey, baseURL, fetch })(model);
    },
  },
  openai: {
    baseURL: 'https://api.openai.com/v1',
    keyVariables: ['OPENAI_API_KEY'],
    urlVariable: 'OPENAI_BASE_URL',
    async connect({ model, apiKey, baseURL }): Promise<LanguageModelV4> {
      const { createOpenAI } = await import('@ai-sdk/openai');
      return createOpenAI({ apiKey, baseURL, fetch }).responses(model);
    },
  },
  google: {
    baseURL: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
    async connect({ model, apiKey, baseURL }): Promise<LanguageModelV4> {
      const { createGoogle } = await import('@ai-sdk/google');
      return createGoogle({ apiKey, baseURL, fetch })(model);
    },
  },
  ollama: {
    baseURL: 'http://127.0.0.1:11434/v1',
    keyVariables: [],
    connect: async (connection) => (await import('./ollama/index.ts')).connectOllama(connection),
  },
  azure: {
    baseURL: {
      variable: 'AZURE_RESOURCE_NAME',
      read() {
        const resource = variable('AZURE_RESOURCE_NAME');
        return resource ? `https://${resource}.openai.azure.com/openai` : variable('AZURE_OPENAI_ENDPOINT');
      },
    },
    hosts: /^[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.com$/,
    keyVariables: ['AZURE_API_KEY', 'AZURE_OPENAI_API_KEY'],
    connect: async (connection): Promise<LanguageModelV4> =>
      (await openAzure(connection)).languageModel(connection.model),
  },
  bedrock: {
    baseURL: {
      variable: 'AWS_REGION',
      read: () => awsRegion() && `https://bedrock-runtime.${awsRegion()}.amazonaws.com`,
    },
    hosts: /(^|\.)bedrock-runtime(-fips)?\.[a-z]+(-[a-z]+)+-\d\.(vpce\.)?amazonaws\.(com|com\.cn|eu)$/,
    keyVariables: ['AWS_BEARER_TOKEN_BEDROCK'],
    urlVariable: 'AWS_ENDPOINT_URL_BEDROCK_RUNTIME',
    signs: () => !!variable('AWS_ACCESS_KEY_ID') && !!variable('AWS_SECRET_ACCESS_KEY'),
    connect: async (connection): Promise<LanguageModelV4> =>
      (await openBedrock(connection)).languageModel(connection.model),
  },
  openrouter: {
    baseURL: 'https://openrouter.ai/api/v1',
    keyVariables: ['OPENROUTER_API_KEY'],
    async connect({ model, apiKey, baseURL }): Promise<LanguageModelV4> {
      const { createOpenRouter } = await import('@openrouter/ai-sdk-provider');
      return createOpenRouter({ apiKey, baseURL, fetch, compatibility: 'strict' }).chat(model);
    },
  },
} satisfies Record<string, Provider>;
