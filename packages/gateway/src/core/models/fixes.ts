// What the operator should do about a failure, as exactly as the provider's words allow.
import type { Endpoint } from './endpoints.ts';
import { meaningOf, type Failure } from './failures.ts';

const byWords: [RegExp, string][] = [
  [/requires --jinja/, 'Start llama.cpp with --jinja.'],
  [/enable-auto-tool-choice/, 'Start vLLM with --enable-auto-tool-choice and a --tool-call-parser.'],
  [/does not support tools|support tool use/i, 'This model cannot call tools. Choose one that can.'],
  [
    /more system memory|out of memory/i,
    'The model does not fit in memory. Choose a smaller one, or lower contextTokens.',
  ],
  [
    /files' functionality|(image|file) input/i,
    'For attachments of this kind, choose a model that can read them.',
  ],
  [/inference profile/i, 'Name the model by its inference profile, such as "bedrock:us.MODEL_ID".'],
  [
    /\/v1\/responses|'max_completion_tokens' instead/,
    'This model needs the Responses API. Name it as "openai:MODEL_ID" or "azure:DEPLOYMENT", or add provider: "openai" beside baseURL.',
  ],
  [/reasoning_details|thought.signature/i, 'Through OpenRouter, name the model as "openrouter:MODEL_ID".'],
  [/temperature/i, "Take temperature out of this model's settings."],
  [
    /request too large/i,
    "Raise the account's tokens a minute at the provider, or give the agent fewer tools.",
  ],
  [/PROXY/, 'The proxy refused. Check HTTPS_PROXY, or name the host in NO_PROXY.'],
  [/certificate|CERT_/, "Its certificate is not trusted. Name your authority's in NODE_EXTRA_CA_CERTS."],
  [/wrong version number|EPROTO/, 'The server does not speak TLS. Begin baseURL with http://.'],
];

export function fixFor(failure: Failure, { name, baseURL, apiKey, keyVariable }: Endpoint): string {
  const { code, detail = '', status } = failure;
  const exact = byWords.find(([words]) => words.test(detail));
  if (exact) return exact[1];
  const [, provider, id] = /^(.*?):(.*)/s.exec(name) ?? [];
  if (!baseURL) return meaningOf(failure).fix;

  if (code === 'model_key_refused') {
    if (apiKey)
      return `The key in ${keyVariable ?? 'apiKey'} was refused. Check that it is current, is for ${baseURL} and may use "${id}".`;
    return provider === 'bedrock'
      ? `Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and that they may call bedrock:InvokeModelWithResponseStream on "${id}".`
      : `${baseURL} wants a key, and none is set. Give it as apiKey.`;
  }
  if (code === 'model_unreachable') {
    if (/ENOTFOUND|EAI_AGAIN/.test(detail))
      return `The host of ${baseURL} is unknown. Check its spelling, and set HTTPS_PROXY if this network needs a proxy.`;
    const start =
      provider === 'ollama'
        ? 'Start it with "ollama serve"'
        : 'Check that its server runs and the gateway may reach it';
    return `Nothing answers at ${baseURL}. ${start}, or correct baseURL.`;
  }
  if (code === 'model_not_found') {
    if (!/model|deployment/i.test(detail) || (status ?? 0) < 400)
      return `${baseURL} is not this model's API. Check baseURL, which usually ends in /v1, and the model id "${id}".`;
    if (provider === 'ollama') return `Run "ollama pull ${id}". "ollama list" shows what is there.`;
    if (provider === 'azure')
      return `${baseURL} has no deployment "${id}". Give the deployment's name, not the model's.`;
    return `${baseURL} has no model "${id}" for this key. Check the id against the provider's list.`;
  }
  return meaningOf(failure).fix;
}
