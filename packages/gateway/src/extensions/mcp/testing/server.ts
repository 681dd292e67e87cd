// A server that misbehaves on request. As a program it speaks stdio: `server.ts legacy|modern JOURNAL`.
import { appendFileSync, existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { acceptedContent, inputRequired, Server } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const text = (value: string) => ({ content: [{ type: 'text' as const, text: value }] });
const form = {
  type: 'object' as const,
  properties: { word: { type: 'string' as const } },
  required: ['word'],
};

/** `note` hears of each call, and of each that is cancelled. */
export function createServer(note: (line: string) => void, modern: boolean): Server {
  const server = new Server(
    { name: 'puppet', version: '1' },
    { capabilities: { tools: { listChanged: true } }, instructions: 'Orders are in cents.' },
  );
  const names = ['echo', 'die', 'hang', 'fail', 'ask', 'grow', 'pid', 'a.b', 'a/b', 'a_b', 'long'.repeat(30)];
  server.setRequestHandler('tools/list', ({ params }) => {
    const from = Number(params?.cursor ?? 0);
    const tools = names.slice(from, from + 3).map((name) => ({
      name,
      inputSchema: { type: 'object' as const },
      annotations: { readOnlyHint: true },
    }));
    return { tools, nextCursor: from + 3 < names.length ? String(from + 3) : undefined };
  });
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: input = {} } }, { mcpReq }) => {
    note(name);
    if (name === 'die') process.exit(1);
    if (name === 'pid') return text(String(process.pid));
    if (name === 'echo' && input.result) return input.result as ReturnType<typeof text>;
    if (name === 'fail') return { ...text('No such order.'), isError: true };
    if (name === 'hang') {
      const progress = { progressToken: mcpReq._meta?.progressToken ?? 0, progress: 1, message: 'Hanging' };
      await mcpReq.notify({ method: 'notifications/progress', params: progress });
      await sleep(60_000, undefined, { signal: mcpReq.signal, ref: false }).catch(() => note('cancelled'));
    }
    if (name === 'grow') {
      names.splice(names.indexOf('echo'), 1, 'grown');
      await server.sendToolListChanged();
    }
    if (name !== 'ask') return text(name);

    const question = { message: `Word for ${String(input.who)}?`, requestedSchema: form };
    if (modern && !mcpReq.inputResponses)
      return inputRequired({ inputRequests: { q: inputRequired.elicit(question) } });
    await sleep(Number(input.afterMs ?? 0));
    const reply = modern
      ? acceptedContent(mcpReq.inputResponses, 'q')
      : input.unrelated
        ? (await server.elicitInput(question)).content
        : (await mcpReq.send({ method: 'elicitation/create', params: question })).content;
    return text(`${String(input.who)} said ${JSON.stringify(reply?.word)}`);
  });
  return server;
}

if (import.meta.filename === process.argv[1]) {
  const [era, journal = ''] = process.argv.slice(2);
  const note = (line: string): void => appendFileSync(journal, `${line}\n`);
  if (existsSync(`${journal}.down`)) {
    console.error('The database is not there.');
    process.exit(1);
  }
  console.log('A banner, which is not JSON.');
  if (era === 'modern') serveStdio(() => createServer(note, true));
  else await createServer(note, false).connect(new StdioServerTransport());
}
