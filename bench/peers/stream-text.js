// The peer: Hono with the AI SDK's streamText, storing nothing, with its leanest response.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { serve } from '@hono/node-server';
import { streamText } from 'ai';
import { Hono } from 'hono';

const model = createOpenAICompatible({ name: 'scripted', baseURL: process.env.MODEL_URL }).chatModel(
  'scripted',
);
const app = new Hono().post('/chat', async (c) =>
  streamText({ model, prompt: (await c.req.json()).text }).toTextStreamResponse(),
);
serve(
  { fetch: app.fetch, port: 0, hostname: '127.0.0.1', serverOptions: { keepAliveTimeout: 65_000 } },
  ({ port }) => console.log(`listening on http://127.0.0.1:${port}`),
);
