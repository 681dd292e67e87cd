// Ollama's OpenAI-compatible API can neither set the window nor tell it, so this speaks its own.
import { ReadableStream as WebStream } from 'node:stream/web';
import {
  APICallError,
  UnsupportedFunctionalityError,
  type LanguageModelV4CallOptions,
} from '@ai-sdk/provider';
import type { ServedModel } from '../types.ts';
import { upstreamFetch } from '../upstream.ts';
import { connectCompatible, type Connection } from '../compatible.ts';
import { chatParts, chatRequest } from './chat.ts';
import { ollamaSchema } from './schema.ts';

/** Room for a long result and 25,000 tokens of reasoning. Each token of it costs memory. */
const usualWindow = 32_768;
/** Ollama's own default on most machines. */
const smallestWindow = 4096;
const lookMs = 5000;
const outOfMemory = /more system memory|out of memory|unable to allocate|failed to allocate/i;

interface Card {
  capabilities?: string[];
  parameters?: string;
  model_info?: Record<string, unknown>;
}

interface Running {
  models?: { name: string; context_length?: number }[];
}

const withTag = (name: string): string => (name.includes(':') ? name : `${name}:latest`).toLowerCase();

export function connectOllama(connection: Connection): ServedModel {
  const { model, apiKey, contextTokens } = connection;
  const root = connection.baseURL.replace(/(\/v1|\/api)?\/*$/, '');
  const headers = {
    'content-type': 'application/json',
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...connection.headers,
  };
  let card: Card | undefined;
  /** A proxy in front may pass on `/v1` alone. */
  let onlyCompatible = false;
  let window = contextTokens ?? usualWindow;
  let affordable = Infinity;

  async function call(path: string, signal: AbortSignal | undefined, body?: object): Promise<Response> {
    const url = `${root}/api/${path}`;
    const method = body ? 'POST' : 'GET';
    const response = await upstreamFetch(url, { method, headers, body: JSON.stringify(body), signal });
    if (response.ok) return response;
    throw new APICallError({
      url,
      message: response.statusText,
      requestBodyValues: undefined,
      statusCode: response.status,
      responseHeaders: Object.fromEntries(response.headers),
      responseBody: await response.text(),
    });
  }

  async function readCard(signal: AbortSignal): Promise<void> {
    try {
      card = (await (await call('show', signal, { model })).json()) as Card;
      onlyCompatible = false;
    } catch (error) {
      // Any other fault is the chat's to meet and report.
      onlyCompatible = APICallError.isInstance(error)
        ? [403, 404, 405].includes(error.statusCode!) && !/model\W.*not found/.test(error.responseBody!)
        : error instanceof SyntaxError;
    }
  }

  function refuseUnreadable({ prompt }: LanguageModelV4CallOptions): void {
    const sees = card?.capabilities?.includes('vision') ?? true;
    for (const part of prompt.flatMap(({ role, content }) => (role === 'user' ? content : []))) {
      if (part.type === 'file' && !(sees && part.mediaType.startsWith('image/')))
        throw new UnsupportedFunctionalityError({ functionality: `${part.mediaType} files` });
    }
  }

  return {
    specificationVersion: 'v4',
    provider: 'ollama.chat',
    modelId: model,
    supportedUrls: {},
    doGenerate: () => Promise.reject(new UnsupportedFunctionalityError({ functionality: 'doGenerate' })),

    // Ollama sends no byte until it has read the prompt and written a whole call, which takes minutes without a GPU.
    isUp: () =>
      call('ps', AbortSignal.timeout(lookMs))
        .then((response) => response.json())
        .then(Boolean, () => false),

    async inspect(stop) {
      const signal = AbortSignal.any([stop, AbortSignal.timeout(lookMs)]);
      if (!card) await readCard(signal);
      if (onlyCompatible) return { window: contextTokens ?? smallestWindow, loading: false };
      if (!card) return { window, loading: false };

      const running = await call('ps', signal)
        .then((response) => response.json() as Promise<Running>)
        .catch(() => undefined);
      const loaded = running?.models?.find(({ name }) => withTag(name) === withTag(model));
      const info = card.model_info ?? {};
      const trained = Number(info[`${String(info['general.architecture'])}.context_length`]) || Infinity;
      const inModelfile = Number(/^num_ctx\s+(\d+)/m.exec(card.parameters ?? '')?.[1] ?? 0);
      // Asking for another window than it is loaded with has Ollama load the model again.
      const wanted = contextTokens ?? Math.max(usualWindow, inModelfile, loaded?.context_length ?? 0);
      window = Math.min(wanted, trained, affordable);
      return { window, loading: !!running && (!loaded || (loaded.context_length ?? window) !== window) };
    },

    async doStream(given) {
      // Ollama has no `tool_choice`.
      const offered = given.toolChoice?.type === 'none' ? undefined : given.tools;
      const tools = offered?.map((tool) =>
        tool.type === 'function' ? { ...tool, inputSchema: ollamaSchema({ ...tool.inputSchema }) } : tool,
      );
      const options = { ...given, tools };
      if (onlyCompatible)
        return (await connectCompatible({ ...connection, baseURL: `${root}/v1` }, 'ollama')).doStream(
          options,
        );

      refuseUnreadable(options);
      const asked = window;
      const thinks = card?.capabilities?.includes('thinking') ?? true;
      const ownPenalty = /^repeat_penalty\s/m.test(card?.parameters ?? '');
      try {
        const response = await call(
          'chat',
          given.abortSignal,
          chatRequest(model, options, { window, thinks, ownPenalty }),
        );
        return { stream: WebStream.from(chatParts(response.body!)) as ReadableStream };
      } catch (error) {
        // Ollama says so with a 500, which is tried again.
        if (APICallError.isInstance(error) && outOfMemory.test(error.responseBody!) && !contextTokens)
          affordable = Math.max(smallestWindow, Math.floor(asked / 2));
        throw error;
      }
    },
  };
}
