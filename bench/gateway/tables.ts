// The tool that both contestants are given, and the tables that it reads.
import { setImmediate } from 'node:timers/promises';

const people = ['Ana Silva', 'Min-jun Kim', 'Oliver Brown', 'Fatima Khan', 'Acme Ltd', 'Lucas Martin'];
const subjects = ['Refund not received', 'Cannot log in, again', 'Late delivery of my kettle'];

/** `below(n)` is a seeded random number. */
const shapes: Record<string, (row: number, below: (bound: number) => number) => object> = {
  orders: (row, below) => ({
    id: 1000 + row,
    date: `2026-0${1 + below(9)}-${10 + below(18)}`,
    customer: people[below(6)],
    region: ['North', 'South', 'East', 'West'][below(4)],
    quantity: 1 + below(9),
    amount: below(100_000) / 100,
  }),
  tickets: (row, below) => ({
    id: `T-${4000 + row}`,
    createdAt: new Date(1.77e12 + below(1e9) * 7).toISOString(),
    subject: subjects[below(3)],
    status: ['open', 'closed'][below(2)],
    assignee: people[below(7)] ?? null,
    priority: below(4),
  }),
  shipments: (row, below) => ({
    shipment_id: row,
    recipient: { name: people[below(6)], postal_code: String(below(100_000)).padStart(5, '0') },
    tags: ['gift', 'web'].slice(below(2)),
    weight_kg: below(10_000) / 100,
    is_delivered: below(2) === 0,
    ...(below(4) === 0 && { note: 'Leave at the door' }),
  }),
};

export const tables = Object.keys(shapes);

/** The rows come a few at a time, as from a database, so that making them holds up nobody. */
export async function rowsOf({
  table,
  page,
  rows,
}: {
  table: string;
  page: number;
  rows: number;
}): Promise<Record<string, any[]>> {
  let seed = page + 1;
  const below = (bound: number): number => (seed = (seed * 48_271) % 2_147_483_647) % bound;
  const all: object[] = [];
  while (all.length < rows) {
    if (all.push(shapes[table]!(page * rows + all.length, below)) % 500 === 0) await setImmediate();
  }
  return { [table]: all };
}

export const description = 'Reads a page of a table.';
export const input = {
  type: 'object',
  properties: { table: { type: 'string', enum: tables }, page: { type: 'number' }, rows: { type: 'number' } },
  required: ['table', 'page', 'rows'],
};
