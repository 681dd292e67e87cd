// A help desk's API, which stands in for yours in docs/guides/connect-your-api.md. A user's token is their name.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const port = Number(process.env.PORT ?? 4000);
const openapi = JSON.parse(readFileSync(new URL('openapi.json', import.meta.url), 'utf8'));
const tickets = [
  { id: 7, title: 'The printer is jammed', state: 'open', owner: 'ann' },
  { id: 8, title: 'A new laptop', state: 'open', owner: 'ann' },
  { id: 9, title: 'Payroll is late', state: 'open', owner: 'bob' },
];

/**
 * @param {import('node:http').IncomingMessage} request
 * @returns {Promise<[status: number, body: unknown]>}
 */
async function answer(request) {
  if (request.url === '/openapi.json') return [200, openapi];
  const [, user] = /^Bearer (ann|bob)$/.exec(request.headers.authorization ?? '') ?? [];
  if (!user) return [401, { message: 'Sign in first.' }];
  if (request.url === '/me') return [200, { id: user }];

  const own = tickets.filter(({ owner }) => owner === user);
  if (request.url === '/tickets') return [200, own];
  const ticket = own.find(({ id }) => request.url === `/tickets/${id}`);
  if (!ticket) return [404, { message: 'You have no such ticket.' }];
  if (request.method !== 'PATCH') return [200, ticket];
  const { title = ticket.title, state = ticket.state } = Object(await json(request));
  return [200, Object.assign(ticket, { title, state })];
}

createServer(async (request, response) => {
  const [status, body] = await answer(request).catch(() => [400, { message: 'Send JSON.' }]);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}).listen(port, '127.0.0.1', () => console.log(`The help desk is listening on http://127.0.0.1:${port}`));
