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
  const { make, user, seen } = await withApi({ document, tools: { edit } }, ({ line }) =>
    line.endsWith('=fr') ? { ...page, title: 'Accueil' } : page,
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
  ['/notes/{noteId}', ['DELETE /notes/5']],
  ['/notes/{number}', []],
  ['/tickets/{ticketId}', []],
])('takes a new record\'s "id" for %s only if that names it', async (path, expected) => {
  const document = documentOf({
    '/notes': { post: { operationId: 'add' } },
    [path]: { delete: { operationId: 'remove' } },
  });
  const add = { approval: 'never', pick: ['text'], undo: { kind: 'compensate', operation: 'remove' } };
  const { make, user, lines } = await withApi({ document, tools: { add } }, () => ({ id: 5 }));
  await make('add');
  await user.do({ type: 'undo', step: 's1' });
  expect(lines().slice(1)).toEqual(expected);
});
