import { randomUUID } from 'node:crypto';
import { copyFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { createGateway, signToken } from 'agent-run/gateway';
import { genesis, hashOf } from '../../packages/gateway/src/core/store/audit-chain.ts';
import { threadTables } from '../../packages/gateway/src/core/store/tables.ts';
import { openApprovals, type Run } from 'agent-run/protocol';
import config, { secret } from './shop.config.ts';

/** Has a real gateway do `runs` runs, on a clock that moves through the last `days` days. */
export async function record(db: string, runs: number, days: number): Promise<void> {
  const now = Date.now;
  let behind = 0;
  Date.now = () => now() - behind;
  const gateway = createGateway({ ...config, db });
  let seed = 1;
  const chance = (share: number): boolean => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647 < share;
  try {
    for (let index = 0; index < runs; index++) {
      behind = Math.round(((runs - index) / runs) * days * 86_400_000);
      // A token is checked by the real clock.
      const token = await signToken({
        user: `user-${index % 400}`,
        secret,
        expiresInSeconds: (days + 1) * 86_400,
      });
      const headers = { Authorization: `Bearer ${token}`, Accept: 'application/x-ndjson' };
      const path = `/v1/threads/${randomUUID()}`;
      const command = async (fields: object): Promise<void> => {
        const body = JSON.stringify({ id: randomUUID(), ...fields });
        const response = await gateway.request(`${path}/commands`, { method: 'POST', headers, body });
        const reply = await response.text();
        if (!response.ok) throw new Error(reply);
      };
      const tools = ['read_sales', 'read_stock', 'set_price'].filter((_, at) => at === 0 || chance(0.4));
      const text = `Question ${index}: use ${tools.map((tool) => (chance(0.06) ? `${tool}!` : tool)).join(', ')}`;
      await command({ type: 'send', agent: chance(0.3) ? 'analyst' : 'assistant', text });
      if (tools.includes('set_price')) {
        const thread = (await (await gateway.request(path, { headers })).json()) as { runs: [Run] };
        const approves = chance(0.85);
        await command({
          type: approves ? 'approve' : 'reject',
          approval: openApprovals(thread.runs[0])[0]?.id,
        });
        if (approves && !text.includes('set_price!') && chance(0.1)) await command({ type: 'undo' });
      }
      if (chance(0.2)) await command({ type: 'feedback', run: 'r1', rating: chance(0.8) ? 'up' : 'down' });
    }
  } finally {
    await gateway.close();
    Date.now = now;
  }
}

/** A store in which each of the recorded runs happened `times` times, in threads and for users of their own. */
export function multiply(recorded: string, file: string, times: number): void {
  copyFileSync(recorded, file);
  const db = new DatabaseSync(file);
  db.exec('pragma journal_mode = off; pragma synchronous = off; pragma cache_size = -400000');
  db.prepare('attach ? as recorded').run(recorded);
  db.exec(`create temp table copies as
    with recursive numbers(copy) as (select 1 union all select copy + 1 from numbers where copy + 1 < ${times})
    select copy from numbers`);
  for (const table of ['threads', ...threadTables]) {
    const key = table === 'threads' ? 'id' : 'thread';
    const values = db
      .prepare(`pragma table_info(${table})`)
      .all()
      .map(({ name }) => {
        if (name === key || name === 'user_id') return `${name} || '-' || copy`;
        return name === 'search' && table === 'runs' ? "search || '-' || copy" : `"${String(name)}"`;
      });
    db.exec(`insert into main.${table} select ${values.join()} from recorded.${table} cross join copies`);
  }
  db.exec(`update main.tallies set amount = amount * ${times}`);

  // The trail refuses to lose entries, so its triggers are put aside while the chain is laid again.
  const triggers = db.prepare("select name, sql from main.sqlite_master where type = 'trigger'").all();
  for (const { name } of triggers) db.exec(`drop trigger main.${String(name)}`);
  db.exec('begin; delete from main.audit');
  const insert = db.prepare(
    'insert into main.audit (n, at, site, action, thread, json, prev, hash) values (?, ?, ?, ?, ?, ?, ?, ?)',
  );
  let [n, hash] = [0, genesis];
  for (const row of db.prepare('select json from recorded.audit order by n').all()) {
    const facts = JSON.parse(String(row.json));
    for (let copy = 0; copy < times; copy++) {
      const own = (id?: string): string | undefined => (id && copy > 0 ? `${id}-${copy}` : id);
      const [thread, actor] = [own(facts.thread), { ...facts.actor, id: own(facts.actor.id) }];
      const link = {
        n: ++n,
        prev: hash,
        json: JSON.stringify({ ...facts, actor, thread, user: own(facts.user) }),
      };
      hash = hashOf(link);
      insert.run(n, facts.at, facts.site, facts.action, thread ?? null, link.json, link.prev, hash);
    }
  }
  db.prepare('update main.audit_head set n = ?, hash = ?').run(n, hash);
  for (const { sql } of triggers) db.exec(String(sql));
  db.exec('commit');
  db.close();
}
