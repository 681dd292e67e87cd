import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { signToken } from '../../packages/gateway/src/index.ts';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { wireTo } from '../../packages/gateway/src/testing/postgres.ts';
import { createDatabase, startPostgres } from '../../scripts/lib/postgres.ts';
import { Customer } from '../support/cluster/customer.ts';
import { faultRun } from '../support/cluster/faults.ts';
import { Instance, readLedger, secret } from '../support/cluster/instance.ts';

it('loses and repeats nothing behind nginx while instances die and freeze and the database crashes', async () => {
  const report = await faultRun({
    runs: 30,
    atOnce: 15,
    seed: 1,
    faults: ['kill', 'freeze', 'crash database'],
  });
  expect(report).toMatchObject({ trail: expect.stringContaining('verifies'), surprises: [] });
  expect(report.broken).toEqual({});
  expect(report.faults[0].held + report.faults[1].held).toBeGreaterThan(0);
  expect(report.writes).toBeGreaterThan(0);
}, 300_000);

describe('an instance that freezes', () => {
  let postgres;
  beforeAll(async () => void (postgres = await startPostgres({ fsync: 'off' })));
  afterAll(() => postgres.remove());

  /** Freezes the first of two instances when the server sends it `reply`, in the transaction that starts the payment. */
  async function freezeAt(reply) {
    const db = await createDatabase(postgres.url);
    const ledger = join(tempFolder(), 'ledger');
    writeFileSync(ledger, '');
    const wire = await wireTo(db);
    const [frozen, other] = [wire.url, db].map((url) => new Instance({ db: url, ledger }));
    onTestFinished(() => Promise.all([frozen.stop(), other.stop()]));
    await frozen.start();
    const way = { url: frozen.url, token: await signToken({ user: 'u1', secret }) };
    const customer = new Customer(way);
    await customer.ask();

    let sent = '';
    const froze = Promise.withResolvers();
    wire.onSent = (text) => (sent += text);
    wire.onReply = (text) => {
      if (!/"type":"step.started"[^]*update "audit_head"/.test(sent) || !text.includes(reply)) return;
      wire.onReply = undefined;
      froze.resolve(frozen.freeze());
    };
    await Promise.all([customer.decide('approve'), froze.promise]);
    way.url = (await other.start()).url;
    await customer.follow();
    const { seq, runs } = customer.state;

    frozen.thaw();
    await expect
      .poll(() => frozen.logs.map(({ message }) => message).join())
      .toMatch(/others have taken over/);
    await sleep(1000);
    way.url = frozen.url;
    await customer.follow();
    expect(customer.state.seq).toBe(seq);
    return { step: runs[0].steps[1], payments: readLedger(ledger).get(customer.order)?.length ?? 0 };
  }

  it('between storing the start of a write and entering the tool does not enter it when it wakes', async () => {
    expect(await freezeAt('COMMIT')).toMatchObject({
      step: { error: { outcomeUnknown: true } },
      payments: 0,
    });
  });

  it("in a transaction that holds the trail's head holds nobody up, and stores nothing when it wakes", async () => {
    expect(await freezeAt('UPDATE 1')).toMatchObject({ step: { state: 'done' }, payments: 1 });
  });
});
