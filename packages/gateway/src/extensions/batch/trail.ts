// What the audit trail says of a batch, beyond its step's own entries.
import { setImmediate } from 'node:timers/promises';
import type { AuditFacts, RowState } from '@agent-run/protocol';
import type { ExtensionLookup } from '../../core/tools/context.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { canonical, shrink } from '../../core/util/json.ts';
import { cutOff, eachRow, selectRows } from './rows.ts';

const rowsPerEntry = 500;
const valueBytes = 200;

/** Before any row runs: a keyed digest of exactly these inputs, and the values that the tool lists. */
export async function noteStart(tool: ReadyTool, states: RowState[], lookup: ExtensionLookup): Promise<void> {
  const { audit = [] } = tool.definition;
  const listed: NonNullable<NonNullable<AuditFacts['batch']>['values']> = [];
  let rows = 0;
  async function* inputs(): AsyncGenerator<string> {
    for await (const { line, input } of eachRow(lookup, states)) {
      rows++;
      const values = audit
        .filter((name) => Object.hasOwn(input, name))
        .map((name) => [name, shrink(input[name], valueBytes)]);
      if (audit.length > 0) listed.push({ line, values: Object.fromEntries(values) });
      yield `${canonical(input)}\n`;
    }
  }
  const digest = await lookup.auditDigest(inputs());
  do {
    lookup.signal.throwIfAborted();
    const values = listed.length > 0 ? listed.splice(0, rowsPerEntry) : undefined;
    const batch = { rows, digest, values };
    await lookup.audit({ action: 'batch.started', tool: tool.name, risk: tool.risk, batch });
    await setImmediate();
  } while (listed.length > 0);
}

/** Whenever work on the rows ends: which lines are in which state. An erased thread has no rows, and `worked` stands in. */
export async function noteStates(
  tool: ReadyTool,
  worked: Map<number, RowState>,
  lookup: ExtensionLookup,
): Promise<void> {
  const found = await lookup.read((db) =>
    selectRows(db, lookup).select(['n', 'state']).orderBy('n').execute(),
  );
  const rows =
    found.length > 0 ? found : [...worked].map(([n, state]) => ({ n, state })).toSorted((a, b) => a.n - b.n);
  const spans: Record<string, [number, number][]> = {};
  for (const { n, state } of rows) {
    const list = (spans[cutOff[state as keyof typeof cutOff] ?? state] ??= []);
    const last = list.at(-1);
    if (last?.[1] === n - 1) last[1] = n;
    else list.push([n, n]);
  }
  const lines = Object.entries(spans).map(([state, list]) => [
    state,
    list.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(),
  ]);
  if (lines.length > 0)
    await lookup.audit({
      action: 'batch.settled',
      tool: tool.name,
      risk: tool.risk,
      lines: Object.fromEntries(lines),
    });
}
