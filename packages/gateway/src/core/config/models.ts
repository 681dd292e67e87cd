import type { LanguageModelV4, SharedV4ProviderOptions } from '@ai-sdk/provider';

export interface ModelSettings {
  /** The model's whole window, input and output. Default: input is cut to `limits.contextTokens`. */
  contextTokens?: number;
  /** Default: the provider's own. */
  temperature?: number;
  /** How hard the model thinks before it answers. Default: the provider's own. */
  reasoning?: 'none' | 'minimal' | 'low' | 'medium' | 'high' | 'xhigh' | 'max';
  /** Sent with every request to this model. */
  headers?: Record<string, string>;
  /** The AI SDK's options, by provider: `{ anthropic: { effort: 'low' } }`. */
  providerOptions?: SharedV4ProviderOptions;
  /** The server's chat template opens `<think>` itself, so a reply is reasoning up to `</think>`. */
  thinksFirst?: boolean;
}

/** A model with settings. With `provider`, `model` is the bare id; without, `provider:id` or an AI SDK model. */
export interface ConfiguredModel extends ModelSettings {
  provider?: 'anthropic' | 'openai' | 'google' | 'ollama' | 'azure' | 'bedrock' | 'openrouter';
  model: string | LanguageModelV4;
  apiKey?: string;
  baseURL?: string;
}

/** Any OpenAI-compatible endpoint. */
export interface CompatibleModel extends ModelSettings {
  baseURL: string;
  model: string;
  apiKey?: string;
}

export type ModelConfig =
  | `${string}:${string}`
  | (string & {})
  | CompatibleModel
  | ConfiguredModel
  | LanguageModelV4;
