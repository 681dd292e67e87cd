import type { LanguageModelV4 } from '@ai-sdk/provider';
import { upstreamFetch as fetch } from './upstream.ts';
import type { Connection } from './compatible.ts';

export interface Provider {
  baseURL: string;
  /** Where its key may lie. The first is the one that errors name. */
  keyVariables: string[];
  /** The variable by which other tools reroute this provider. */
  urlVariable?: string;
  connect(connection: Connection): Promise<LanguageModelV4>;
}

// Each is always given its base URL and key: left without, the packages read both from the environment.
export const providers = {
  anthropic: {
    baseURL: 'https://api.anthropic.com/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    urlVariable: 'ANTHROPIC_BASE_URL',
    async connect({ model, ...rest }) {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      return createAnthropic({ ...rest, fetch })(model);
    },
  },
  openai: {
    baseURL: 'https://api.openai.com/v1',
    keyVariables: ['OPENAI_API_KEY'],
    urlVariable: 'OPENAI_BASE_URL',
    async connect({ model, ...rest }) {
      const { createOpenAI } = await import('@ai-sdk/openai');
      return createOpenAI({ ...rest, fetch }).responses(model);
    },
  },
  google: {
    baseURL: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'],
    async connect({ model, ...rest }) {
      const { createGoogle } = await import('@ai-sdk/google');
      return createGoogle({ ...rest, fetch })(model);
    },
  },
  ollama: {
    baseURL: 'http://127.0.0.1:11434/v1',
    keyVariables: [],
    connect: async (connection) => (await import('./ollama/index.ts')).connectOllama(connection),
  },
} satisfies Record<string, Provider>;
