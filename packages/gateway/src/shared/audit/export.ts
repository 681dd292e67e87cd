import { csvLine, type AuditFacts } from '@agent-run/protocol';
import type { Db } from '../../core/store/database.ts';
import { entryOf, type AuditRow } from '../../core/store/audit-chain.ts';
import { pages, readHead, type Reading } from './trail.ts';

/** The facts that have a column to themselves. The rest go into `details`, as JSON. */
const plainColumns = ['user', 'agent', 'thread', 'run', 'seq', 'step', 'tool', 'outcome'] as const;
const csvHeader = csvLine([
  'n',
  'time',
  'site',
  'action',
  'actor_kind',
  'actor',
  ...plainColumns,
  'details',
  'prev',
  'hash',
]);

function csvRow({ n, json, prev, hash }: AuditRow): string {
  const { at, site, action, actor, ...facts } = JSON.parse(json) as AuditFacts;
  const plain = plainColumns.map((name) => facts[name] ?? '');
  for (const name of plainColumns) facts[name] = undefined;
  const details = JSON.stringify(facts).replace(/^\{\}$/, '');
  return csvLine([
    n,
    new Date(at).toISOString(),
    site,
    action,
    actor.kind,
    actor.id ?? '',
    ...plain,
    details,
    prev,
    hash,
  ]);
}

const jsonLine = (row: AuditRow): string => `${JSON.stringify(entryOf(row))}\n`;

export async function* exportTrail(
  db: Db,
  format: 'ndjson' | 'csv',
  reading: Reading = {},
): AsyncGenerator<string> {
  if (format === 'csv') yield csvHeader;
  for await (const rows of pages(db, (await readHead(db)).n, reading))
    yield rows.map(format === 'csv' ? csvRow : jsonLine).join('');
}
