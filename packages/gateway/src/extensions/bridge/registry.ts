// Everything is read from the store, since a bridge's requests and its user's runs may be on different instances.
import type { User } from '../../core/config/types.ts';
import { ownerId } from '../../core/identity/tokens.ts';
import type { Db } from '../../core/store/database.ts';
import type { Work } from '../../core/threads/work.ts';
import { qualifiedName } from '../../shared/mcp/names.ts';
import type { Host } from '../../core/extension.ts';
import { goneAfterMs, type Held, type OpenCall, type Registration } from './contract.ts';

export type Bridge = Required<Registration> & { connected: boolean };

/** No MCP server in a config may be called "bridge". */
export const lentName = (tool: string): string => qualifiedName('bridge', tool);

const rowOf = (user: User) => ({ site: user.site, user_id: ownerId(user) });

export async function readBridge(db: Db, user: User): Promise<Bridge | undefined> {
  const row = await db
    .selectFrom('bridges')
    .select(['json', 'seen_at'])
    .where((where) => where.and(rowOf(user)))
    .executeTakeFirst();
  return row && { ...(JSON.parse(row.json) as Bridge), connected: Date.now() - row.seen_at < goneAfterMs };
}

export async function saveBridge(db: Db, user: User, bridge: Required<Registration>): Promise<void> {
  const values = { json: JSON.stringify(bridge), seen_at: Date.now() };
  await db
    .insertInto('bridges')
    .values({ ...rowOf(user), ...values })
    .onConflict((conflict) => conflict.columns(['site', 'user_id']).doUpdateSet(values))
    .execute();
}

export async function markSeen(db: Db, user: User): Promise<void> {
  await db
    .updateTable('bridges')
    .set({ seen_at: Date.now() })
    .where((where) => where.and(rowOf(user)))
    .execute();
}

export async function removeBridge(db: Db, user: User): Promise<void> {
  await db
    .deleteFrom('bridges')
    .where((where) => where.and(rowOf(user)))
    .execute();
}

/** Room for a slow commit, and for clocks that differ between instances. */
const slackMs = 60_000;

/** The calls that wait to be claimed, and the claimed ones of the `held` threads. `tool` is the gateway's name. */
export async function readClientCalls(
  { db, settings }: Host,
  user: User,
  held: Held[],
): Promise<(OpenCall & { claimed: boolean })[]> {
  const working = db
    .selectFrom('threads')
    .innerJoin('work', 'work.thread', 'threads.id')
    .select(['threads.id', 'work.json'])
    .where((where) => where.and(rowOf(user)))
    .where('activity', '=', 'working');
  // A call can be claimed only briefly, so the index spares us the user's older threads.
  const rows = await working
    .where('updated_at', '>', Date.now() - settings.limits.claimMs - slackMs)
    .execute();
  const older = held.map(({ thread }) => thread).filter((thread) => !rows.some(({ id }) => id === thread));
  if (older.length > 0) rows.push(...(await working.where('threads.id', 'in', older).execute()));

  return rows.flatMap(({ id: thread, json }) =>
    (JSON.parse(json) as Work).run.calls.flatMap(({ clientCall, tool, input }) =>
      clientCall?.from === 'bridge'
        ? {
            thread,
            request: clientCall.request,
            tool,
            input: input as OpenCall['input'],
            claimed: !!clientCall.claimed,
          }
        : [],
    ),
  );
}
