import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { LanguageModelV4CallOptions } from '@ai-sdk/provider';
import { onTestFinished } from 'vitest';
import { defaultLimits, type Limits } from '../../config/limits.ts';
import { createModel } from '../index.ts';
import type { HistoryMessage, Turn, TurnRequest } from '../types.ts';

export const user = (text: string): HistoryMessage => ({ role: 'user', content: [{ type: 'text', text }] });
export const answer = (text: string): HistoryMessage => ({
  role: 'assistant',
  content: [{ type: 'text', text }],
});
export const calling = (toolCallId: string, toolName = 'weather'): HistoryMessage => ({
  role: 'assistant',
  content: [{ type: 'tool-call', toolCallId, toolName, input: {} }],
});
export const result = (toolCallId: string, value = 'ok', toolName = 'weather'): HistoryMessage => ({
  role: 'tool',
  content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } }],
});

/** The history after `turn`, as it comes back from storage. */
export function after(turn: Turn, history = [user('Hello')]): HistoryMessage[] {
  const next =
    turn.calls.length > 0 ? turn.calls.map(({ id, name }) => result(id, 'ok', name)) : [user('And?')];
  return JSON.parse(JSON.stringify([...history, turn.message, ...next]));
}

export const weather = {
  name: 'weather',
  description: 'The weather.',
  schema: { type: 'object', properties: { location: { type: 'string' }, unit: { type: 'string' } } },
};

/** Starts one turn, and notes all that it tells its caller. */
export function start(
  config: unknown,
  { limits, ...overrides }: Partial<Omit<TurnRequest, 'limits'>> & { limits?: Partial<Limits> } = {},
) {
  const stopper = new AbortController();
  const seen = {
    /** What a user would see now. */
    text: '',
    inputs: [] as string[],
    retries: [] as { kind: string; ms: number }[],
    used: [] as number[],
    logs: [] as Record<string, unknown>[],
    stop: () => stopper.abort(new Error('stopped')),
  };
  const turn = createModel(
    config,
    'model',
  )({
    instructions: 'Be brief.',
    history: [user('Hello')],
    tools: [weather],
    toolChoice: 'auto',
    signal: stopper.signal,
    limits: { ...defaultLimits, ...limits },
    log: (level, _message, fields) => seen.logs.push({ level, ...fields }),
    onText: (text) => (seen.text += text),
    onCallInput: (name, input) => seen.inputs.push(`${name} ${input}`),
    onRetry({ kind, until }) {
      seen.text = '';
      seen.retries.push({ kind, ms: until - Date.now() });
    },
    meter: async () => async (tokens) => void seen.used.push(tokens),
    ...overrides,
  });
  const fault = turn.then(
    () => undefined,
    (error) => error.fault ?? error,
  );
  return Object.assign(seen, { turn, fault });
}

export const say = (delta: string) => ({ type: 'text-delta', id: 't', delta });
export const call = (input: string, toolCallId = 'c1', toolName = 'weather') => ({
  type: 'tool-call',
  toolCallId,
  toolName,
  input,
});
export const finish = (unified = 'stop', input?: number, output?: number) => ({
  type: 'finish',
  finishReason: { unified, raw: unified },
  usage: { inputTokens: { total: input }, outputTokens: { total: output } },
});

/** A stream's parts, among which a number is a pause in milliseconds; or an error to throw. */
type Script = (object | number)[] | Error;

/** A model that plays one script for each call, then repeats the last. It never looks at its signal. */
export function scripted(...scripts: Script[]) {
  const requests: LanguageModelV4CallOptions[] = [];
  async function* play(parts: (object | number)[]) {
    for (const part of parts) {
      if (typeof part !== 'number') yield part;
      else await new Promise((resolve) => part < Infinity && setTimeout(resolve, part));
    }
  }
  return {
    specificationVersion: 'v4',
    provider: 'test',
    modelId: 'scripted',
    requests,
    async doStream(options: LanguageModelV4CallOptions) {
      const script = scripts[Math.min(requests.push(options), scripts.length) - 1]!;
      if (script instanceof Error) throw script;
      const parts = play(script);
      const stream = new ReadableStream({
        async pull(controller) {
          const { done, value } = await parts.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
      });
      return { stream };
    },
  };
}

type Responder = (response: ServerResponse) => unknown;

export const frames = (chunks: unknown[]) =>
  chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');

export const sse =
  (chunks: unknown[]): Responder =>
  (response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames(chunks));

export const refuse =
  (status: number, body: unknown, headers = {}): Responder =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

export const chat = (delta: object, finish_reason?: string) => ({
  choices: [{ index: 0, delta, finish_reason }],
});

/** A loopback server that gives one response for each request, then repeats the last. */
export async function serve(...responders: Responder[]) {
  const requests: { url?: string; headers: IncomingHttpHeaders; body: any }[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const count = requests.push({ url: request.url, headers: request.headers, body });
      return responders[Math.min(count, responders.length) - 1]!(response);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const as = (provider?: string, model = 'some-model') => ({
    provider,
    model,
    baseURL,
    apiKey: 'test-key-123',
  });
  return { baseURL, requests, as, close };
}
