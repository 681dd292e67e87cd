// A provider's HTTP API on loopback.
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from './listen.ts';

type Responder = (response: ServerResponse) => unknown;

export const frames = (chunks: unknown[]) =>
  chunks.map((chunk) => `data: ${chunk === '[DONE]' ? chunk : JSON.stringify(chunk)}\n\n`).join('');

export const sse =
  (chunks: unknown[]): Responder =>
  (response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames(chunks));

export const refuse =
  (status: number, body: unknown, headers = {}): Responder =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

/** A chunk of an OpenAI-compatible stream. */
export const chat = (delta: object, finish_reason?: string) => ({
  choices: [{ index: 0, delta, finish_reason }],
});

/** A loopback server that gives one response for each request, then repeats the last. */
export async function serve(...responders: Responder[]) {
  const requests: { url?: string; headers: IncomingHttpHeaders; body: any }[] = [];
  const server = createServer((request, response) => {
    void text(request).then((sent) => {
      const body = sent ? JSON.parse(sent) : undefined;
      const count = requests.push({ url: request.url, headers: request.headers, body });
      return responders[Math.min(count, responders.length) - 1]!(response);
    });
  });
  const baseURL = `${await listen(server)}/v1`;
  const close = () => server.close().closeAllConnections();
  const as = (provider?: string, model = 'some-model') => ({
    provider,
    model,
    baseURL,
    apiKey: 'test-key-123',
  });
  return { baseURL, requests, as, close };
}
