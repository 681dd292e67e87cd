import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A turn of the model: text, or calls by tool name. */
export type Reply = string | Record<string, object>;

export interface MockModel {
  baseURL: string;
  requests: { authorization?: string; body: any }[];
}

function chunks(reply: Reply, turn: number): object[] {
  if (typeof reply === 'string') {
    const words = reply.split(/(?<= )/).map((content) => ({ delta: { content } }));
    return [...words, { delta: {}, finish_reason: 'stop' }];
  }
  const tool_calls = Object.entries(reply).map(([name, input], index) => ({
    index,
    id: `call_${turn}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  return [{ delta: { tool_calls } }, { delta: {}, finish_reason: 'tool_calls' }];
}

/** An OpenAI-compatible API on loopback that streams these replies, one for each request, until the test ends. */
export async function mockModel(replies: Reply[]): Promise<MockModel> {
  const requests: MockModel['requests'] = [];
  const server = createServer(async (request, response) => {
    const turn = requests.push({ authorization: request.headers.authorization, body: await json(request) });
    const reply = replies[turn - 1];
    if (reply === undefined) return void response.writeHead(400).end('The script has no more replies.');
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const choice of chunks(reply, turn)) {
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
    }
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}
