// What a gateway's owner runs beside it: an API with its OpenAPI document, and an agent of their own.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listenOnLoopback } from '../../scripts/lib/loopback.ts';
import { wordsOf } from '../knowledge/site.ts';

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** Three operations for each kind of record. Each kind refers to the next, so that all of them form a ring. */
function documentOf(kinds: number): object {
  const ref = (kind: number): object => ({ $ref: `#/components/schemas/Kind${kind % kinds}` });
  const schemas = range(kinds).map((kind) => {
    const fields = range(12).map((n) => [`field${n}`, { type: 'string', description: wordsOf(kind + n, 8) }]);
    return [
      `Kind${kind}`,
      { type: 'object', properties: { ...Object.fromEntries(fields), next: ref(kind + 1) } },
    ];
  });
  const paths = range(kinds).map((kind) => {
    const content = { 'application/json': { schema: ref(kind) } };
    const operation = (verb: string): object => ({
      operationId: `${verb}Kind${kind}`,
      summary: `${verb} ${wordsOf(kind, 5)}`,
      parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }],
      responses: { 200: { description: 'The record.', content } },
    });
    const put = { ...operation('edit'), requestBody: { content } };
    return [`/kind${kind}/{id}`, { get: operation('get'), put, delete: operation('delete') }];
  });
  return {
    openapi: '3.0.3',
    info: { title: 'App', version: '1' },
    servers: [{ url: '/' }],
    paths: Object.fromEntries(paths),
    components: { schemas: Object.fromEntries(schemas) },
  };
}

const resultOf = (call: number): object[] =>
  range(20).map((n) => ({ order: `A-${call}-${n}`, total: n * 7 }));
const deltasOf = (calls: number): string[] => range(calls * 200).map((n) => `${wordsOf(n, 1)} `);

const uiStream = (calls: number): object[] => [
  { type: 'start' },
  ...range(calls).flatMap((n) => [
    { type: 'tool-input-available', toolCallId: `c${n}`, toolName: 'read', input: { n } },
    { type: 'tool-output-available', toolCallId: `c${n}`, output: resultOf(n) },
  ]),
  { type: 'text-start', id: 't' },
  ...deltasOf(calls).map((delta) => ({ type: 'text-delta', id: 't', delta })),
  { type: 'text-end', id: 't' },
  { type: 'finish' },
];

const agUi = (calls: number, ids: object): object[] => [
  { type: 'RUN_STARTED', ...ids },
  ...range(calls).flatMap((n) => [
    { type: 'TOOL_CALL_START', toolCallId: `c${n}`, toolCallName: 'read' },
    { type: 'TOOL_CALL_ARGS', toolCallId: `c${n}`, delta: JSON.stringify({ n }) },
    { type: 'TOOL_CALL_END', toolCallId: `c${n}` },
    {
      type: 'TOOL_CALL_RESULT',
      toolCallId: `c${n}`,
      messageId: `m${n}`,
      content: JSON.stringify(resultOf(n)),
    },
  ]),
  { type: 'TEXT_MESSAGE_START', messageId: 't', role: 'assistant' },
  ...deltasOf(calls).map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId: 't', delta })),
  { type: 'TEXT_MESSAGE_END', messageId: 't' },
  { type: 'RUN_FINISHED', ...ids },
];

/** The agent makes `calls` calls, and writes 200 words for each. */
export async function startPartner(kinds: number, calls: number): Promise<Disposable & { url: string }> {
  const server = createServer(async (request, response) => {
    if (request.method === 'GET') {
      const body = request.url === '/openapi.json' ? documentOf(kinds) : { field0: 'A record' };
      return void response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    }
    const { threadId, runId } = (await json(request)) as Record<string, string>;
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const event of request.url === '/ag-ui' ? agUi(calls, { threadId, runId }) : uiStream(calls))
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  return { url, [Symbol.dispose]: () => server.close().closeAllConnections() };
}
