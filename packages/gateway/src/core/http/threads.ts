import { commandSchema, snapshotOf, type Command, type ThreadSnapshot } from '@agent-run/protocol';
import { Hono } from 'hono';
import { z } from 'zod';
import { submit } from '../runs/commands/submit.ts';
import type { User } from '../config/types.ts';
import { actorOf } from '../audit/audit.ts';
import { readRuns, type ThreadRow } from '../store/reads.ts';
import { runId, runNumber } from '../threads/draft.ts';
import { feed, ndjson, sse, type Format } from './feed.ts';
import { seqHeader, userOf } from './callers.ts';
import { addressOf, jsonBody, parseWith, type Api, type ApiContext } from './http.ts';
import { ownThread, pageLimit, runParam, threadId } from './params.ts';

export const snapshotQuery = z.object({
  limit: pageLimit,
  before: runParam.optional(),
});
export const streamQuery = z.object({
  after: z
    .string()
    .regex(/^\d{1,9}$/, 'must be the seq of an event, or 0')
    .default('0')
    .transform(Number),
});

async function callersThread(c: ApiContext): Promise<ThreadRow & { user: User }> {
  const user = await userOf(c);
  return { ...(await ownThread(c.var.services.store.db, user, c)), user };
}

export function submitFrom(
  c: ApiContext,
  user: User,
  thread: string,
  command: Command,
): ReturnType<typeof submit> {
  c.set('command', command.type);
  return submit(c.var.services, { thread, user, command, address: addressOf(c), headers: c.req.raw.headers });
}

function requestedFormat(c: ApiContext): Format | undefined {
  const accept = c.req.header('Accept')?.toLowerCase() ?? '';
  return [ndjson, sse].find(({ contentType }) => accept.includes(contentType));
}

/** An `EventSource` reconnects to its first URL, so the header is the newer of the two. */
const requestedCursor = (c: ApiContext): number =>
  parseWith(streamQuery, { after: c.req.header('Last-Event-ID') || c.req.query('after') }).after;

export async function stream(
  c: ApiContext,
  thread: string,
  after: number,
  format: Format,
  endAt?: number,
): Promise<Response> {
  const { services, user } = c.var;
  // Hono answers HEAD by dropping the body unread, which would leave the feed open.
  const body =
    c.req.raw.method === 'HEAD'
      ? null
      : feed(services, thread, after, format, await services.quotas.admitStream(user as User), endAt);
  // Compression middleware and nginx would hold events back until a buffer is full. Set on the context, since Hono
  // lets what middleware has set there win over a response's own headers.
  c.header('Cache-Control', 'no-store, no-transform');
  c.header('X-Accel-Buffering', 'no');
  return c.newResponse(body, 200, { 'Content-Type': format.contentType });
}

/** For a client that resumes a broken stream, which is how a run gets a new credential while its user watches. */
function resumableStream(c: ApiContext, thread: string, after: number, format: Format): Promise<Response> {
  const { services, user } = c.var;
  const credential = services.tokens.credentialOf(user as User);
  if (!credential) return stream(c, thread, after, format);
  let awaited = false;
  const breaking: Format = {
    ...format,
    event(line) {
      awaited =
        line.json.includes('"cause":"credential"') || (awaited && !line.json.includes('"run.resumed"'));
      return format.event(line);
    },
    signal: (signal) => format.signal(awaited ? { type: 'ping' } : signal),
  };
  return stream(c, thread, after, breaking, credential.expiresAt);
}

export const threadRoutes = new Hono<Api>()
  .get('/:thread', async (c) => {
    const { id, agent, title } = await callersThread(c);
    const { limit, before } = parseWith(snapshotQuery, c.req.query());
    const { seq, runs } = await readRuns(
      c.var.services.store.db,
      id,
      limit,
      before ? runNumber(before) : undefined,
    );
    const earlier = runs.length > 0 && runs[0]?.id !== runId(1);
    return c.json<ThreadSnapshot>({ id, agent, title, seq, runs: runs.map(snapshotOf), earlier });
  })

  .delete('/:thread', async (c) => {
    const row = await callersThread(c);
    const { eraseThreads } = await import('../runs/erase.ts');
    await eraseThreads(c.var.services, [row], actorOf(row.user));
    return c.body(null, 204);
  })

  .get('/:thread/events', async (c) => {
    const { id, user, activity } = await callersThread(c);
    if (activity !== 'idle') await c.var.services.credentials?.renewForReader(id, user);
    return resumableStream(c, id, requestedCursor(c), requestedFormat(c) ?? ndjson);
  })

  .post('/:thread/commands', async (c) => {
    const user = await userOf(c);
    const thread = threadId(c);
    const after = requestedCursor(c);
    const command = parseWith(commandSchema, await jsonBody(c), 'invalid_command');
    const { seq, staff } = await submitFrom(c, user, thread, command);
    // Staff may decide an approval, which is no right to read the conversation.
    const format = staff ? undefined : requestedFormat(c);
    c.header(seqHeader, String(seq));
    return format ? resumableStream(c, thread, after, format) : c.json({ seq }, 202);
  });
