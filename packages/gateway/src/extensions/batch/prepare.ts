// Everything that happens before the approval: the file becomes stored rows, and those become the preview.
import { setImmediate as breathe } from 'node:timers/promises';
import type { BatchPreview, BatchRow, RowState } from '@agent-run/protocol';
import { FaultError, ToolError } from '../../core/util/errors.ts';
import { findTables, tableBytes } from '../../core/files/files.ts';
import { digest } from '../../core/util/json.ts';
import { insertAll } from '../../core/store/database.ts';
import { isRefusal, notAllowed } from '../../core/tools/faults.ts';
import { InputError } from '../../core/tools/results.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { mapRows, type Candidate, type Mapped } from './mapping/mapping.ts';
import { keyOf, type Request } from './request.ts';
import { describe, inLanes, mostFailures, rowCount, rowFault } from './row.ts';
import { countRows, eachRow, markCutOff, readHead, stored, writeHead, type Head } from './rows.ts';
import { quoted, rounded } from './mapping/cells.ts';
import { readTable } from '../../core/files/tables/read.ts';
import { TableError } from '../../core/files/tables/sheet.ts';
import { authorise, SchemaError } from '../../core/tools/authorise.ts';
import type { ExtensionLookup } from '../../core/tools/context.ts';

const rowsPerCommit = 200;

async function readFile(tool: ReadyTool, request: Request, lookup: ExtensionLookup): Promise<Mapped> {
  const tables = await lookup.read((db) => findTables(db, 'thread', lookup.thread));
  const table = tables.find(({ name }) => name.normalize() === request.file.normalize());
  if (!table) {
    const names = [...new Set(tables.map(({ name }) => JSON.stringify(name)))].join(', ');
    const fix = names ? `The attached tables are: ${names}.` : 'Ask the user to attach a CSV or xlsx file.';
    throw new InputError(`file: no table named ${quoted(request.file)} is attached. ${fix}`);
  }
  try {
    return await mapRows(
      await readTable(table.type, await lookup.read((db) => tableBytes(db, table.id)), lookup.limits),
      request,
      tool,
    );
  } catch (error) {
    throw error instanceof TableError
      ? new ToolError(`"${table.name}" cannot be read: ${error.message}`)
      : error;
  }
}

/** Checks rows against the tool's schema and `allow`. */
function checker(tool: ReadyTool, lookup: ExtensionLookup): (candidate: Candidate) => Promise<BatchRow> {
  let breakdowns = 0;
  return async ({ line, input, problem }) => {
    const invalid = (cause: BatchRow['problem']): BatchRow => ({
      line,
      state: 'invalid',
      input,
      problem: cause,
    });
    if (problem) return invalid({ message: problem });
    try {
      const allowed = await authorise(tool, input, lookup);
      breakdowns = 0;
      return { line, state: 'ready', input: allowed.input } as BatchRow;
    } catch (error) {
      if (error instanceof SchemaError) return invalid({ message: error.problem });
      const fault = rowFault(tool, line, error, lookup);
      const refused = isRefusal(error);
      if (lookup.signal.aborted || (!refused && ++breakdowns >= mostFailures)) throw error;
      return invalid(fault);
    }
  };
}

async function storeRows(tool: ReadyTool, mapped: Mapped, lookup: ExtensionLookup): Promise<void> {
  const { batchConcurrency, batchUnzippedBytes } = lookup.limits;
  const check = checker(tool, lookup);
  const key = keyOf(tool);
  const firstWith = new Map<string, number>();
  let size = 0;

  await lookup.write([
    (db) =>
      db
        .deleteFrom('batch_rows')
        .where('thread', '=', lookup.thread)
        .where('step', '=', lookup.step)
        .execute(),
  ]);
  for (let start = 0; start < mapped.lines.length; start += rowsPerCommit) {
    const waiting = mapped.lines.slice(start, start + rowsPerCommit).entries();
    const rows: BatchRow[] = [];
    await inLanes(batchConcurrency, async () => {
      for (const [index, line] of waiting) {
        if (index % 50 === 0) await breathe();
        rows[index] = await check(mapped.read(line));
      }
    });
    for (const row of rows.filter(({ state }) => state === 'ready')) {
      const identity = digest(key ? key.map((name) => row.input[name]) : row.input);
      row.duplicateOf = firstWith.get(identity);
      if (!row.duplicateOf) firstWith.set(identity, row.line);
    }
    const values = rows.map((row) => stored(lookup, row));
    size += values.reduce((sum, { json }) => sum + json.length, 0);
    if (size > batchUnzippedBytes)
      throw new ToolError(
        `The rows' inputs come to more than ${batchUnzippedBytes} bytes. Split the file (limits.batchUnzippedBytes).`,
      );
    await lookup.write([(db) => insertAll(db, 'batch_rows', values)]);
  }
}

async function summarise(
  tool: ReadyTool,
  states: RowState[],
  lookup: ExtensionLookup,
): Promise<Omit<BatchPreview, 'file' | 'invalid'>> {
  const isName = (field: string): boolean => !!keyOf(tool)?.includes(field) || /(^|_)id$|Id$/.test(field);
  const sums = new Map<string, { sum: number; lost: number }>();
  let [rows, duplicates] = [0, 0];
  for await (const { input, duplicateOf } of eachRow(lookup, states)) {
    rows++;
    if (duplicateOf) duplicates++;
    for (const [field, value] of Object.entries(input)) {
      if (typeof value !== 'number' || isName(field)) continue;
      // Neumaier's sum: a plain one is visibly off after some thousand prices.
      const { sum = 0, lost = 0 } = sums.get(field) ?? {};
      const next = sum + value;
      const error = Math.abs(sum) >= Math.abs(value) ? sum - next + value : value - next + sum;
      sums.set(field, { sum: next, lost: lost + error });
    }
  }
  const totals = Object.fromEntries([...sums].map(([field, { sum, lost }]) => [field, rounded(sum + lost)]));
  return { rows, totals, duplicates };
}

async function nothingValid(lookup: ExtensionLookup): Promise<Error> {
  const first: BatchRow[] = [];
  for await (const row of eachRow(lookup)) if (first.push(row) === 5) break;
  if (first.length === 0)
    return new ToolError('The file has a header and no rows. Attach one with rows below it.');
  if (first.every(({ problem }) => problem?.code === notAllowed.code)) return new FaultError(notAllowed);
  return new InputError(
    `No row is valid. If the columns are mapped rightly, tell the user why.\n${first.map(describe).join('\n')}`,
  );
}

async function firstTime(tool: ReadyTool, request: Request, lookup: ExtensionLookup): Promise<Head> {
  const mapped = await readFile(tool, request, lookup);
  await storeRows(tool, mapped, lookup);
  const summary = await summarise(tool, ['ready'], lookup);
  if (summary.rows === 0) throw await nothingValid(lookup);
  return {
    asked: 1,
    duplicates: summary.duplicates,
    fields: mapped.fields,
    // A row that may have taken effect is run again only where that can do no harm.
    retries: tool.repeatable ? ['ready', 'failed', 'unknown'] : ['ready', 'failed'],
    preview: {
      file: request.file,
      sheet: mapped.sheet,
      ...summary,
      invalid: mapped.lines.length - summary.rows,
    },
  };
}

/** No row changes its state yet, since this approval may be refused. */
async function again(tool: ReadyTool, head: Head, lookup: ExtensionLookup): Promise<Head> {
  await lookup.write([(db) => markCutOff(db, lookup)]);
  const summary = await summarise(tool, head.retries, lookup);
  const { unknown } = summary.rows > 0 ? {} : await countRows(lookup);
  if (unknown) {
    throw new ToolError(
      `No row is left to run. Whether ${rowCount(unknown)} took effect is not known: check, and attach a file of those that did not.`,
    );
  }
  return { ...head, asked: head.asked + 1, preview: { ...head.preview, ...summary } };
}

export async function prepare(
  tool: ReadyTool,
  request: Request,
  lookup: ExtensionLookup,
): Promise<BatchPreview> {
  const before = await readHead(lookup);
  const head = await (before?.started ? again(tool, before, lookup) : firstTime(tool, request, lookup));
  await lookup.write([(db) => writeHead(db, lookup, head)]);
  return head.preview;
}
