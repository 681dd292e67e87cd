import { providers, type Provider } from '../../core/models/providers.ts';
import { CliError } from '../../shared/command.ts';

export interface StarterModel {
  /** The expression that goes into the config. */
  source: string;
  /** The variables that hold its address and key. */
  variables?: string[];
  /** What is left for the user to do. */
  step?: string;
}

const known: Record<string, Provider> = providers;
export const providerNames = Object.keys(known).join(', ');

const variablesOf = ({ baseURL, keyVariables }: Provider): string[] => [
  ...(typeof baseURL === 'string' ? [] : [baseURL.variable]),
  ...keyVariables.slice(0, 1),
];

export const literal = (text: string): string =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;

function compatible(baseURL: string, model?: string): StarterModel {
  if (!URL.canParse(baseURL) || !/^https?:\/\//.test(baseURL)) {
    throw new CliError(`--base-url takes an http or https URL, such as http://localhost:8080/v1.`, 2);
  }
  if (!model)
    throw new CliError('--base-url needs --model, with the name that the API has for the model.', 2);
  return {
    source: `{ baseURL: ${literal(baseURL)}, model: ${literal(model)}, apiKey: process.env.MODEL_API_KEY || undefined }`,
    variables: ['MODEL_API_KEY'],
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
        Object.entries(known)
          .map(
            ([name, provider]) =>
              `       ${`${name}:MODEL`.padEnd(17)} ${variablesOf(provider).join(', ') || 'no key'}\n`,
          )
          .join('') +
        '     Until then the agent uses ollama:qwen3, which needs Ollama on this machine.',
    };
  }
  const [, provider = '', id] = /^(\w+):(.+)$/.exec(model) ?? [];
  if (!Object.hasOwn(known, provider)) {
    throw new CliError(
      `--model takes PROVIDER:MODEL, where PROVIDER is one of ${providerNames}; not "${model}".\n` +
        'For any other OpenAI-compatible API, add --base-url.',
      2,
    );
  }
  const chosen = known[provider]!;
  const variables = variablesOf(chosen);
  const values = variables.length > 1 ? 'values' : 'key';
  return {
    source: literal(model),
    variables,
    step:
      variables.length > 0
        ? `Put your ${values} in .env, after ${variables.join('= and ')}=`
        : `Have Ollama running, with the model: ollama pull ${id}`,
  };
}
