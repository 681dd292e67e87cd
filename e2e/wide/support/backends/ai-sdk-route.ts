// A chat route as the AI SDK's guide writes it, with the script of `agents.py`.
import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Hono } from 'hono';

function script(prompt: any[]): string | [string, object][] {
  const said: string[] = prompt.flatMap(({ role, content }) => (role === 'user' ? content[0].text : []));
  const [verb, ...orders] = said.at(-1)?.split(' ') ?? [];
  const { role, content } = prompt.at(-1);
  if (verb !== 'Refund') return `You said: ${said.join(' | ')}`;
  if (role !== 'tool') return [['get_order', { order: orders[0] }]];
  if (content.at(-1).toolName === 'get_order')
    return orders.map((order) => ['refund', { order, amount: 20 }]);
  return 'The order came to $1,249.50.';
}

function partsOf(reply: ReturnType<typeof script>): object[] {
  const usage = { inputTokens: {}, outputTokens: {} };
  if (typeof reply === 'string') {
    return [
      { type: 'text-start', id: '0' },
      { type: 'text-delta', id: '0', delta: reply },
      { type: 'text-end', id: '0' },
      { type: 'finish', finishReason: { unified: 'stop' }, usage },
    ];
  }
  return [
    ...reply.map(([toolName, input]) => ({
      type: 'tool-call',
      toolCallId: randomUUID(),
      toolName,
      input: JSON.stringify(input),
    })),
    { type: 'finish', finishReason: { unified: 'tool-calls' }, usage },
  ];
}

/** `folder` is where the SDK is installed. */
export function aiSdkRoute(folder: string): Hono {
  const load = createRequire(join(folder, 'package.json'));
  const { convertToModelMessages, jsonSchema, stepCountIs, streamText, tool, validateUIMessages } =
    load('ai');
  const model = new (load('ai/test').MockLanguageModelV4)({
    doStream: async ({ prompt }: { prompt: unknown[] }) => ({
      stream: ReadableStream.from(partsOf(script(prompt))),
    }),
  });
  const done: unknown[] = [];
  const inputSchema = jsonSchema({ type: 'object' });
  const tools = {
    get_order: tool({ inputSchema, execute: (input: object) => ({ ...input, total: 1249.5 }) }),
    refund: tool({
      inputSchema,
      execute({ order, amount }: { order: string; amount: number }) {
        done.push([order, amount]);
        return { refunded: amount };
      },
    }),
  };
  return new Hono()
    .post('/done', (c) => c.json(done.splice(0)))
    .post('/chat', async (c) => {
      const messages = await convertToModelMessages(await validateUIMessages(await c.req.json()));
      const toolApproval = { refund: 'user-approval' };
      return streamText({
        model,
        tools,
        toolApproval,
        messages,
        stopWhen: stepCountIs(5),
      }).toUIMessageStreamResponse();
    });
}
