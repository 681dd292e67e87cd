import type { Delivery } from '@agent-run/protocol';
import type { Db } from '../core/store/database.ts';

/** How the webhooks about these hand-overs or approvals are getting on, by their ids. */
export async function readDeliveries(db: Db, ids: string[]): Promise<Map<string, Delivery>> {
  if (ids.length === 0) return new Map();
  const rows = await db
    .selectFrom('deliveries')
    .select(['id', 'state', 'attempts', 'cause', 'next_at'])
    .where('id', 'in', ids)
    .execute();
  return new Map(
    rows.map(({ id, state, attempts, cause, next_at: nextAt }) => [
      id,
      { state, attempts, cause: cause ?? undefined, nextAt: state === 'pending' ? nextAt : undefined },
    ]),
  );
}
