import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../../testing/folder.ts';
import { setUp } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { readDocument, serverIn } from './document.ts';
import { documentOf, serveApi, withApi } from './testing.ts';

const swagger = `swagger: 2.0
basePath: /v1
paths:
  /notes/{id}:
    parameters: [{ name: id, in: path, type: integer, required: true }]
    get:
      operationId: getNote
      summary: Lire la note déjà écrite
      parameters: [{ name: tags, in: query, type: array, items: { type: string } }]
`;
const saved = (content) => join(tempFolder({ 'api.yaml': content }), 'api.yaml');

it.each([
  ['UTF-8', swagger],
  ['a byte order mark and CRLF', `\ufeff${swagger.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${swagger}`, 'utf16le')],
])('reads Swagger 2 from a YAML file with %s', async (_name, content) => {
  const { make, lines } = await withApi({ document: saved(content) });
  const { steps } = await make('getNote', { id: 7, tags: ['a', 'b'] });
  expect(steps).toMatchObject([{ risk: 'read', state: 'done', description: 'Lire la note déjà écrite: 7' }]);
  expect(lines()).toEqual(['GET /notes/7?tags=a%2Cb']);
});

it("calls a fetched document's own server", async () => {
  const { origin, lines } = await serveApi(({ line }) =>
    line.endsWith('.yaml') ? new Response(swagger) : {},
  );
  const model = scriptedModel(call('app__getNote', { id: 7 }), 'Done.');
  const { user } = await setUp({ model, openapi: { app: { document: `${origin}/docs/api.yaml` } } });
  await user.send();
  expect(lines()).toEqual(['GET /docs/api.yaml', 'GET /v1/notes/7']);
});

it('lets no fetched document send calls to another origin', async () => {
  const other = await serveApi();
  const paths = {
    '/a': { get: { operationId: 'a' } },
    '/b': { servers: [{ url: other.origin }], get: { operationId: 'b' } },
  };
  const { origin } = await serveApi(({ line }) =>
    documentOf(paths, line.endsWith('moved') ? { servers: [{ url: other.origin }] } : {}),
  );
  const model = scriptedModel(call('app__b'), 'Done.');
  const using = (name) => setUp({ model, openapi: { app: { document: `${origin}/${name}` } } });
  await expect(using('moved')).rejects.toThrow('agents.main.openapi.app.baseURL: is needed');
  const { user, logs } = await using('own');
  await user.send();
  expect(logs).toMatchObject([{ leftOut: ['b'] }]);
  expect(other.seen).toEqual([]);
});

const body = (schema, type = 'application/json') => ({ required: true, content: { [type]: { schema } } });
const posting = (schema, more) =>
  documentOf({ '/a': { post: { operationId: 'add', requestBody: body(schema) } } }, more);
const good = documentOf({
  '/orders/{id}': { get: { operationId: 'getOrder' }, delete: { operationId: 'deleteOrder' } },
  '/refunds/{id}': { get: { operationId: 'getRefund' } },
  '/files': { post: { operationId: 'upload', requestBody: body({}, 'image/png') } },
});

it.each([
  ['a missing file', () => ({ document: 'nowhere.json' }), /\.document: .*ENOENT/],
  ['broken JSON', () => ({ document: saved('{"openapi": ') }), /\.document: .*JSON/],
  ['broken YAML', () => ({ document: saved('openapi: 3.0.0\npaths: [\n  a: "') }), /\.document: .*line \d/],
  ['a web page', () => ({ document: saved('<!doctype html><p>Sign in') }), /\.document: .*neither/],
  [
    'a path that would change the host',
    () => ({ document: documentOf({ '@x/': { get: {} } }) }),
    /must start with/,
  ],
  [
    'a dangling reference',
    () => ({ document: posting({ $ref: '#/a/B' }) }),
    /\.document: "add" \(POST \/a\).*"#\/a\/B"/,
  ],
  [
    'an object that refers to a file',
    () => ({ document: posting({ $ref: 'b.yaml#/B' }) }),
    /as a file or a URL/,
  ],
  [
    'a reference to a missing file',
    () => ({ document: saved(JSON.stringify(posting({ $ref: 'b.yaml#/B' }))) }),
    /"add" \(POST \/a\).*"b.yaml#\/B".*ENOENT/,
  ],
  ['a misspelt operation', () => ({ only: ['getOrders'] }), /\.only: .*"getOrders".*nearest are: getOrder,/],
  ['a misspelt exception', () => ({ except: ['delete'] }), /\.except: .*no operation "delete"/],
  ['misspelt settings', () => ({ tools: { x: {} } }), /\.tools: .*no operation "x"/],
  ['an unknown preview', () => ({ tools: { deleteOrder: { preview: 'x' } } }), /deleteOrder\.preview: .*"x"/],
  ['a preview that writes', () => ({ tools: { deleteOrder: { preview: 'deleteOrder' } } }), /is a DELETE/],
  [
    "a preview of another record's id",
    () => ({ tools: { deleteOrder: { preview: 'getRefund' } } }),
    /needs id/,
  ],
  [
    'an undo with nothing to do',
    () => ({ tools: { deleteOrder: { undo: { kind: 'restore' } } } }),
    /\.undo: needs/,
  ],
  ['a wanted upload', () => ({ only: ['upload'] }), /\.only: "upload".*image\/png/],
])('does not start with %s', async (_name, api, message) => {
  const error = await withApi({ document: good, ...api() }).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'ConfigError', message: expect.stringMatching(message) });
  expect(error.message).toMatch(/^agents\.main\.openapi\.app\./);
});

it('gives the model a schema that stands alone, with only what it can send', async () => {
  const Base = {
    type: 'object',
    required: ['id', 'name'],
    properties: { id: { type: 'integer', readOnly: true }, name: { type: 'string', pattern: '\\A\\w+\\z' } },
  };
  const self = { $ref: '#/components/schemas/Tree' };
  const own = {
    properties: { parent: self, size: { type: 'string', enum: ['s'], nullable: true, example: 's' } },
  };
  const Tree = { allOf: [{ $ref: '#/components/schemas/Base' }, own] };
  const { specOf } = await withApi({ document: posting(self, { components: { schemas: { Base, Tree } } }) });
  expect((await specOf('add')).inputSchema.properties.body).toEqual({
    type: 'object',
    required: ['name'],
    properties: {
      name: { type: 'string' },
      parent: {},
      size: { type: ['string', 'null'], enum: ['s', null] },
    },
  });
});

it('keeps a schema small whose references multiply', async () => {
  const to = (level) => ({ $ref: `#/components/schemas/L${level}` });
  const fieldsAt = (level) => Object.fromEntries(Array.from('abcdefgh', (name) => [name, to(level + 1)]));
  const levels = Array.from({ length: 30 }, (_, level) => [
    `L${level}`,
    { type: 'object', properties: fieldsAt(level) },
  ]);
  const schemas = { ...Object.fromEntries(levels), L30: { type: 'string' } };
  const { specOf } = await withApi({ document: posting(to(0), { components: { schemas } }) });
  const { inputSchema } = await specOf('add');
  expect(Object.keys(inputSchema.properties.body.properties)).toHaveLength(8);
  expect(JSON.stringify(inputSchema).length).toBeLessThan(10_000);
});

it('names an operation that has no id, or one that providers would refuse', async () => {
  const { make, lines } = await withApi({
    document: documentOf({ '/a/{id}': { get: {} }, '/b': { get: { operationId: 'b/list' } } }),
  });
  await make('get_a_id', { id: 'x' });
  await make('b_list');
  expect(lines()).toEqual(['GET /a/x', 'GET /b']);
});

const inFiles = {
  'OpenAPI 3': {
    'api.yaml': `{openapi: 3.0.3, info: {description: {$ref: none.md}}, paths: {'/pets/{id}': {$ref: paths.yaml#/pet}},
      components: {schemas: {$ref: index.yaml}}}`,
    'index.yaml': 'Name: {type: string}',
    'paths.yaml': `
id: {name: id, in: path, schema: {type: integer}}
pet:
  put:
    operationId: putPet
    parameters: [$ref: '#/id']
    requestBody: {content: {application/json: {schema: {$ref: pet.yaml}}}}`,
    'pet.yaml': `type: object
properties: {name: {$ref: 'api.yaml#/components/schemas/Name'}, age: {type: integer, nullable: true}, parent: {$ref: pet.yaml}}`,
  },
  'Swagger 2': {
    'api.yaml': `{swagger: '2.0', paths: {'/pets/{id}': {$ref: paths.yaml#/pet}}, definitions: {Name: {type: string}}}`,
    'paths.yaml': `
id: {name: id, in: path, type: integer}
pet: {put: {operationId: putPet, parameters: [$ref: '#/id', {name: pet, in: body, schema: {$ref: pet.yaml}}]}}`,
    'pet.yaml': `type: object
properties: {name: {$ref: 'api.yaml#/definitions/Name'}, age: {type: integer, x-nullable: true}, parent: {$ref: pet.yaml}}`,
  },
};

it.each(Object.entries(inFiles))('reads %s from several files, local or served', async (_name, files) => {
  const { origin } = await serveApi(({ line }) => new Response(files[line.slice('GET /'.length)]));
  for (const document of [join(tempFolder(files), 'api.yaml'), `${origin}/api.yaml`]) {
    const { specOf } = await withApi({ document });
    expect((await specOf('putPet')).inputSchema.properties).toEqual({
      id: { type: 'integer' },
      body: {
        type: 'object',
        properties: {
          name: { type: 'string' },
          age: { type: ['integer', 'null'] },
          parent: { type: 'object' },
        },
      },
    });
  }
});

it('lets a fetched document refer to no local file and no other origin', async () => {
  const other = await serveApi();
  for (const $ref of [`file://${saved('type: string')}`, `${other.origin}/a.json`]) {
    const { origin } = await serveApi(() => posting({ $ref }));
    await expect(withApi({ document: `${origin}/api.json` })).rejects.toThrow(`it is not on ${origin}`);
  }
  expect(other.seen).toEqual([]);
});

it.each([
  [undefined, 'https:'],
  [['http', 'https'], 'https:'],
  [['http'], 'http:'],
])("calls Swagger's schemes %j over %s", async (schemes, protocol) => {
  const { servers } = await readDocument({
    document: { swagger: '2.0', host: 'app.example', schemes, paths: {} },
  });
  expect(serverIn(servers)?.protocol).toBe(protocol);
});
