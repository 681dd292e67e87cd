import type { BatchPage, BatchRow, EventOf, InboxItem } from '@agent-run/protocol';
import type { Db } from '../../core/store/database.ts';
import type { Card, Facts } from './record.ts';

/** What an approval shows to whoever decides it. Staff's facts and a batch's rows are in no event. */
export async function readCard(db: Db, asked: EventOf<'approval.requested'>): Promise<Card> {
  const { approval, step, input, preview } = asked;
  if (asked.undo) return new Map();
  const { n } = input as { n?: number };
  if (n === undefined) {
    const stored = await db.selectFrom('batch_rows').selectAll().where('step', '=', step).execute();
    const { retries } = JSON.parse(stored.find((row) => row.n === 0)?.json ?? '') as BatchPage;
    const rows = stored
      .filter(({ state }) => retries.some((retried) => retried === state))
      .map(({ json }) => JSON.parse(json) as BatchRow);
    return new Map(rows.map((row) => [row.input.n as number, row.preview as Facts]));
  }
  if (!asked.approver) return new Map([[n, preview as Facts]]);
  const { json } = await db
    .selectFrom('inbox')
    .select('json')
    .where('approval', '=', approval)
    .executeTakeFirstOrThrow();
  return new Map([[n, (JSON.parse(json) as InboxItem).approval.preview as Facts]]);
}
