import type { ErrorKind } from '@agent-run/protocol';
import { retryAfterMs } from '../util/backoff.ts';
import { isRecord } from '../util/json.ts';

interface Meaning {
  kind: ErrorKind;
  /** Whether the same request may well succeed a moment later. */
  passing?: true;
  /** For the user. */
  message: string;
  /** For the operator. */
  fix: string;
}

const tellOwner = 'Please tell the owner of this site.';

const meanings = {
  model_timeout: {
    kind: 'timeout',
    passing: true,
    message: 'The model took too long to answer. Try again.',
    fix: 'If this model is slow to start or thinks in silence, raise limits.firstTokenMs and limits.idleMs.',
  },
  model_unreachable: {
    kind: 'network',
    passing: true,
    message: 'The model could not be reached. Try again in a moment.',
    fix: 'Check its baseURL, that its server is running, and that the gateway may connect to it.',
  },
  model_cut_off: {
    kind: 'network',
    passing: true,
    message: "The model's reply broke off before its end. Try again.",
    fix: 'If this keeps happening, check any proxy on the way, and that baseURL is a streaming API.',
  },
  model_rate_limited: {
    kind: 'rate_limit',
    passing: true,
    message: 'The model is getting too many requests. Try again later.',
    fix: 'Raise the rate limit at the provider, or add a fallback model.',
  },
  model_quota: {
    kind: 'rate_limit',
    message: `The model's allowance is used up. ${tellOwner}`,
    fix: "Check the account's credit, billing and spending limit at the provider.",
  },
  model_unavailable: {
    kind: 'model_error',
    passing: true,
    message: 'The model is not working right now. Try again in a moment.',
    fix: "Check the provider's status, or add a fallback model.",
  },
  model_loading: {
    kind: 'model_error',
    passing: true,
    message: 'The model is still starting. Try again in a moment.',
    fix: 'Wait until its server has loaded it, or raise limits.firstTokenMs.',
  },
  model_unreadable: {
    kind: 'model_error',
    message: `The model's reply could not be read. ${tellOwner}`,
    fix: "Check that baseURL is a model's streaming API, and any proxy on the way.",
  },
  model_call_as_text: {
    kind: 'model_error',
    message: 'The model could not use its tools. Try again, or put it another way.',
    fix: 'It writes its calls as text. Turn on tool calling in its server (llama.cpp: --jinja; vLLM: --enable-auto-tool-choice and --tool-call-parser), or use a model that is made for tools.',
  },
  model_key_refused: {
    kind: 'model_error',
    message: `The assistant has no access to its model. ${tellOwner}`,
    fix: 'The provider refused the key. Check that it is current and may use this model.',
  },
  model_not_found: {
    kind: 'model_error',
    message: `The assistant's model was not found. ${tellOwner}`,
    fix: 'Check the model id and the baseURL, which usually ends in /v1. For Ollama, pull the model first.',
  },
  model_bad_request: {
    kind: 'model_error',
    message: 'The model could not take this request. Try a new conversation, or tell the owner of this site.',
    fix: "Check providerOptions, limits.outputTokens, the tools' schemas, and that this model can call tools.",
  },
  model_context_full: {
    kind: 'model_error',
    message: 'This is too long for the model. Send less, or start a new conversation.',
    fix: "Set contextTokens on this model to its window's size.",
  },
  model_refused: {
    kind: 'model_error',
    message: 'The model declined to answer this. Put it another way, or start a new conversation.',
    fix: "The model or its provider's content filter declined the request.",
  },
  model_empty: {
    kind: 'model_error',
    message: 'The model gave no answer. Try again, or put it another way.',
    fix: 'If this keeps happening, check that this model can call tools, and its thinksFirst setting.',
  },
  model_output_limit: {
    kind: 'model_error',
    message: 'The model ran out of room before it could answer. Try asking for less at once.',
    fix: "Raise limits.outputTokens, or lower this model's reasoning effort.",
  },
} satisfies Record<string, Meaning>;

export interface Failure {
  code: keyof typeof meanings;
  /** What happened, often in the provider's words, which can quote the key or the conversation. */
  detail?: string;
  status?: number;
  retryAfterMs?: number;
  /** The tokens after which the reply met the end of the window. */
  window?: number;
  /** Where an error of no provider's making was thrown. */
  frames?: string;
}

export const meaningOf = ({ code }: Failure): Meaning => meanings[code];

export function retryAfter(headers: unknown, body: string): number | undefined {
  const { 'retry-after-ms': ms, 'retry-after': after } = isRecord(headers) ? headers : {};
  const waits = [
    Number.parseFloat(String(ms)),
    retryAfterMs(typeof after === 'string' ? after : null) ?? NaN,
    // Google sends no header, but a RetryInfo among the error's details.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  return waits.find((wait) => wait >= 0);
}

const quota = /insufficient_quota|credit balance is too low|insufficient balance|billing_(error|hard_limit)/i;
const tooLong =
  /context[ _-]?(length|window|size|limit)|(prompt|input) is too long|input token count|maximum prompt length|reduce the length|request too large|too many input tokens|max_new_tokens`? must be/i;
/** llama.cpp says these with a 500, and OpenRouter with a 404. */
const unsupported =
  /(image|audio|file) input|support (image|vision|multimodal|tool)|not a multimodal|failed to (load|decode) image|unsupported content|requires --jinja/i;
const filtered = /content_filter|content_policy|content management policy|flagged as/i;
const badKey = /api[ _]key[ _](not valid|invalid|expired)|invalid_api_key|authentication_error/i;
const badModel =
  /model_not_found|not a valid model|model identifier is invalid|model not exist|invalid.model|unknown model/i;
const offline = /ERR_PROXY|ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|UND_ERR|fetch failed|cannot connect/i;
const brokeOff = /without a finish reason|process successful response|terminated/i;

function codeFor(status: number | undefined, words: string): Failure['code'] {
  if (status === 402 || quota.test(words)) return 'model_quota';
  // Waiting does not help a request that is larger than the account's tokens a minute.
  if (status === 429 && !/request too large/i.test(words)) return 'model_rate_limited';
  // Google refuses a key with a 400.
  if (status === 401 || status === 403 || badKey.test(words)) return 'model_key_refused';
  if (badModel.test(words)) return 'model_not_found';
  if (status === 413 || tooLong.test(words)) return 'model_context_full';
  if (unsupported.test(words)) return 'model_bad_request';
  if (status === 503 && /loading model|model is (currently )?loading/i.test(words)) return 'model_loading';
  if (filtered.test(words)) return 'model_refused';
  if (status === 408 || status === 504) return 'model_timeout';
  // Groq answers a malformed call by its own model with a 400, though the request was sound.
  if (status && (status === 409 || status >= 500 || words.includes('tool_use_failed')))
    return 'model_unavailable';
  if (status && status >= 300)
    return status < 400 || status === 404 || status === 405 ? 'model_not_found' : 'model_bad_request';
  if (/rate[ _]limit/i.test(words)) return 'model_rate_limited';
  if (brokeOff.test(words)) return 'model_cut_off';
  if (offline.test(words)) return 'model_unreachable';
  return /invalid_request|AI_(InvalidArgument|InvalidPrompt|Unsupported|Load)/.test(words)
    ? 'model_bad_request'
    : 'model_unavailable';
}

const textIn = (value: unknown) => (typeof value === 'string' ? value : '');

/** Reads whatever a provider package threw or streamed: its own errors, or the provider's JSON as it came. */
export function classify(thrown: unknown): Failure {
  const error = isRecord(thrown) ? thrown : { message: String(thrown) };
  // A chunk that the package could not read. Its message quotes the chunk, which may be part of the answer.
  if (/^AI_(JSONParse|TypeValidation)/.test(textIn(error.name))) {
    const reported = isRecord(error.value) && error.value.error;
    return reported
      ? classify(reported)
      : { code: 'model_unavailable', detail: 'It sent an unreadable chunk.' };
  }

  const status = [error.statusCode, error.status, error.code]
    .map(Number)
    .find((code) => code >= 200 && code < 600);
  const body = textIn(error.responseBody) || JSON.stringify(error.data ?? '');
  const cause = isRecord(error.cause) ? textIn(error.cause.code) : '';
  // Servers whose errors the package cannot parse leave it only the status text.
  const reported = /"(?:message|error|detail)":\s*"((?:[^"\\]|\\.){1,400})/.exec(body)?.[1];
  const detail = (error.data ? undefined : reported) ?? textIn(error.message);
  const words = [error.name, error.type, error.code, cause, detail, body].map(textIn).join(' ');
  return {
    code: codeFor(status, words),
    detail: cause && !detail.includes(cause) ? `${detail} (${cause})` : detail,
    status,
    retryAfterMs: retryAfter(error.responseHeaders, body),
    frames:
      'url' in error
        ? undefined
        : textIn(error.stack)
            .match(/^ {4}at .*/gm)
            ?.join('\n'),
  };
}
