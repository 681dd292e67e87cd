import type { Inbox, InboxItem } from '@agent-run/protocol';
import { sql } from 'kysely';
import type { User } from '../../core/config/types.ts';
import { ownerId } from '../../core/identity/tokens.ts';
import type { Db } from '../../core/store/database.ts';
import { readDeliveries } from '../../shared/deliveries.ts';

/** The approvals that wait for one of these roles, oldest first. Nobody decides their own. */
export async function readInbox(
  db: Db,
  user: User,
  roles: string[],
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<Inbox> {
  let query = db
    .selectFrom('inbox')
    .selectAll()
    .where('site', '=', user.site)
    .where('role', 'in', roles)
    .where('user_id', '!=', ownerId(user));
  const [at, id] = cursor?.split('.') ?? [];
  if (cursor) query = query.where(sql<boolean>`(requested_at, approval) > (${Number(at)}, ${id})`);
  const rows = await query
    .orderBy('requested_at')
    .orderBy('approval')
    .limit(limit + 1)
    .execute();
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const deliveries = await readDeliveries(
    db,
    rows.map(({ approval }) => approval),
  );
  return {
    approvals: rows.slice(0, limit).map(({ approval, json }) => ({
      ...(JSON.parse(json) as InboxItem),
      delivery: deliveries.get(approval),
    })),
    next: last && `${last.requested_at}.${last.approval}`,
  };
}
