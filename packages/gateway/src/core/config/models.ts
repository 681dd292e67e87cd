import type { LanguageModelV4, SharedV4ProviderOptions } from '@ai-sdk/provider';

export interface ModelSettings {
  /** The model's whole window, input and output. It replaces `limits.contextTokens`. */
  contextTokens?: number;
  /** From 0 to 2. Many reasoning models take none, and it is then left out. Default: the provider's. */
  temperature?: number;
  /**
   * How hard the model thinks, from `none` through `minimal`, `low`, `medium`, `high` and `xhigh` to `max`.
   * Default: the provider's.
   */
  reasoning?: 'none' | 'minimal' | 'low' | 'medium' | 'high' | 'xhigh' | 'max';
  /** Sent with every request to this model. */
  headers?: Record<string, string>;
  /**
   * The AI SDK's options, under the provider's name. For a compatible server that is `compatible`, and unknown
   * fields go into the request's body.
   */
  providerOptions?: SharedV4ProviderOptions;
  /**
   * Set it when the server's chat template opens `<think>` itself. Otherwise that reasoning streams to the user
   * until `</think>` takes it back.
   */
  thinksFirst?: boolean;
}

/** A model with settings. With `provider`, `model` is the bare id; without, `provider:id` or an AI SDK model. */
export interface ConfiguredModel extends ModelSettings {
  /**
   * The API that is spoken at `baseURL`. Default: OpenAI-compatible, but Ollama's for an Ollama, and `openai`
   * for GPT-5 and later at OpenAI.
   */
  provider?: 'anthropic' | 'openai' | 'google' | 'ollama' | 'azure' | 'bedrock' | 'openrouter';
  /** `provider:id` or an AI SDK model. Beside `provider` or `baseURL`, the bare id. */
  model: string | LanguageModelV4;
  /**
   * A key from the environment goes only to its provider's own hosts, so another `baseURL` needs this. Default:
   * from the environment.
   */
  apiKey?: string;
  /** Where the API is. Default: the provider's. */
  baseURL?: string;
}

/** Any OpenAI-compatible endpoint. */
export interface CompatibleModel extends Omit<ConfiguredModel, 'provider'> {
  baseURL: string;
  model: string;
}

export type ModelConfig =
  | `${string}:${string}`
  | (string & {})
  | CompatibleModel
  | ConfiguredModel
  | LanguageModelV4;
