import { context, propagation, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { Client, flaky, lastingDatabase, readTool, setUp, spyTool } from '../../testing/gateway.ts';
import { listen } from '../../testing/listen.ts';
import { chat, refuse, serve, sse } from '../../testing/model-api.ts';
import { call, never, scriptedModel } from '../../testing/model.ts';
import { overHttp } from '../mcp/testing/partners.ts';

const [traceId, spanId] = ['0af7651916cd43dd8448eb211c80319c', 'b7ad6b7169203331'];
const traceparent = `00-${traceId}-${spanId}-01`;

let exporter;
const unregister = () => [trace, context, propagation].forEach((api) => api.disable());
beforeEach(() => {
  exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  return unregister;
});

const named = (name) => exporter.getFinishedSpans().filter((span) => span.name.startsWith(name));
const stretches = (count = 1) =>
  vi.waitUntil(() => named('invoke_agent').length >= count && named('invoke_agent'));
const idOf = (span) => span.spanContext().spanId;
const parentOf = (span) => span.parentSpanContext?.spanId;
const everything = () =>
  JSON.stringify(
    exporter
      .getFinishedSpans()
      .map(({ name, attributes, events, status }) => [name, attributes, events, status]),
  );

async function listening() {
  const heard = [];
  const url = await listen((request, response) => {
    heard.push(request.headers);
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  });
  return { url, heard };
}

describe('spans', () => {
  const agent = () => ({
    instructions: 'PRIVATE instructions',
    model: scriptedModel([call('find', { q: 'PRIVATE input' }), call('broken')], 'PRIVATE answer'),
    tools: { find: readTool({ run: () => 'PRIVATE output' }), broken: readTool({ run: flaky('x') }) },
  });

  it("stand under the caller's, by the conventions' names and with no text", async () => {
    const { user } = await setUp(agent());
    user.headers = { traceparent };
    await user.send('PRIVATE goal');
    const [run] = await stretches();
    expect([run.name, run.spanContext().traceId, parentOf(run)]).toEqual([
      'invoke_agent main',
      traceId,
      spanId,
    ]);
    expect(run.attributes).toMatchObject({
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.conversation.id': user.thread,
      'gen_ai.usage.input_tokens': 200,
      'agent_run.status': 'partial',
    });
    const children = exporter.getFinishedSpans().filter((span) => parentOf(span) === idOf(run));
    expect(children.map(({ name, attributes }) => [name, attributes['error.type']]).toSorted()).toEqual([
      ['chat scripted', undefined],
      ['chat scripted', undefined],
      ['execute_tool broken', 'tool_failed'],
      ['execute_tool find', undefined],
    ]);
    expect(named('chat')[0]).toMatchObject({
      kind: SpanKind.CLIENT,
      attributes: {
        'gen_ai.provider.name': 'test',
        'gen_ai.usage.output_tokens': 20,
        'gen_ai.response.finish_reasons': ['tool_call'],
      },
    });
    expect(everything()).not.toMatch(/PRIVATE|db\.internal/);
  });

  it('hold the text if the config asks for it', async () => {
    const { user } = await setUp(agent(), { telemetry: { content: true } });
    await user.send('PRIVATE goal');
    await stretches();
    for (const text of ['instructions', 'goal', 'input', 'output', 'answer'])
      expect(everything()).toContain(`PRIVATE ${text}`);
    expect(JSON.parse(named('chat')[1].attributes['gen_ai.output.messages'])).toEqual([
      { role: 'assistant', parts: [{ type: 'text', content: 'PRIVATE answer' }], finish_reason: 'stop' },
    ]);
  });

  it("hold a model's retries, and set its fallback apart", async () => {
    const down = await serve(refuse(503, {}, { 'retry-after': '0' }));
    const up = await serve(sse([chat({ content: 'Hello.' }, 'stop'), '[DONE]']));
    const model = [down.as(undefined, 'large'), up.as(undefined, 'small')];
    const { user } = await setUp({ model }, { limits: { modelRetries: 1 } });
    await user.send();
    const [run] = await stretches();
    expect(named('chat').map(({ name, status, events }) => [name, status.code, events.length])).toEqual([
      ['chat large', SpanStatusCode.ERROR, 1],
      ['chat small', SpanStatusCode.UNSET, 0],
    ]);
    expect(run.status.code).toBe(SpanStatusCode.UNSET);
    expect(up.requests[0].headers.traceparent).toBeUndefined();
  });

  it('end when a run is stopped, and each run has a trace of its own', async () => {
    const { user } = await setUp({ model: scriptedModel(['Once ', never], 'Done.') });
    await user.start();
    await user.until(({ parts }) => parts.length > 0);
    await user.do({ type: 'stop' });
    await user.send();
    const runs = await stretches(2);
    expect(runs.map(({ attributes }) => attributes['agent_run.status'])).toEqual(['stopped', 'done']);
    expect(new Set(runs.map((span) => span.spanContext().traceId)).size).toBe(2);
  });

  it('stay in one trace when another gateway goes on after an approval', async () => {
    const db = await lastingDatabase();
    const tools = { refund: spyTool() };
    const before = await setUp({ model: scriptedModel(call('refund')), tools }, { db });
    await before.user.send();
    await stretches();
    await before.gateway.close();
    const after = await setUp({ model: scriptedModel('Done.'), tools }, { db });
    const user = new Client(after.gateway, before.user.token, before.user.thread);
    user.headers = { traceparent };
    await user.approve();
    const [first, second] = await stretches(2);
    expect([parentOf(second), parentOf(named('execute_tool')[0])]).toEqual([idOf(first), idOf(second)]);
    expect(second.spanContext().traceId).toBe(first.spanContext().traceId);
    expect(second.links).toMatchObject([{ context: { traceId, spanId } }]);
  });

  it('start a trace for a traceparent that is none', async () => {
    const { user } = await setUp({ model: scriptedModel('Hi.') });
    user.headers = { traceparent: '00-nonsense' };
    await user.send();
    expect(parentOf((await stretches())[0])).toBeUndefined();
  });
});

describe('traceparent', () => {
  const input = { type: 'object' };
  const calling = (tool, given = {}) => scriptedModel(call(tool, given), 'Done.');
  const document = { openapi: '3.0.3', paths: { '/a': { get: { operationId: 'get' } } } };
  const overHttpTool = (url) => ({
    model: calling('t'),
    tools: { t: { description: 'x', input, risk: 'read', http: { url } } },
  });

  it.each([
    ['an HTTP tool', 'execute_tool', overHttpTool],
    [
      'an OpenAPI operation',
      'execute_tool',
      (baseURL) => ({ model: calling('app__get'), openapi: { app: { document, baseURL } } }),
    ],
    [
      'an A2A agent',
      'execute_tool',
      (url) => ({
        model: calling('t', { message: 'Hi' }),
        tools: { t: { description: 'x', risk: 'read', retries: 0, a2a: { url } } },
      }),
    ],
    ['an AG-UI backend', 'invoke_agent', (url) => ({ agui: { url } })],
    ['a UI stream backend', 'invoke_agent', (url) => ({ uiStream: { url } })],
  ])('reaches %s, without baggage', async (_name, span, agentAt) => {
    const { url, heard } = await listening();
    const { user } = await setUp(agentAt(url), { limits: { modelRetries: 0 } });
    user.headers = { traceparent, tracestate: 'vendor=1', baggage: 'user=PRIVATE' };
    await user.send();
    await stretches();
    expect(heard.at(-1)).toMatchObject({
      traceparent: `00-${traceId}-${idOf(named(span)[0])}-01`,
      tracestate: 'vendor=1',
    });
    expect(heard.at(-1).baggage).toBeUndefined();
  });

  it.each(['legacy', 'modern'])('reaches a %s MCP server', async (era) => {
    const server = await overHttp(era);
    const { user } = await setUp({
      model: calling('s__echo'),
      mcp: { s: { ...server.address, tools: { echo: { risk: 'read' } } } },
    });
    user.headers = { traceparent };
    await user.send();
    await stretches();
    const [sent] = named('tools/call');
    expect(parentOf(sent)).toBe(idOf(named('execute_tool')[0]));
    expect(server.requests.map((headers) => headers.get('traceparent'))).toContain(
      `00-${traceId}-${idOf(sent)}-01`,
    );
  });

  it('is not sent without an SDK', async () => {
    unregister();
    const { url, heard } = await listening();
    const { user } = await setUp(overHttpTool(url));
    user.headers = { traceparent };
    await user.send();
    expect(heard.map((headers) => headers.traceparent)).toEqual([undefined]);
  });
});
