import { expect, it } from 'vitest';
import { documentOf, withApi } from './testing.ts';

const string = { type: 'string' };
const properties = {
  slug: string,
  title: string,
  due: { ...string, format: 'date-time' },
  tags: { type: 'array', items: string },
  meta: { type: 'object' },
};
const page = { slug: 'home', title: 'Home', due: '2030-01-01', tags: [], meta: { a: 1 } };

/** Makes the change and undoes it. */
async function changePage(input, { type = 'application/json', undo = {} } = {}) {
  const requestBody = { content: { [type]: { schema: { type: 'object', properties } } } };
  const document = documentOf({
    '/pages/{slug}': {
      parameters: [{ name: 'locale', in: 'query', schema: string }],
      get: { operationId: 'get' },
      patch: { operationId: 'edit', requestBody },
    },
  });
  const edit = { approval: 'never', preview: 'get', undo: { kind: 'restore', ...undo } };
  const pages = { en: { ...page }, fr: { ...page, title: 'Accueil' } };
  const { make, user, seen } = await withApi({ document, tools: { edit } }, ({ line, body }) =>
    Object.assign(pages[line.endsWith('=fr') ? 'fr' : 'en'], JSON.parse(body || '{}')),
  );
  const [step] = (await make('edit', { slug: 'home', ...input })).steps;
  if (step.state === 'done') await user.do({ type: 'undo', step: 's1' });
  return { step, writes: seen.filter(({ body }) => body).map(({ line, body }) => `${line} ${body}`) };
}

const ownInput = { input: ({ before }) => ({ body: { title: before.title } }) };

it.each([{}, ownInput])('restores the record that an optional parameter names', async (undo) => {
  const { writes } = await changePage({ locale: 'fr', body: { title: 'Bienvenue' } }, { undo });
  expect(writes[1]).toBe('PATCH /pages/home?locale=fr {"title":"Accueil"}');
});

it('finds a renamed record under its new name', async () => {
  const { writes } = await changePage({ body: { slug: 'start' } });
  expect(writes[1]).toBe('PATCH /pages/start {"slug":"home"}');
});

it("puts back a value that is not in the document's format", async () => {
  const { writes } = await changePage({ body: { due: '2031-01-01T00:00:00Z' } });
  expect(writes[1]).toBe('PATCH /pages/home {"due":"2030-01-01"}');
});

it('removes the keys that a merge patch added', async () => {
  const { writes } = await changePage({ body: { meta: { b: 2 } } }, { type: 'application/merge-patch+json' });
  expect(writes[1]).toBe('PATCH /pages/home {"meta":{"a":1,"b":null}}');
});

it('refuses a change whose old value a form cannot hold', async () => {
  const type = 'application/x-www-form-urlencoded';
  const { step, writes } = await changePage({ body: { title: 'Start', tags: ['new'] } }, { type });
  expect([step.error.message, writes]).toEqual([expect.stringContaining('cannot change tags,'), []]);
});

it.each([
  ['/notes/{noteId}', { id: 5 }, ['DELETE /notes/5']],
  ['/notes/{noteId}', { data: { id: 5 } }, ['DELETE /notes/5']],
  ['/notes/{id}', { note: { id: 5 } }, ['DELETE /notes/5']],
  ['/notes/{id}', { author: { id: 5 } }, []],
  ['/notes/{number}', { id: 5 }, []],
  ['/tickets/{ticketId}', { id: 5 }, []],
])('offers the undo %s only if %j names the new record', async (path, reply, expected) => {
  const document = documentOf({
    '/notes': { post: { operationId: 'add' } },
    [path]: { delete: { operationId: 'remove' } },
  });
  const add = { approval: 'never', pick: ['text'], undo: { kind: 'compensate', operation: 'remove' } };
  const { make, user, lines } = await withApi({ document, tools: { add } }, () => reply);
  const [step] = (await make('add')).steps;
  if (step.undoUntil) await user.do({ type: 'undo', step: 's1' });
  expect(!!step.undoUntil).toBe(expected.length > 0);
  expect(lines().slice(1)).toEqual(expected);
});

/** An API that holds one page, and changes it by `apply`. */
async function withPage(method, apply = Object.assign, respond = (record) => record) {
  const record = { title: 'Home', slug: 'home', meta: { a: 1 } };
  const requestBody = { content: { 'application/json': { schema: { type: 'object', properties } } } };
  const document = documentOf({
    '/page': { get: { operationId: 'get' }, [method]: { operationId: 'edit', requestBody } },
  });
  const edit = { approval: 'never', preview: 'get', undo: { kind: 'restore' } };
  const { make, user } = await withApi({ document, tools: { edit } }, ({ body }) =>
    body ? respond(apply(record, JSON.parse(body))) : record,
  );
  const undo = async () => (await user.do({ type: 'undo', step: 's1' })).steps[0];
  return { record, user, undo, edit: (body) => make('edit', { body }) };
}

it.each(['patch', 'put'])('does not overwrite a later edit by %s', async (method) => {
  const { record, edit, undo } = await withPage(method);
  await edit({ ...record, title: 'Start' });
  Object.assign(record, { title: 'Theirs', slug: 'theirs', tags: ['new'] });
  const refused = await undo();
  expect([refused.state, record.title]).toEqual(['done', 'Theirs']);
  expect(JSON.stringify(refused)).toContain('a later change to title.');
  record.title = 'Start';
  expect((await undo()).state).toBe('undone');
  expect(record).toEqual({ title: 'Home', slug: 'theirs', tags: ['new'], meta: { a: 1 } });
});

it.each([(record) => record, () => ({})])('restores what the server normalised', async (respond) => {
  const capitalise = (record, { title }) =>
    Object.assign(record, { title: title.replace(/^./, (first) => first.toUpperCase()) });
  const { record, edit, undo } = await withPage('patch', capitalise, respond);
  await edit({ title: 'start' });
  expect([(await undo()).state, record.title]).toEqual(['undone', 'Home']);
});

it.each([
  ['Start', 'Home'],
  ['Theirs', 'Theirs'],
])('after an unknown outcome and a retry, takes %s to %s', async (now, expected) => {
  let writes = 0;
  const { record, edit, undo, user } = await withPage('patch', Object.assign, () =>
    writes++ ? {} : new Response('', { status: 500 }),
  );
  await edit({ title: ' Start ' });
  await user.do({ type: 'retry', step: 's1' });
  await user.approve();
  record.title = now;
  await undo();
  expect(record.title).toBe(expected);
});

it.each([
  ['removes', (value) => value ?? undefined, 'undone', { a: 1 }],
  ['ignores', (value) => value ?? 2, 'done', { a: 1, b: 2 }],
])('tells the truth about added keys where a merge %s null', async (_, stored, state, meta) => {
  const { record, edit, undo } = await withPage('patch', (old, sent) => {
    for (const [key, value] of Object.entries(sent.meta)) old.meta[key] = stored(value);
    return old;
  });
  await edit({ meta: { a: 3, b: 2 } });
  expect([(await undo()).state, record.meta]).toEqual([state, meta]);
});
