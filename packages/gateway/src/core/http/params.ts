import { threadIdPattern } from '@agent-run/protocol';
import type { Context } from 'hono';
import { z } from 'zod';
import type { User } from '../config/types.ts';
import { owns } from '../identity/access.ts';
import type { Db } from '../store/database.ts';
import { readThread, type ThreadRow } from '../store/reads.ts';
import { threadNotFound } from '../threads/threads.ts';
import { Refusal } from '../util/errors.ts';

export const pageLimit = z.coerce.number().int().min(1).max(100).default(20);
/** The time and the id of the last row of the page before. */
export const pageCursor = z
  .string()
  .regex(/^\d{1,15}\.[\w-]+$/, 'must be the "next" of an earlier page')
  .optional();
export const nameParam = z.string().regex(/^[\w.-]{0,64}$/);
export const runParam = z.string().regex(/^r\d{1,9}$/, 'must be the id of a run');

export function threadId(c: Context): string {
  const id = c.req.param('thread') ?? '';
  if (threadIdPattern.test(id)) return id;
  throw new Refusal(
    400,
    'invalid_thread_id',
    'A thread id is 16 to 64 letters, digits, "_" or "-". Pick a random one.',
  );
}

/** The thread that the path names, if it is this user's. */
export async function ownThread(db: Db, user: User, c: Context): Promise<ThreadRow> {
  const row = await readThread(db, threadId(c));
  if (!row || !owns(user, row)) throw threadNotFound();
  return row;
}
