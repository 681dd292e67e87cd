// The calls that a first answer never needs. They load on demand.
import type { AttachedFile, AuditPage, ThreadList } from '@agent-run/protocol';
import type { Conversation } from './conversation.ts';
import { asFailure } from './failure.ts';
import { threadPath, type Gateway } from './gateway.ts';
import { SavedState } from './saved-state.ts';

export { runPageTools } from './page-tools.ts';

/** A link that is slower than this counts as broken. */
const bytesPerMs = 10;

export async function list(
  gateway: Gateway,
  agent: string,
  query: { q?: string; cursor?: string },
): Promise<ThreadList> {
  if (!(await gateway.credentials.isKnown())) return { threads: [] };
  return gateway.json(
    gateway.call('threads', { query: { ...query, agent: agent || undefined, limit: 20 } }),
    'threads',
  );
}

export async function rename(gateway: Gateway, id: string, title: string): Promise<void> {
  await (await gateway.call(threadPath(id), { method: 'PATCH', body: { title } })).json();
}

/** `open` is the conversation that shows this thread, if one does. */
export async function erase(gateway: Gateway, agent: string, id: string, open?: Conversation): Promise<void> {
  const saved = new SavedState(gateway.url, agent, await gateway.credentials.user());
  // Its stream is about to end, which is no news to the person who asked for that.
  open?.unwatch();
  try {
    await (await gateway.call(threadPath(id), { method: 'DELETE' })).json();
  } catch (error) {
    if (asFailure(error).code !== 'thread_not_found') throw error;
  }
  open?.forget();
  saved.keepDraft(id, '');
  saved.kept.set(id);
}

const paging = new WeakSet<Conversation>();

export async function loadEarlier(gateway: Gateway, conversation: Conversation): Promise<void> {
  if (paging.has(conversation) || !conversation.earlier) return;
  paging.add(conversation);
  try {
    conversation.prepend(
      await gateway.snapshot(conversation.id, undefined, conversation.feed.thread.runs[0]?.id),
    );
  } finally {
    paging.delete(conversation);
  }
}

export async function audit(
  gateway: Gateway,
  { id, exists }: Conversation,
  cursor?: string,
): Promise<AuditPage> {
  if (!exists) return { entries: [] };
  return gateway.json(gateway.call(`${threadPath(id)}/audit`, { query: { cursor } }), 'entries');
}

export async function get(gateway: Gateway, path: string, signal?: AbortSignal): Promise<Response> {
  const reply = await gateway.call(path.replace(/^\/?v1\//, ''), { signal });
  const pieces: Uint8Array[] = [];
  await reply.read((bytes) => pieces.push(bytes), gateway.timing.silence);
  return new Response(new Blob(pieces as BlobPart[]), { headers: reply.headers });
}

export function upload(gateway: Gateway, file: File, signal: AbortSignal): Promise<AttachedFile> {
  const reply = gateway.call('files', {
    method: 'POST',
    query: { name: file.name },
    // The gateway goes by the bytes, and a host's body parser would use up a file that is called JSON.
    headers: { 'content-type': 'application/octet-stream' },
    body: file,
    signal,
    timeoutMs: gateway.timing.reply + file.size / bytesPerMs,
  });
  return gateway.json(reply, 'id');
}
