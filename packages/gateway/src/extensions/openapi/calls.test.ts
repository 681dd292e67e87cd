import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { documentOf, serveApi, withApi } from './testing.ts';

const string = { type: 'string' };
const list = { type: 'array', items: string };
const query = (name, schema, more) => ({ name, in: 'query', schema, ...more });
const body = (properties, type = 'application/json', encoding) => ({
  content: { [type]: { schema: { type: 'object', properties }, encoding } },
});
const fields = { title: string, state: string, owner: string };
const document = documentOf(
  {
    '/search': {
      get: {
        operationId: 'search',
        parameters: [
          query('tag', list),
          query('ids', list, { style: 'pipeDelimited', explode: false }),
          query('filter', { type: 'object' }, { style: 'deepObject' }),
          query('range', { type: 'object', properties: { from: string } }),
          query('$top', { type: 'integer' }),
          query('sudo', string),
        ],
      },
    },
    '/files/{path}': {
      get: {
        operationId: 'getFile',
        parameters: [
          { name: 'X-Version', in: 'header', required: true, schema: string },
          { name: 'X-Tenant', in: 'header', required: true, schema: string },
          { name: 'Authorization', in: 'header', required: true, schema: string },
          { name: 'X-Act-As', in: 'header', schema: string },
        ],
      },
    },
    '/charges': {
      post: {
        operationId: 'charge',
        requestBody: body({ note: string, items: list }, 'application/x-www-form-urlencoded', {
          items: { style: 'deepObject' },
        }),
      },
    },
    '/tickets/{id}': {
      get: { operationId: 'getTicket' },
      patch: {
        operationId: 'editTicket',
        summary: 'edit a ticket. Only its owner may.',
        requestBody: body(fields),
      },
      put: { operationId: 'putTicket', requestBody: body({ title: string, state: string }) },
    },
    '/tickets/{id}/notes': { post: { operationId: 'addNote', requestBody: body({ text: string }) } },
    '/tickets/export': { get: { operationId: 'exportAll' } },
    '/files/{path}/history': { get: { operationId: 'fileHistory' } },
    '/report': { get: { operationId: 'report', responses: { 200: { content: { 'text/csv': {} } } } } },
    '/notes/{id}': { delete: { operationId: 'deleteNote' } },
  },
  { components: { securitySchemes: { sudo: { type: 'apiKey', in: 'query', name: 'sudo' } } } },
);

it('writes the query and a form in the styles of the document', async () => {
  const { make, seen } = await withApi({ document, tools: { charge: { approval: 'never' } } });
  await make('search', {
    tag: ['a', 'b&c=d'],
    ids: ['1', '2'],
    filter: { a: { b: 1 } },
    range: { from: 'x' },
    top: 5,
  });
  expect([...new URLSearchParams(seen[0].line.split('?')[1])].map((pair) => pair.join(' '))).toEqual([
    'tag a',
    'tag b&c=d',
    'ids 1|2',
    'filter[a][b] 1',
    'from x',
    '$top 5',
  ]);
  await make('charge', { body: { note: 'a&b', items: ['x'] } });
  expect(seen[1].body).toBe('note=a%26b&items%5B0%5D=x');
});

const file = { path: 'src/a b.ts', 'X-Version': '2' };
const files = { document, slashes: ['path'], headers: { 'x-tenant': 't1' } };

it("sends a required header, the config's own, and no identity unasked", async () => {
  const { make, seen, specOf } = await withApi(files);
  expect(Object.keys((await specOf('getFile')).inputSchema.properties)).toEqual(['path', 'X-Version']);
  await make('getFile', file);
  expect(seen).toMatchObject([
    { line: 'GET /files/src/a%20b.ts', headers: { 'x-version': '2', 'x-tenant': 't1' } },
  ]);
  expect(seen[0].headers).not.toHaveProperty('agent-run-identity');
});

it("makes the headers for each user, and puts them over the model's", async () => {
  const { make, seen, as } = await withApi({
    ...files,
    headers: async ({ user }) => ({ 'x-tenant': user.id }),
  });
  for (const user of ['ana', 'ben'])
    await make('getFile', { ...file, 'X-Tenant': 'root' }, await as({ user }));
  expect(seen.map(({ headers }) => headers['x-tenant'])).toEqual(['ana', 'ben']);
});

it.each([
  ['getTicket', { id: '../admin' }],
  ['getTicket', { id: '%2e%2e' }],
  ['getFile', { ...file, path: 'a/../../admin' }],
  ['getFile', { ...file, path: '/a' }],
  ['getFile', { ...file, 'X-Version': '2\r\nX-Act-As: root' }],
  ['getFile', { ...file, 'X-Act-As': 'root' }],
  ['getTicket', { id: 'Export' }],
  ['getFile', { ...file, path: 'a/history' }],
  ['search', { ids: ['1|2'] }],
  ['charge', { body: { _method: 'DELETE' } }],
  ['search', { sudo: 'root' }],
  ['search', { range: { sudo: 'root' } }],
])('sends nothing for %s with %j, and tells the model', async (id, input) => {
  const { make, seen, model } = await withApi(files);
  await make(id, input);
  expect(seen).toEqual([]);
  expect(model.heard().at(-1)).toContain('the input is invalid');
});

it('asks for a type of reply that the operation has', async () => {
  const { make, seen } = await withApi({ document });
  for (const id of ['report', 'exportAll']) await make(id, {});
  expect(seen.map(({ headers }) => headers.accept)).toEqual(['text/csv', 'application/json']);
});

it.each([200, 401, 403])('hides a key that a %i reply quotes', async (status) => {
  const key = 'the-key-of-this-site';
  const { make, model, logs } = await withApi({ document, headers: { 'X-Api-Key': key } }, () =>
    Response.json({ message: `About ${key}.` }, { status }),
  );
  const run = await make('search');
  expect(model.heard().at(-1)).toContain('About [masked secret].');
  expect(JSON.stringify([run, model.requests, logs])).not.toContain(key);
});

it('follows no redirect', async () => {
  const other = await serveApi();
  const { make } = await withApi({ document, tools: { search: { retries: 0 } } }, () =>
    Response.redirect(other.origin),
  );
  expect((await make('search')).steps[0].state).toBe('failed');
  expect(other.seen).toEqual([]);
});

it('keeps the picked fields, and says that a list has more pages', async () => {
  const rows = [{ id: 1, secret: 'x', owner: { name: 'Ana', email: 'x' }, tags: [{ name: 'a', id: 2 }] }];
  const headers = { Link: '</search?page=2>; rel="next"', 'X-Total-Count': '31' };
  const tools = { search: { pick: ['id', 'owner.name', 'tags.name', 'absent'] } };
  const { make, model } = await withApi({ document, tools }, () => Response.json(rows, { headers }));
  await make('search');
  expect(JSON.parse(model.heard().at(-1).slice(5))).toEqual({
    total: 31,
    hasMorePages: true,
    thisPage: [{ id: 1, owner: { name: 'Ana' }, tags: [{ name: 'a' }] }],
  });
});

it('fails a read whose "pick" misses the rows, and logs what to write', async () => {
  const tools = { search: { pick: ['id'], retries: 0 } };
  const { make, logs } = await withApi({ document, tools }, () => ({ count: 1, results: [{ id: 1 }] }));
  expect((await make('search')).steps[0].state).toBe('failed');
  expect(inspect(logs)).toContain('write "results.id"');
});

it('sends a 64-bit id to its last digit, as a number where the body wants one', async () => {
  const [id, long] = [{ type: 'integer' }, '9007199254740993'];
  const requestBody = body({
    owners: { type: 'array', items: { anyOf: [id, { type: 'null' }] } },
    note: string,
  });
  const parameters = [{ name: 'id', in: 'path', schema: id }];
  const { make, seen } = await withApi({
    document: documentOf({ '/a/{id}': { put: { operationId: 'put', parameters, requestBody } } }),
    tools: { put: { approval: 'never' } },
  });
  await make('put', { id: long, body: { owners: [long], note: long } });
  await make('put', { id: `${long}x` });
  expect(seen).toMatchObject([{ line: `PUT /a/${long}`, body: `{"owners":[${long}],"note":"${long}"}` }]);
});

it('gives visitors only the reads that "only" names', async () => {
  for (const [only, expected] of [
    [undefined, []],
    [['search', 'editTicket'], ['GET /search']],
  ]) {
    const { make, visitor, lines } = await withApi({ document, only }, undefined, { access: 'public' });
    const user = await visitor();
    for (const id of ['search', 'editTicket']) await make(id, id === 'search' ? {} : { id: '1' }, user);
    expect(lines()).toEqual(expected);
  }
});

async function withTicket(respond) {
  const ticket = { title: 'Leak', state: 'open', owner: { name: 'ana' } };
  const settings = {
    preview: { operation: 'getTicket', pick: ['title', 'state'] },
    undo: { kind: 'restore' },
  };
  const tools = { editTicket: settings, putTicket: settings };
  const setup = await withApi(
    { document, only: Object.keys(tools), tools },
    (request) => respond?.(request) ?? Object.assign(ticket, JSON.parse(request.body || '{}')),
  );
  return {
    ...setup,
    ticket,
    writes: () => setup.seen.filter(({ body: sent }) => sent).map(({ body: sent }) => JSON.parse(sent)),
  };
}

it.each([
  ['editTicket', 'Edit a ticket: 7, closed', { state: 'open' }],
  ['putTicket', 'Put ticket: 7, closed', { state: 'open', title: 'Leak' }],
])('previews %s through a read, and undoes it with the values from before', async (id, label, restored) => {
  const { make, user, writes } = await withTicket();
  const { approvals, steps } = await make(id, { id: '7', body: { state: 'closed' } });
  expect([steps[0].description, approvals[0].preview]).toEqual([label, { title: 'Leak', state: 'open' }]);
  expect(writes()).toEqual([]);
  await user.approve();
  expect((await user.do({ type: 'undo', step: 's1' })).steps[0].state).toBe('undone');
  expect(writes()).toEqual([{ state: 'closed' }, restored]);
});

it('asks no approval for a change whose old value could not be put back', async () => {
  const { make, writes } = await withTicket();
  const { approvals, steps } = await make('editTicket', { id: '7', body: { state: 'closed', owner: 'ben' } });
  expect(steps[0].error.message).toContain('cannot change owner,');
  expect([approvals, writes()]).toEqual([[], []]);
});

it('asks none for a PUT that would empty such a field', async () => {
  const { make, ticket } = await withTicket();
  ticket.title = { en: 'Leak' };
  const { steps } = await make('putTicket', { id: '7', body: { state: 'closed' } });
  expect(steps[0].error.message).toContain('cannot change title,');
});

it('knows that nothing changed when the read before the write fails', async () => {
  let reads = 0;
  const { make, user, writes } = await withTicket(() =>
    ++reads > 2 ? new Response('', { status: 500 }) : undefined,
  );
  await make('editTicket', { id: '7', body: { state: 'closed' } });
  const [step] = (await user.approve()).steps;
  expect([step.state, step.error.outcomeUnknown, writes()]).toEqual(['failed', undefined, []]);
});

const json = (text) => new Response(text, { headers: { 'Content-Type': 'application/json' } });

it.each([
  [
    "the reply's id, to its last digit",
    '{"id":9007199254740993}',
    undefined,
    ['DELETE /notes/9007199254740993'],
  ],
  ["nothing, and not the ticket's id, if the reply has none", '{"note":5}', undefined, []],
  ['what its own function gives', '{"note":5}', ({ output }) => ({ id: output.note }), ['DELETE /notes/5']],
])('undoes through another operation with %s', async (_name, reply, input, expected) => {
  const undo = { kind: 'compensate', operation: 'deleteNote', input };
  const addNote = { approval: 'never', label: 'Note “{body.text}”', pick: ['note'], undo };
  const { make, user, lines } = await withApi({ document, only: ['addNote'], tools: { addNote } }, () =>
    json(reply),
  );
  let [step] = (await make('addNote', { id: '7', body: { text: 'Hi' } })).steps;
  expect(!!step.undoUntil).toBe(expected.length > 0);
  if (step.undoUntil) [step] = (await user.do({ type: 'undo', step: 's1' })).steps;
  expect(lines().slice(1)).toEqual(expected);
  expect(step).toMatchObject({ description: 'Note “Hi”', state: expected.length > 0 ? 'undone' : 'done' });
});
