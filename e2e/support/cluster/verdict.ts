import { spawnSync } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { apply, emptyThread, statusOf, type RunEvent } from '../../../packages/protocol/src/index.ts';
import { query } from '../../../scripts/lib/postgres.ts';
import type { Customer } from './customer.ts';
import { cli } from './instance.ts';

export interface Verdict {
  runs: number;
  statuses: Record<string, number>;
  commands: number;
  writes: number;
  /** Writes that were under way in an instance that was lost, and say so. */
  unknownOutcomes: number;
  /** What `agent-run audit verify` said. */
  trail: string;
  /** The threads that broke each promise. */
  broken: Record<string, string[]>;
}

const firstEvent: Record<string, string> = {
  send: 'run.started',
  approve: 'approval.resolved',
  reject: 'approval.resolved',
  stop: 'approval.resolved',
};

/** Holds the database and the ledger of payments against what the customers were told. */
export async function judge(
  db: string,
  customers: Customer[],
  ledger: Map<string, number[]>,
): Promise<Verdict> {
  const byThread = async (text: string): Promise<Map<string, any[]>> =>
    Map.groupBy(await query(db, text), ({ thread }) => thread);
  const stored = await byThread('select thread, json from agent_run.events order by seq');
  const receipts = await byThread('select thread, id, seq from agent_run.commands');
  const entries = await byThread('select thread, action from agent_run.audit');
  const verified = spawnSync(process.execPath, [cli, 'audit', 'verify', '--db', db], { encoding: 'utf8' });
  const verdict: Verdict = {
    runs: customers.length,
    statuses: {},
    commands: customers.flatMap(({ accepted }) => accepted).length,
    writes: [...ledger.values()].flat().length,
    unknownOutcomes: 0,
    trail: (verified.stdout + verified.stderr).split('\n', 1).join(),
    broken: verified.status === 0 ? {} : { 'the trail verifies': [] },
  };

  for (const { thread, order, accepted, seen, state } of customers) {
    const events = (stored.get(thread) ?? []).map(({ json }) => JSON.parse(json) as RunEvent);
    const at = (seq: number): RunEvent | undefined => events.find((event) => event.seq === seq);
    const { runs } = events.reduce(apply, emptyThread);
    const [run] = runs;
    const step = run?.steps.find(({ tool }) => tool === 'pay');
    const paid = ledger.get(order) ?? [];
    const unknown = !!step?.error?.outcomeUnknown;
    const approved = accepted.some(({ type }) => type === 'approve');
    const times = (type: string): number[] => [
      events.filter((event) => event.type === type).length,
      (entries.get(thread) ?? []).filter(({ action }) => action === type).length,
    ];
    const promises = {
      'no accepted command is lost': accepted.every(
        ({ id, type, seq }) =>
          at(seq)?.type === firstEvent[type] &&
          receipts.get(thread)?.some((row) => row.id === JSON.stringify(id) && row.seq === seq),
      ),
      'no command takes effect twice':
        runs.length <= 1 && (receipts.get(thread)?.length ?? 0) === accepted.length,
      'no write is repeated': paid.length <= 1,
      'no write runs unapproved': approved || paid.length === 0,
      'a write reads as done if and only if it ran': unknown || (step?.state === 'done') === paid.length > 0,
      'no write starts after its take-over': paid.every((time) => time <= (step?.endedAt ?? Infinity)),
      'no run is stuck': !!run?.ended && !!state.runs[0]?.ended,
      // A finished part is folded into one event.
      'what was seen is stored': seen.every(
        (event) => event.type === 'text.delta' || isDeepStrictEqual(event, at(event.seq)),
      ),
      'the live text is the stored text': isDeepStrictEqual(
        state.runs[0]?.parts.map(({ text }) => text),
        run?.parts.map(({ text }) => text),
      ),
      'the trail has each decision and step once': [
        'approval.resolved',
        'step.started',
        'run.finished',
      ].every((type) => new Set(times(type)).size === 1),
    };
    for (const [promise, kept] of Object.entries(promises))
      if (!kept) (verdict.broken[promise] ??= []).push(thread);
    const status = run ? statusOf(run) : 'missing';
    verdict.statuses[status] = (verdict.statuses[status] ?? 0) + 1;
    verdict.unknownOutcomes += Number(unknown);
  }
  return verdict;
}
