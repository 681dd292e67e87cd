// What the audit trail says of a batch, beyond its step's own entries.
import { createHmac } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import type { AuditFacts, RowState } from '@agent-run/protocol';
import { canonical, shrink } from '../../core/util/json.ts';
import type { InnerLookup } from '../../core/tools/inner.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import type { Details } from '../../core/threads/draft.ts';
import { cutOff, eachRow, selectRows } from './rows.ts';

const rowsPerEntry = 500;
const valueBytes = 200;

export interface Batch {
  agent: string;
  /** The tool that each row runs. */
  tool: ReadyTool;
}

function note(
  { agent, tool }: Batch,
  { user, place: { services, thread, run, step } }: InnerLookup,
  details: Omit<Details, 'actor'>,
): Promise<void> {
  const about = { thread, run, step, agent, user: user.id, tool: tool.name, risk: tool.risk };
  return services.records.note(user.site, { actor: { kind: 'agent' }, ...about, ...details });
}

/** Before any row runs: a keyed digest of exactly these inputs, and the values that the tool lists. */
export async function noteStart(batch: Batch, states: RowState[], lookup: InnerLookup): Promise<void> {
  const { place } = lookup;
  const hmac = createHmac('sha256', await place.services.store.key('audit'));
  const { audit = [] } = batch.tool.definition;
  const listed: NonNullable<NonNullable<AuditFacts['batch']>['values']> = [];
  let rows = 0;
  for await (const { line, input } of eachRow(place, states)) {
    rows++;
    hmac.update(`${canonical(input)}\n`);
    const values = audit
      .filter((name) => Object.hasOwn(input, name))
      .map((name) => [name, shrink(input[name], valueBytes)]);
    if (audit.length > 0) listed.push({ line, values: Object.fromEntries(values) });
  }
  const digest = hmac.digest('hex');
  do {
    lookup.signal.throwIfAborted();
    const values = listed.length > 0 ? listed.splice(0, rowsPerEntry) : undefined;
    await place.services.threads.patiently(() =>
      note(batch, lookup, { action: 'batch.started', batch: { rows, digest, values } }),
    );
    await breathe();
  } while (listed.length > 0);
}

/** Whenever work on the rows ends: which lines are in which state. */
export async function noteStates(batch: Batch, lookup: InnerLookup): Promise<void> {
  const spans: Record<string, [number, number][]> = {};
  for (const { n, state } of await selectRows(lookup.place).select(['n', 'state']).orderBy('n').execute()) {
    const list = (spans[cutOff[state as keyof typeof cutOff] ?? state] ??= []);
    const last = list.at(-1);
    if (last?.[1] === n - 1) last[1] = n;
    else list.push([n, n]);
  }
  const lines = Object.entries(spans).map(([state, list]) => [
    state,
    list.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(),
  ]);
  // There are none if the thread has been erased.
  if (lines.length > 0)
    await note(batch, lookup, { action: 'batch.settled', lines: Object.fromEntries(lines) });
}
