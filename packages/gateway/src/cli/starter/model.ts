import { CliError } from '../../shared/command.ts';

export interface StarterModel {
  /** The expression that goes into the config. */
  source: string;
  /** The variable that holds its key. */
  key?: string;
  /** What is left for the user to do. */
  step?: string;
}

const keys: Record<string, string | undefined> = {
  anthropic: 'ANTHROPIC_API_KEY',
  openai: 'OPENAI_API_KEY',
  google: 'GOOGLE_GENERATIVE_AI_API_KEY',
  ollama: undefined,
};

const literal = (text: string) => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;

function compatible(baseURL: string, model?: string): StarterModel {
  if (!URL.canParse(baseURL) || !/^https?:\/\//.test(baseURL)) {
    throw new CliError(`--base-url takes an http or https URL, such as http://localhost:8080/v1.`, 2);
  }
  if (!model)
    throw new CliError('--base-url needs --model, with the name that the API has for the model.', 2);
  return {
    source: `{ baseURL: ${literal(baseURL)}, model: ${literal(model)}, apiKey: process.env.MODEL_API_KEY || undefined }`,
    key: 'MODEL_API_KEY',
    step: 'If the API needs a key, put it in .env, after MODEL_API_KEY=',
  };
}

export function starterModel(model?: string, baseURL?: string): StarterModel {
  if (baseURL) return compatible(baseURL, model);
  if (!model) {
    // A local model, so that the gateway starts and no key that merely lies in the environment is spent.
    return {
      source: "process.env.AGENT_RUN_MODEL || 'ollama:qwen3'",
      step:
        'Choose a model: add AGENT_RUN_MODEL=PROVIDER:MODEL to .env, and the key of its provider.\n' +
        Object.entries(keys)
          .map(([provider, key]) => `       ${`${provider}:MODEL`.padEnd(16)} ${key ?? 'no key'}\n`)
          .join('') +
        '     Until then the agent uses ollama:qwen3, which needs Ollama on this machine.',
    };
  }
  const [, provider = '', id] = /^(\w+):(.+)$/.exec(model) ?? [];
  if (!Object.hasOwn(keys, provider)) {
    throw new CliError(
      `--model takes PROVIDER:MODEL, where PROVIDER is one of ${Object.keys(keys).join(', ')}; not "${model}".\n` +
        'For any other OpenAI-compatible API, add --base-url.',
      2,
    );
  }
  const key = keys[provider];
  return {
    source: literal(model),
    key,
    step: key
      ? `Put your key in .env, after ${key}=`
      : `Have Ollama running, with the model: ollama pull ${id}`,
  };
}
