import type { EmbeddingModelV4 } from '@ai-sdk/provider';
import { z } from 'zod';
import type { ConfiguredModel } from '../../../core/config/models.ts';

export type EmbeddingModelConfig =
  | `${string}:${string}`
  | (string & {})
  | ({
      /** `provider:id`. Beside `provider` or `baseURL`, the bare id. */
      model: string;
    } & Pick<ConfiguredModel, 'provider' | 'baseURL' | 'apiKey' | 'headers' | 'providerOptions'>)
  | EmbeddingModelV4;

declare module '../../../core/config/types.ts' {
  interface Agent {
    /** With one, `knowledge` is searched by meaning as well as by words. It is sent every passage and every query. */
    embeddingModel?: EmbeddingModelConfig;
  }
}

/** It is checked as models are, when the search opens. */
export const searchConfig = { embeddingModel: z.unknown() };
