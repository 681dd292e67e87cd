import { Readable } from 'node:stream';
import {
  csvLine,
  rowStates,
  type BatchPage,
  type BatchRow,
  type InboxItem,
  type RowState,
} from '@agent-run/protocol';
import { Refusal } from '../../core/util/errors.ts';
import { approverRoles, owns } from '../../core/identity/access.ts';
import { isOperator, openedBy } from '../../shared/staff.ts';
import { parseWith } from '../../core/http/http.ts';
import { threadId } from '../../core/http/params.ts';
import { readThread } from '../../core/store/reads.ts';
import { threadNotFound } from '../../core/threads/threads.ts';
import type { Route, RouteContext, RouteHost } from '../../core/extension.ts';
import { rowsQuery } from './query.ts';
import {
  countRows,
  cutOff,
  eachRow,
  readHead,
  rowOf,
  selectRows,
  sumOf,
  type Counts,
  type Head,
  type Where,
} from './rows.ts';

interface Found {
  where: Where;
  head: Head;
  /** The reader is the thread's user, or an operator who replays it. */
  asUser: boolean;
  /** A stored state as it is to be shown: a row that nothing works on any more has been cut off. */
  shown: (state: RowState) => RowState;
}

/** For the thread's user and operators, and with `forStaff` for those whom its approval is waiting for. */
async function find(c: RouteContext, host: RouteHost, forStaff: boolean): Promise<Found> {
  const user = await host.user();
  const [thread, step] = [threadId(c), c.req.param('step') ?? ''];
  const row = await readThread(host.db, thread);
  let asUser = !!row && owns(user, row);
  if (!asUser) {
    const roles = forStaff && row?.site === user.site ? approverRoles(host.settings, user) : [];
    const waiting =
      roles.length === 0
        ? []
        : await host.db
            .selectFrom('inbox')
            .select('json')
            .where('thread', '=', thread)
            .where('role', 'in', roles)
            .execute();
    if (!waiting.some(({ json }) => (JSON.parse(json) as InboxItem).approval.step === step)) {
      if (row?.site !== user.site || !(isOperator(user) || user.roles.includes('debugger')))
        throw threadNotFound();
      await host.audit.note(user.site, { ...openedBy(user, row), step });
      asUser = true;
    }
  }
  const where: Where = { thread, step, read: (query) => query(host.db) };
  const head = /^s\d{1,9}$/.test(step) && (await readHead(where));
  if (!head)
    throw new Refusal(404, 'batch_not_found', 'This step has no rows. Name a step whose source is "batch".');

  const { work } = (await host.loadThread(thread)) ?? {};
  const atWork = {
    running: work?.run.calls.some((call) => call.step === step && call.phase === 'running'),
    undoing: work?.undos[0]?.step === step,
  };
  const shown = (state: RowState): RowState =>
    (state === 'running' || state === 'undoing') && !atWork[state] ? cutOff[state] : state;
  return { where, head, asUser, shown };
}

export const page: Route = {
  who: 'owner',
  summary:
    "A page of a batch's rows, with its counts. An approver may read it while the approval waits for them, and an operator on record.",
  query: rowsQuery,
  async handle(c, host) {
    const { where, head, asUser, shown } = await find(c, host, true);
    const { only, offset, limit } = parseWith(rowsQuery, c.req.query());
    const { preview, fields, retries, tripped } = head;
    const wanted = rowStates.filter((state) =>
      only === 'retry' ? retries.includes(shown(state)) : !only || shown(state) === only,
    );
    const stored = await countRows(where);
    const counts: Counts = { duplicate: head.duplicates };
    for (const state of rowStates)
      if (stored[state]) counts[shown(state)] = sumOf(counts, [shown(state)]) + stored[state];

    const total = only === 'duplicate' ? head.duplicates : sumOf(stored, wanted);
    const found =
      offset >= total
        ? []
        : await selectRows(host.db, where, only === 'duplicate' ? only : wanted)
            .select(['n', 'state', 'json'])
            .orderBy('n')
            .limit(limit)
            .offset(offset)
            .execute();
    const rows = found.map(rowOf).map(({ output, log, preview: facts, ...row }): BatchRow => ({
      ...row,
      state: shown(row.state),
      // Staff decide on inputs, which is no right to read results.
      ...(asUser && { output, log }),
      preview: asUser && head.forStaff ? undefined : facts,
    }));
    return c.json<BatchPage>({ preview, fields, counts, retries, tripped, total, rows });
  },
};

function cellOf(value: unknown): string | number {
  return typeof value === 'string' || typeof value === 'number' ? value : (JSON.stringify(value) ?? '');
}

export const result: Route = {
  who: 'owner',
  summary: 'Every row of a batch, with what became of it.',
  reply: 'text/csv',
  async handle(c, host) {
    const { where, head, shown } = await find(c, host, false);
    // Once the reply has begun it cannot be refused, so it waits out an outage.
    const read: Where['read'] = (query) => host.retryOnOutage(() => query(host.db));
    async function* lines(): AsyncGenerator<Buffer> {
      // Excel needs the mark at the start to read UTF-8.
      let text = `\ufeff${csvLine(['line', ...head.fields, 'row_state', 'row_problem', 'row_result'])}`;
      for await (const { line, input, state, problem, output } of eachRow({ ...where, read })) {
        text += csvLine(
          [line, ...head.fields.map((name) => input[name]), shown(state), problem?.message, output].map(
            cellOf,
          ),
        );
        if (text.length < 16_000) continue;
        yield Buffer.from(text);
        text = '';
      }
      yield Buffer.from(text);
    }
    return c.body(Readable.toWeb(Readable.from(lines())) as ReadableStream, 200, {
      'Content-Type': 'text/csv; charset=utf-8',
      'Content-Disposition': 'attachment; filename="result.csv"',
    });
  },
};
