import type { LanguageModelV4 } from '@ai-sdk/provider';
import { z } from 'zod';
import { ConfigError } from '../util/errors.ts';
import type { ModelSettings } from '../config/models.ts';
import type { Lessons } from './origin.ts';
import { providers, type Provider } from './providers.ts';
import type { ServedModel } from './types.ts';

/** One entry of an agent's list of models, checked. */
export interface Endpoint extends ModelSettings {
  /** `provider:id`. Signatures go back only to the model of the same name. */
  name: string;
  /** Its place in the config, for the operator. */
  path: string;
  baseURL?: string;
  apiKey?: string;
  /** Where the key came from, if not from the config. */
  keyVariable?: string;
  model: Promise<ServedModel>;
  /** What its refusals have said of its sizes, so that not every thread is refused once. */
  sizes?: { lessons: Lessons; until: number };
}

const providerNames = Object.keys(providers).join(', ');
const forms = `Use "provider:model-id" (${providerNames}), { baseURL, model } or an AI SDK model.`;

function isLanguageModel(value: unknown): value is LanguageModelV4 {
  return typeof value === 'object' && value !== null && 'doStream' in value;
}

function isPlainURL(text: string): boolean {
  const url = URL.parse(text);
  return !!url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash);
}

const urlFix =
  'must be an http(s) URL with no password or query, such as "http://127.0.0.1:8000/v1". A key goes in apiKey.';
const keyFix = 'must be the key alone, on one line. If it comes from a variable, check that it is set.';
const modelFix = `must name a model. ${forms}`;
const sizeFix = "must be the model's window as a whole number of tokens, at least 1024.";
const optionsFix = 'must hold options by provider, such as { anthropic: { effort: "low" } }.';
const temperatureFix = 'must be a number from 0 to 2.';
const efforts = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
const headersFix =
  'must hold headers by name, each a text on one line. If one comes from a variable, check that it is set.';
const keyPattern = /^[ -~]+$/;

const fields = {
  provider: z.string(`must be one of ${providerNames}.`).optional(),
  model: z.union([z.string().trim().min(1, modelFix), z.custom<LanguageModelV4>(isLanguageModel)], modelFix),
  baseURL: z.string(urlFix).trim().refine(isPlainURL, urlFix).optional(),
  apiKey: z.string(keyFix).trim().regex(keyPattern, keyFix).optional(),
  contextTokens: z.int(sizeFix).min(1024, sizeFix).optional(),
  temperature: z.number(temperatureFix).min(0, temperatureFix).max(2, temperatureFix).optional(),
  reasoning: z.enum(efforts, `must be one of ${efforts.join(', ')}.`).optional(),
  headers: z
    .record(
      z
        .string()
        .regex(/^[\w-]+$/)
        .toLowerCase(),
      z.string(headersFix).trim().regex(keyPattern, headersFix),
      headersFix,
    )
    .optional(),
  providerOptions: z.record(z.string(), z.record(z.string(), z.any(), optionsFix), optionsFix).optional(),
  thinksFirst: z.boolean('must be true or false.').optional(),
};

const entrySchema = z.strictObject(fields, {
  error: (issue) =>
    issue.code === 'unrecognized_keys'
      ? `has no setting "${issue.keys[0]}". Its settings are ${Object.keys(fields).join(', ')}.`
      : modelFix,
});

type Entry = z.infer<typeof entrySchema>;
type Address = Pick<Endpoint, 'name' | 'baseURL' | 'apiKey' | 'keyVariable' | 'model'>;

function fromObject(model: LanguageModelV4, entry: Entry, path: string): Address {
  const version: string = model.specificationVersion;
  if (version !== 'v4' && version !== 'v3') {
    throw new ConfigError(
      `${path} is an AI SDK model of specification ${version}. Update its provider package to one for AI SDK 7.`,
    );
  }
  const misplaced = (['provider', 'baseURL', 'apiKey'] as const).find((field) => entry[field]);
  if (misplaced) {
    throw new ConfigError(
      `${path}.${misplaced} has no effect on an AI SDK model. Set it where that model is created.`,
    );
  }
  return { name: `${model.provider}:${model.modelId}`, model: Promise.resolve(model) };
}

function isOwnHost(address: string, { baseURL, hosts }: Provider): boolean {
  const url = URL.parse(address);
  if (typeof baseURL === 'string') return url?.origin === new URL(baseURL).origin;
  return url?.protocol === 'https:' && !!hosts?.test(url.hostname);
}

function usualAddress({ baseURL }: Provider, path: string): string {
  if (typeof baseURL === 'string') return baseURL;
  const address = baseURL.read();
  if (address && isPlainURL(address)) return address;
  throw new ConfigError(
    `${path} needs an address. Set ${baseURL.variable} in the environment, or give { provider, model, baseURL }.`,
  );
}

function keyFromEnvironment(
  provider: Provider,
  baseURL: string,
  path: string,
): Pick<Address, 'apiKey' | 'keyVariable'> {
  const [usual] = provider.keyVariables;
  if (!usual) return {};
  if (!isOwnHost(baseURL, provider)) {
    throw new ConfigError(
      `${path}.apiKey is missing. ${usual} is never sent to another baseURL, so give the key for ${baseURL} here.`,
    );
  }
  for (const keyVariable of provider.keyVariables) {
    const apiKey = process.env[keyVariable]?.trim();
    if (!apiKey) continue;
    if (keyPattern.test(apiKey)) return { apiKey, keyVariable };
    throw new ConfigError(`${path} cannot use ${keyVariable}: it must be the key alone, on one line.`);
  }
  if (provider.signs?.()) return {};
  const variables = provider.signs ? `${usual}, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY,` : usual;
  throw new ConfigError(
    `${path} needs a key. Set ${variables} in the environment, or give { model, apiKey }.`,
  );
}

function fromProvider(name: string, model: string, entry: Entry, path: string): Address {
  const provider = new Map<string, Provider>(Object.entries(providers)).get(name);
  if (!provider) throw new ConfigError(`${path} names the unknown provider "${name}". ${forms}`);
  if (!model) throw new ConfigError(`${path} has no model id. Write "${name}:model-id".`);

  const baseURL = entry.baseURL ?? usualAddress(provider, path);
  const { apiKey, keyVariable } = entry.apiKey
    ? { apiKey: entry.apiKey }
    : keyFromEnvironment(provider, baseURL, path);
  // Following the variable would send the key to a host that the config does not name; ignoring it would
  // take the conversation past a proxy that the operator counts on.
  const rerouted = provider.urlVariable && process.env[provider.urlVariable];
  if (rerouted && !entry.baseURL && URL.parse(rerouted)?.origin !== new URL(baseURL).origin) {
    throw new ConfigError(
      `${path} does not follow ${provider.urlVariable}, which is set. Unset it, or give { provider: "${name}", model, baseURL, apiKey }.`,
    );
  }
  return {
    name: `${name}:${model}`,
    baseURL,
    keyVariable,
    apiKey,
    model: provider.connect({
      model,
      baseURL,
      apiKey,
      headers: entry.headers,
      contextTokens: entry.contextTokens,
    }),
  };
}

function addressOf(entry: Entry, path: string): Address {
  const { provider, model, baseURL, apiKey } = entry;
  if (typeof model !== 'string') return fromObject(model, entry, path);
  if (provider !== undefined) return fromProvider(provider, model, entry, path);
  // Ollama's compatible API would cut long requests in silence.
  if (baseURL && new URL(baseURL).port === '11434') return fromProvider('ollama', model, entry, path);
  // Over Chat Completions, OpenAI's newest models refuse tools while they reason.
  if (baseURL && apiKey && isOwnHost(baseURL, providers.openai) && /^gpt-[5-9](?!.*search)/.test(model))
    return fromProvider('openai', model, entry, path);
  if (baseURL) {
    const connection = { model, baseURL, apiKey, headers: entry.headers, contextTokens: entry.contextTokens };
    const connected = import('./ollama/detect.ts').then(({ connectUnknown }) => connectUnknown(connection));
    return { name: `compatible:${model}`, apiKey, model: connected };
  }
  const colon = model.indexOf(':');
  if (colon < 0) throw new ConfigError(`${path} is "${model}", which names no provider. ${forms}`);
  return fromProvider(model.slice(0, colon), model.slice(colon + 1).trim(), entry, path);
}

function readEndpoint(config: unknown, path: string): Endpoint {
  const bare = typeof config === 'string' || isLanguageModel(config);
  const { data: entry, error } = entrySchema.safeParse(bare ? { model: config } : config);
  if (!entry) {
    const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0]!;
    throw new ConfigError(`${[path, ...(bare ? [] : issue.path)].join('.')} ${issue.message}`);
  }
  const address = addressOf(entry, path);
  // The package loads while the gateway starts. If it cannot, the first turn reports that.
  address.model.catch(() => {});
  return { ...entry, ...address, path };
}

export function readEndpoints(config: unknown, path: string): Endpoint[] {
  if (!Array.isArray(config)) return [readEndpoint(config, path)];
  if (config.length === 0) throw new ConfigError(`${path} is an empty list. ${forms}`);
  return config.map((entry, index) => readEndpoint(entry, `${path}[${index}]`));
}
