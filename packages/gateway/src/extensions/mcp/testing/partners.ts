import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';
import { listen } from '../../../testing/listen.ts';
import { createServer } from './server.ts';

export type Era = 'legacy' | 'modern';

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'agent-run-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** The official "everything" or "filesystem" server. */
export const official = (name: string, ...args: string[]) => ({
  command: process.execPath,
  args: [
    createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`),
    ...args,
  ],
});

export function overStdio(era: Era) {
  const file = join(scratchFolder(), 'journal');
  writeFileSync(file, '');
  return {
    address: { command: process.execPath, args: [join(import.meta.dirname, 'server.ts'), era, file] },
    journal: () => readFileSync(file, 'utf8').split('\n').filter(Boolean),
    /** While it is down, the server ends as soon as it is started. */
    setDown: (down: boolean) => (down ? writeFileSync(`${file}.down`, '') : rmSync(`${file}.down`)),
  };
}

export async function overHttp(era: Era) {
  const journal: string[] = [];
  const create = () => createServer((line) => journal.push(line), era === 'modern');
  const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();
  const modern = createMcpHandler(create);

  async function legacy(request: Request): Promise<Response> {
    const id = request.headers.get('Mcp-Session-Id');
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (made) => void sessions.set(made, transport),
    });
    await create().connect(transport);
    return transport.handleRequest(request);
  }

  const puppet = {
    /** Answers calls in the server's place. */
    instead: undefined as ((id: unknown) => Response) | undefined,
    key: 'k',
    /** The headers of each request. */
    requests: [] as Headers[],
    journal: () => journal,
    forgetSessions: () => sessions.clear(),
    cut: () => server.closeAllConnections(),
    stop() {
      server.close().closeAllConnections();
    },
  };
  const respond = async (request: Request): Promise<Response> => {
    puppet.requests.push(request.headers);
    if (request.headers.get('X-Key') !== puppet.key) return new Response(null, { status: 401 });
    const body = request.method === 'POST' ? await request.clone().json() : {};
    if (puppet.instead && body.method === 'tools/call') return puppet.instead(body.id);
    return era === 'modern' ? modern.fetch(request) : legacy(request);
  };
  const server = createHttpServer(getRequestListener(respond, { overrideGlobalObjects: false }));
  const url = `${await listen(server)}/mcp`;
  return Object.assign(puppet, { address: { url, headers: { 'X-Key': 'k' } } });
}
