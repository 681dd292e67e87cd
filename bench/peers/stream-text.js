// The peer: Hono with the AI SDK's streamText, storing nothing, with its leanest response.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { serve } from '@hono/node-server';
import { jsonSchema, stepCountIs, streamText } from 'ai';
import { Hono } from 'hono';
import { description, input, rowsOf } from '../gateway/tables.ts';

const model = createOpenAICompatible({ name: 'scripted', baseURL: process.env.MODEL_URL }).chatModel(
  'scripted',
);
const read = { description, inputSchema: jsonSchema(input), execute: rowsOf };
const agents = { chat: {}, analyst: { tools: { read }, stopWhen: stepCountIs(10) } };
const app = new Hono().post('/chat', async (c) => {
  const { agent, text } = await c.req.json();
  return streamText({ model, prompt: text, ...agents[agent] }).toTextStreamResponse();
});
serve(
  { fetch: app.fetch, port: 0, hostname: '127.0.0.1', serverOptions: { keepAliveTimeout: 65_000 } },
  ({ port }) => console.log(`listening on http://127.0.0.1:${port}`),
);
