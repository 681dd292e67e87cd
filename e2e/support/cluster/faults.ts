// Three instances behind nginx, customers who keep coming, and one fault after another.
import { hash } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { signToken } from '../../../packages/gateway/src/index.ts';
import { freePort } from '../../../scripts/lib/loopback.ts';
import { query, startPostgres, type Postgres } from '../../../scripts/lib/postgres.ts';
import { startBalancer } from './balancer.ts';
import { Customer, inParallel, type Decision } from './customer.ts';
import { Instance, readLedger, secret } from './instance.ts';
import { judge, type Verdict } from './verdict.ts';

export const faultKinds = ['kill', 'freeze', 'hiccup', 'restart database', 'crash database'] as const;
export type FaultKind = (typeof faultKinds)[number];

export interface FaultRun {
  /** At least so many. Customers keep coming until the first round of faults is over. */
  runs: number;
  atOnce: number;
  seed: number;
  /** The first round. With `more`, random faults follow until the runs have all started. */
  faults: readonly FaultKind[];
  more?: boolean;
  say?: (line: string) => void;
}

export interface Fault {
  kind: FaultKind;
  /** The runs that the instance held, and the time until the last of them was in another's hands. */
  held?: number;
  takeOverMs?: number;
}

export interface FaultReport extends Verdict {
  faults: Fault[];
  replies: Record<string, number>;
  /** Instances that ended by themselves, and errors other than the database's absence. */
  surprises: unknown[];
}

/** How long the last runs may take once the faults are over. */
const settleMs = 60_000;

/** So that a fault has something to break. */
async function allAtWork(db: string): Promise<void> {
  const idle =
    'select from agent_run.instances where id not in (select holder from agent_run.threads where holder is not null group by 1 having count(*) > 1)';
  for (let tries = 0; tries < 100 && (await query(db, idle)).length > 0; tries++) await sleep(200);
}

async function takeOver(db: string, since: number): Promise<Omit<Fault, 'kind'>> {
  await sleep(2000);
  const [{ id }] = await query(db, 'select id from agent_run.instances order by seen_at limit 1');
  const held = (await query(db, 'select id from agent_run.threads where holder = $1', [id])).map(
    (row) => row.id,
  );
  const left =
    'select from agent_run.threads where id = any($2) and holder = $1 union all select from agent_run.instances where id = $1';
  while ((await query(db, left, [id, held])).length > 0 && performance.now() - since < settleMs)
    await sleep(100);
  return { held: held.length, takeOverMs: Math.round(performance.now() - since) };
}

async function inflict(
  kind: FaultKind,
  victim: Instance,
  postgres: Postgres,
  chance: number,
): Promise<Fault> {
  const since = performance.now();
  if (kind === 'restart database' || kind === 'crash database') {
    await postgres.stop(kind === 'crash database' ? 'crash' : 'clean');
    await sleep(1000 + 7000 * chance);
    await postgres.start();
    return { kind };
  }
  if (kind === 'kill') await victim.stop();
  else victim.freeze();
  // A hiccup ends before, or just as, the others give up on the instance.
  const outcome =
    kind === 'hiccup' ? await sleep(1000 + 4500 * chance, {}) : await takeOver(postgres.url, since);
  if (kind === 'kill') await victim.start();
  else victim.thaw();
  return { kind, ...outcome };
}

export async function faultRun({
  runs,
  atOnce,
  seed,
  faults: first,
  more,
  say,
}: FaultRun): Promise<FaultReport> {
  await using stack = new AsyncDisposableStack();
  const folder = mkdtempSync(join(tmpdir(), 'agent-run-faults-'));
  stack.defer(() => rmSync(folder, { recursive: true, force: true }));
  chmodSync(folder, 0o755);
  const ledger = join(folder, 'ledger');
  writeFileSync(ledger, '');
  const postgres = stack.adopt(await startPostgres(), (server) => server.remove());
  const ports = await Promise.all([freePort(), freePort(), freePort()]);
  const instances = ports.map((port) =>
    stack.adopt(new Instance({ db: postgres.url, port, ledger, paceMs: 100, pingMs: 1000 }), (instance) =>
      instance.stop(),
    ),
  );
  await Promise.all(instances.map((instance) => instance.start()));
  const { url } = stack.adopt(await startBalancer(folder, ports), (balancer) => balancer.stop());

  let rolls = 0;
  const roll = (): number => hash('sha256', `${seed} ${rolls++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(roll() * items.length)] as Item;

  const giveUp = new AbortController();
  const replies = {};
  const customers: Customer[] = [];
  const surprises: unknown[] = [];
  const faults: Fault[] = [];
  const decisions: Decision[] = [...Array<Decision>(8).fill('approve'), 'reject', 'stop'];
  const traffic = inParallel(atOnce, atOnce, async () => {
    while ((customers.length < runs || faults.length < first.length) && !giveUp.signal.aborted) {
      const token = await signToken({ user: `u${customers.length % 50}`, secret });
      const customer = new Customer({ url, token, signal: giveUp.signal, silenceMs: 4000, replies });
      await customer.shop(decisions[customers.push(customer) % decisions.length]).catch((error: unknown) => {
        if (!giveUp.signal.aborted) surprises.push(String(error));
      });
    }
  });
  stack.defer(() => (giveUp.abort(), traffic));

  const deadline = performance.now() + settleMs + runs * 1000;
  while (faults.length < first.length || (more && customers.length < runs && performance.now() < deadline)) {
    await sleep(1000 + 3000 * roll());
    await allAtWork(postgres.url);
    const kind = first[faults.length] ?? pick(['kill', 'kill', 'freeze', 'freeze', ...faultKinds] as const);
    faults.push(await inflict(kind, pick(instances), postgres, roll()));
    say?.(`${String(customers.length).padStart(5)} runs started  ${JSON.stringify(faults.at(-1))}`);
  }
  const patience = setTimeout(() => giveUp.abort(), settleMs);
  await traffic;
  clearTimeout(patience);

  for (const { deaths, logs } of instances) {
    if (deaths > 0) surprises.push(`An instance ended by itself ${deaths} times.`);
    surprises.push(
      ...logs.filter(
        ({ level, message }) => level === 'error' && !message.startsWith('The database cannot be reached'),
      ),
    );
  }
  return { ...(await judge(postgres.url, customers, readLedger(ledger))), faults, replies, surprises };
}
