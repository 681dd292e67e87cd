// A server that the config calls compatible may be an Ollama, whose compatible API cuts long requests in silence.
import { connectCompatible, type Connection } from '../compatible.ts';
import type { ServedModel } from '../types.ts';
import { upstreamFetch } from '../upstream.ts';

const lookMs = 5000;

async function beginsAsOllama(response: Response): Promise<boolean> {
  const reader = response.clone().body!.getReader();
  // A broken stream is the model's package's to meet and report.
  const first = await reader.read().catch(() => undefined);
  void reader.cancel().catch(() => {});
  return Buffer.from(first?.value ?? []).includes('"fp_ollama"');
}

/** A proxy may pass on Ollama's replies, and not its own API. */
function servesOwnApi({ baseURL, apiKey, headers }: Connection): Promise<boolean> {
  return upstreamFetch(`${baseURL.replace(/\/v1\/*$/, '')}/api/version`, {
    headers: { ...(apiKey && { authorization: `Bearer ${apiKey}` }), ...headers },
    signal: AbortSignal.timeout(lookMs),
  })
    .then((response) => response.json() as Promise<{ version?: unknown }>)
    .then(({ version }) => typeof version === 'string')
    .catch(() => false);
}

/** Ollama signs each frame. If the first reply is signed, it is dropped, and that call and all later ones go to Ollama's own API. */
export async function connectUnknown(connection: Connection): Promise<ServedModel> {
  let isKnown = false;
  let ollama: ServedModel | undefined;
  const compatible = await connectCompatible(connection, 'compatible', async (...request) => {
    const response = await upstreamFetch(...request);
    if (isKnown || !response.ok) return response;
    if ((await beginsAsOllama(response)) && (await servesOwnApi(connection)))
      ollama ??= (await import('./index.ts')).connectOllama(connection);
    isKnown = true;
    return response;
  });

  return {
    specificationVersion: 'v4',
    provider: compatible.provider,
    modelId: compatible.modelId,
    supportedUrls: compatible.supportedUrls,
    doGenerate: (options) => compatible.doGenerate(options),
    inspect: async (signal) => ollama?.inspect!(signal),
    isUp: async () => !!(await ollama?.isUp!()),
    async doStream(options) {
      if (!ollama) {
        const result = await compatible.doStream(options);
        if (!ollama) return result;
        void result.stream.cancel().catch(() => {});
        await (ollama as ServedModel).inspect!(options.abortSignal!);
      }
      return ollama.doStream(options);
    },
  };
}
