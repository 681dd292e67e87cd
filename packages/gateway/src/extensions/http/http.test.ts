import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { verify } from 'hono/jwt';
import { expect, it } from 'vitest';
import { Client, secret, setUp } from '../../testing/gateway.ts';
import { listen } from '../../testing/listen.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { InputError } from '../../core/tools/results.ts';
import { fillUrl } from '../../shared/http/url.ts';

const input = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
const reply =
  (status, body, type = 'application/json', headers = {}) =>
  (response) =>
    response.writeHead(status, { 'Content-Type': type, ...headers }).end(body);

async function calling(respond, { tool, http, given = { id: 'A 1' }, limits } = {}) {
  const requests = [];
  const server = createServer((request, response) => requests.push(request) && respond(response));
  const origin = await listen(server);
  if (!respond) server.close();
  const tools = {
    t: {
      description: 'x',
      input,
      approval: 'never',
      ...tool,
      http: { url: `${origin}/items/{id}?v=2`, ...http },
    },
  };
  const setup = await setUp({ model: scriptedModel(call('t', given), 'Done.'), tools }, { limits });
  return { ...setup, requests, origin, step: (await setup.user.send()).steps[0] };
}

it('carries an idempotency key and a short-lived identity that the gateway itself does not take', async () => {
  const {
    requests: [{ headers, url }],
    origin,
    gateway,
  } = await calling(reply(200, '{}'), {
    http: { method: 'GET' },
    given: { id: 'A 1', v: 9, tag: ['a', 'b&c'] },
  });
  expect(url).toBe('/items/A%201?v=2&tag=a&tag=b%26c');
  expect(headers['idempotency-key']).toMatch(/^[\w-]{43}$/);
  const claims = await verify(headers['agent-run-identity'], secret, { alg: 'HS256', aud: origin });
  expect(claims).toMatchObject({ sub: 'u1', site: 'default', tool: 't' });
  expect(claims.exp).toBeLessThanOrEqual(Date.now() / 1000 + 60);
  expect(
    (await new Client(gateway, headers['agent-run-identity']).request('GET', '/v1/threads')).status,
  ).toBe(401);
});

it.each([
  ['a 4xx with a message', reply(422, '{"error":{"message":"Too late."}}'), { message: 'Too late.' }, false],
  ['a 4xx page', reply(404, '<h1>internal</h1>', 'text/html'), { code: 'tool_refused' }, false],
  ['a backend that is down', undefined, { kind: 'network' }, false],
  ['a 5xx', reply(500, '{"message":"internal"}'), { code: 'tool_failed' }, true],
  ['a redirect', reply(307, '', 'text/plain', { Location: '/elsewhere' }), { code: 'tool_failed' }, true],
  ['a page in place of data', reply(200, '<p>internal', 'text/html'), { code: 'tool_failed' }, true],
  ['broken JSON', reply(200, '{"internal'), { code: 'tool_failed' }, true],
  ['a reply past the limit', reply(200, `"${'x'.repeat(5000)}"`), { code: 'tool_failed' }, true],
  ['dying mid-reply', (response) => response.write('{', () => response.destroy()), { kind: 'network' }, true],
  ['silence', () => {}, { kind: 'timeout' }, true],
])('fails a write once on %s', async (_name, respond, error, unknown) => {
  const { step, requests } = await calling(respond, {
    tool: { timeoutMs: error.kind === 'timeout' ? 1000 : undefined },
    limits: { outputBytes: 1000 },
  });
  expect(step.error).toMatchObject(error);
  expect(!!step.error.outcomeUnknown).toBe(unknown);
  expect(step.error.message).not.toContain('internal');
  expect(requests.length).toBeLessThanOrEqual(1);
});

const busy = (seconds) => reply(429, '{"message":"Slow down."}', undefined, { 'Retry-After': seconds });

it('tries a read again after a 429, no sooner than it is asked to', async () => {
  const times = [];
  const respond = (response) => (times.push(performance.now()) === 1 ? busy('1') : reply(200, '7'))(response);
  const { step } = await calling(respond, { tool: { risk: 'read' } });
  expect(step).toMatchObject({ state: 'done', output: 7 });
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
});

it.each([
  ['a read', { risk: 'read' }, '0', 3],
  ['a read that is told to wait for an hour', { risk: 'read' }, '3600', 1],
  ['a write', {}, '0', 1],
])('fails %s as not done when the 429 stays', async (_name, tool, seconds, tries) => {
  const { step, requests } = await calling(busy(seconds), { tool });
  expect(step.error).toEqual({ kind: 'rate_limit', message: 'Slow down.' });
  expect(requests).toHaveLength(tries);
});

it('makes no request, and asks no approval, for an input that would leave the path', async () => {
  const { step, requests } = await calling(reply(200, '{}'), {
    tool: { approval: 'always' },
    given: { id: '../admin' },
  });
  expect(step.error.kind).toBe('invalid_input');
  expect(requests).toEqual([]);
});

it('keeps any value in its own segment of the URL', async () => {
  const value = fc.string({ unit: fc.constantFrom(...'./\\?#@%2eEfF:;& \t\n한a'.split(''), '\ud800') });
  const property = fc.property(value, value, (a, b) => {
    let url;
    try {
      url = fillUrl('https://shop.example/items/{a}/x?q={b}', { a, b });
    } catch (error) {
      return error instanceof InputError;
    }
    expect([url.origin, ...url.pathname.split('/').map(decodeURIComponent), url.hash]).toEqual([
      'https://shop.example',
      '',
      'items',
      a.toWellFormed(),
      'x',
      '',
    ]);
    expect([...url.searchParams]).toEqual([['q', b.toWellFormed()]]);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

it.each([
  ['https://{id}.shop.example/', 'only in its path or query'],
  ['https://shop.example{id}', 'only in its path or query'],
  ['https://shop.example/{other}', '{other} is not a required field'],
])('refuses the template %s', async (url, message) => {
  await expect(
    setUp({ model: scriptedModel(), tools: { t: { description: 'x', input, http: { url } } } }),
  ).rejects.toThrow(message);
});

it('picks fields, previews by GET, and undoes with the values from before', async () => {
  const record = { id: 'A', price: 5, cost: 3 };
  const requests = [];
  const origin = await listen(async (request, response) => {
    const body = await text(request);
    requests.push(`${request.method} ${request.url} ${body}`.trim());
    reply(200, JSON.stringify(Object.assign(record, JSON.parse(body || '{}'))))(response);
  });
  const url = `${origin}/items/{id}`;
  const preview = { url, method: 'GET', pick: ['price'] };
  const http = { url, method: 'PATCH', pick: ['id', 'price'], preview, undo: { kind: 'restore' } };
  const model = scriptedModel(call('t', { id: 'A', price: 9 }), 'Done.');
  const { user } = await setUp({ model, tools: { t: { description: 'x', input, http } } });
  expect((await user.send()).approvals[0].preview).toEqual({ price: 5 });
  expect((await user.approve()).steps[0].output).toEqual({ id: 'A', price: 9 });
  await user.do({ type: 'undo', step: 's1' });
  expect([...new Set(requests)]).toEqual([
    'GET /items/A',
    'PATCH /items/A {"id":"A","price":9}',
    'PATCH /items/A {"id":"A","price":5}',
  ]);
});

it("undoes by DELETE, with a field of the output that is not picked, and each user's own headers", async () => {
  const requests = [];
  const origin = await listen((request, response) => {
    requests.push([request.method, request.url, request.headers['x-user']].join(' '));
    reply(200, '{"note":4,"text":"x"}')(response);
  });
  const undo = { kind: 'compensate', method: 'DELETE', url: `${origin}/notes/{note}` };
  const http = {
    url: `${origin}/notes`,
    pick: ['text'],
    undo,
    headers: ({ user }) => ({ 'X-User': user.id }),
  };
  const model = scriptedModel(call('t'), 'Done.');
  const { user } = await setUp({ model, tools: { t: { description: 'x', approval: 'never', http } } });
  await user.send();
  await user.do({ type: 'undo', step: 's1' });
  expect(requests).toEqual(['POST /notes u1', 'DELETE /notes/4 u1']);
});
