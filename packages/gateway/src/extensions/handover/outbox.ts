// A webhook is stored in the transaction of what it tells, and sent from the store until it is taken.
import type { Host } from '../../core/extension.ts';
import type { Db } from '../../core/store/database.ts';
import { logUnlessOutage } from '../../core/store/outage.ts';
import type { Tables } from '../../core/store/tables.ts';
import type { Write } from '../../core/tools/context.ts';
import { allEnded } from '../../core/util/all-ended.ts';
import { backoff } from '../../core/util/backoff.ts';
import { day, hour } from '../../core/util/durations.ts';
import { repeat } from '../../core/util/repeat.ts';
import type { Topic } from './config.ts';
import { post, receiversOf, timeoutMs, type Failure, type Receiver } from './webhook.ts';

type Row = Tables['deliveries'];

const pollMs = 1000;
const atOnce = 4;
/** An instance has a delivery to itself for this long. If it dies, another then takes over. */
const leaseMs = 4 * timeoutMs;

/** `id` is that of the hand-over or the approval, so a write that is made twice stores one webhook. */
export function enqueue(
  about: Pick<Row, 'id' | 'thread' | 'agent'> & { topic: Topic },
  type: string,
  data: object,
): Write {
  const { id, agent } = about;
  const body = JSON.stringify({ type, timestamp: new Date(), data: { id, agent, ...data } });
  return (db) =>
    db
      .insertInto('deliveries')
      .values({ ...about, body, state: 'pending', attempts: 0, next_at: Date.now(), held_until: 0 })
      .onConflict((on) => on.doNothing())
      .execute();
}

/** Takes the delivery that has been due for longest. Of instances that pick the same one, the update lets one have it. */
function claim(db: Db, { agent, topic }: Receiver): Promise<Row | undefined> {
  const now = Date.now();
  const due = db
    .selectFrom('deliveries')
    .where('state', '=', 'pending')
    .where('agent', '=', agent)
    .where('topic', '=', topic)
    .where('next_at', '<=', now)
    .where('held_until', '<=', now);
  return db
    .updateTable('deliveries')
    .set((eb) => ({ held_until: now + leaseMs, attempts: eb('attempts', '+', 1) }))
    .where('id', '=', due.select('id').orderBy('next_at').limit(1))
    .where('state', '=', 'pending')
    .where('next_at', '<=', now)
    .where('held_until', '<=', now)
    .returningAll()
    .executeTakeFirst();
}

function outcomeOf({ attempts }: Row, failure: Failure | undefined): Partial<Row> {
  if (!failure) return { state: 'delivered', body: '', cause: null };
  const { cause, isGone, retryAfterMs = 0 } = failure;
  const waitMs = Math.max(backoff(attempts - 1, 10_000, hour), Math.min(retryAfterMs, day));
  return { state: isGone ? 'refused' : 'pending', cause, next_at: Math.ceil(Date.now() + waitMs) };
}

async function deliver(
  { db, settings }: Host,
  receiver: Receiver,
  row: Row,
  stop: AbortSignal,
): Promise<void> {
  const { id, agent, topic, attempts } = row;
  const failure = await post(receiver, row, stop);
  if (failure)
    settings.log('warn', 'A webhook was not taken.', { id, agent, topic, attempts, cause: failure.cause });
  await db
    .updateTable('deliveries')
    .set({ ...outcomeOf(row, failure), held_until: 0 })
    .where('id', '=', id)
    // An instance that froze past its lease must not put back what another has delivered since.
    .$if(!!failure, (query) => query.where('attempts', '=', attempts).where('state', '=', 'pending'))
    .execute();
}

/** Nobody need be told of an approval that no longer waits. */
const dropDecided = (db: Db, agent: string): Promise<unknown> =>
  db
    .deleteFrom('deliveries')
    .where('agent', '=', agent)
    .where('topic', '=', 'approvalWebhook')
    .where('id', 'not in', db.selectFrom('inbox').select('approval').where('agent', '=', agent))
    .execute();

async function sendDue(host: Host, receiver: Receiver, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    if (receiver.topic === 'approvalWebhook') await dropDecided(host.db, receiver.agent);
    const rows: Row[] = [];
    for (let row; rows.length < atOnce && (row = await claim(host.db, receiver));) rows.push(row);
    if (rows.length === 0) return;
    await allEnded(rows.map((row) => deliver(host, receiver, row, stop)));
  }
}

/** Each receiver has a loop of its own, so that one which hangs delays no other. */
export async function keepSending(host: Host, stop: AbortSignal): Promise<void> {
  const { settings } = host;
  const onError = logUnlessOutage(settings.log, 'Webhooks could not be sent.');
  await Promise.all(
    [...settings.agents.values()]
      .flatMap((agent) => receiversOf(agent, settings))
      .map((receiver) => repeat(pollMs, stop, () => sendDue(host, receiver, stop), onError)),
  );
}
