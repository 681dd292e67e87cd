// Everything that happens before the approval: the file becomes stored rows, and those become the preview.
import { setImmediate } from 'node:timers/promises';
import { rowStates, type BatchPreview, type BatchRequest, type BatchRow } from '@agent-run/protocol';
import { findTables, tableBytes } from '../../core/files/files.ts';
import { readTable } from '../../shared/tables/read.ts';
import { TableError } from '../../shared/tables/sheet.ts';
import { insertAll } from '../../core/store/database.ts';
import type { ExtensionLookup } from '../../core/tools/context.ts';
import { notAllowed } from '../../core/tools/faults.ts';
import { InputError } from '../../core/tools/results.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { FaultError, ToolError } from '../../core/util/errors.ts';
import { digest } from '../../core/util/json.ts';
import { previewAgain, rowChecker } from './check-row.ts';
import { quoted } from './mapping/causes.ts';
import { mapRows, type Mapped } from './mapping/mapping.ts';
import { identityOf } from './request.ts';
import { describe, inLanes, rowCount } from './row.ts';
import {
  countRows,
  eachRow,
  markCutOff,
  readHead,
  reviseRows,
  rowsPerCommit,
  stored,
  sumOf,
  writeHead,
  type Head,
} from './rows.ts';
import { leftOutOf, summarise } from './summary.ts';
import { leaveOut, ranBefore, rowsThatRan } from './earlier.ts';

const acted = rowStates.filter((state) => !['ready', 'invalid', 'failed'].includes(state));

async function readFile(
  tool: ReadyTool,
  request: BatchRequest,
  lookup: ExtensionLookup,
  lenient: boolean,
): Promise<Mapped> {
  const tables = await lookup.read((db) => findTables(db, 'thread', lookup.thread));
  const file = tables.find(({ name }) => name.normalize() === request.file.normalize());
  if (!file) {
    const names = [...new Set(tables.map(({ name }) => JSON.stringify(name)))].join(', ');
    const fix = names ? `The attached tables are: ${names}.` : 'Ask the user to attach a CSV or xlsx file.';
    throw new InputError(`file: no table named ${quoted(request.file)} is attached. ${fix}`);
  }
  const bytes = await lookup.read((db) => tableBytes(db, file.id));
  const table = await readTable(file.type, bytes, lookup.limits, request.encoding).catch((error: unknown) => {
    throw error instanceof TableError
      ? new ToolError(`"${file.name}" cannot be read: ${error.message}`)
      : error;
  });
  return mapRows(table, request, tool, lenient);
}

/** A few at a time, and in their order. */
async function checkAll<Item>(
  items: Item[],
  check: (item: Item) => Promise<BatchRow>,
  { limits }: ExtensionLookup,
): Promise<BatchRow[]> {
  const waiting = items.entries();
  const rows: BatchRow[] = [];
  await inLanes(limits.batchConcurrency, async () => {
    for (const [index, item] of waiting) {
      if (index % 50 === 0) await setImmediate();
      rows[index] = await check(item);
    }
  });
  return rows;
}

async function storeRows(tool: ReadyTool, mapped: Mapped, lookup: ExtensionLookup): Promise<void> {
  const { thread, step, limits } = lookup;
  const check = rowChecker(tool, mapped, lookup);
  const firstWith = new Map<string, number>();
  let size = 0;

  await lookup.write([
    (db) => db.deleteFrom('batch_rows').where('thread', '=', thread).where('step', '=', step).execute(),
  ]);
  for (let start = 0; start < mapped.lines.length; start += rowsPerCommit) {
    const rows = await checkAll(mapped.lines.slice(start, start + rowsPerCommit), check, lookup);
    for (const row of rows.filter(({ state }) => state === 'ready')) {
      const identity = identityOf(tool, row.input);
      row.duplicateOf = firstWith.get(identity);
      if (!row.duplicateOf) firstWith.set(identity, row.line);
    }
    const values = rows.map((row) => stored(lookup, row));
    size += values.reduce((sum, { json }) => sum + json.length, 0);
    if (size > limits.batchUnzippedBytes)
      throw new ToolError(
        `The rows' inputs come to more than ${limits.batchUnzippedBytes} bytes. Split the file (limits.batchUnzippedBytes).`,
      );
    await lookup.write([(db) => insertAll(db, 'batch_rows', values)]);
  }
}

/** What every row has if a field was given the wrong column. */
const misfits = new Set(['empty', 'not_number', 'not_date', 'not_boolean', 'not_json']);

function nothingValid({ leftOut = [] }: BatchPreview, first: BatchRow[]): Error {
  if (first.length === 0)
    return new ToolError('The file has a header and no rows. Attach one with rows below it.');
  if (leftOut.every(({ problem }) => problem.code === notAllowed.code)) return new FaultError(notAllowed);
  const message = ['No row can run.', ...first.map(describe)].join(' ');
  return leftOut[0]?.problem.causes?.some(({ code }) => misfits.has(code))
    ? new InputError(message)
    : new FaultError({ kind: 'invalid_input', code: 'no_valid_rows', message });
}

async function firstTime(
  tool: ReadyTool,
  request: BatchRequest,
  lookup: ExtensionLookup,
  before: Head | undefined,
): Promise<Head> {
  const isRevised = !!before && (before.revised || before.request !== digest(request));
  const mapped = await readFile(tool, request, lookup, isRevised);
  await storeRows(tool, mapped, lookup);
  if (!request.repeat) await leaveOut(rowsThatRan(tool, request.file, ['ready'], lookup), lookup);
  const summary = await summarise(tool, ['ready'], lookup);
  const { sheet, source, fields, lines } = mapped;
  const head: Head = {
    asked: 1,
    tool: tool.name,
    request: digest(request),
    duplicates: summary.duplicates,
    fields,
    forStaff: !!tool.definition.approver,
    // A row that may have taken effect is run again only where that can do no harm.
    retries: tool.repeatable ? ['ready', 'failed', 'unknown'] : ['ready', 'failed'],
    preview: {
      file: request.file,
      sheet,
      ...summary,
      invalid: lines.length - summary.rows,
      source,
      leftOut: await leftOutOf(lookup),
    },
  };
  // With no row to run, the approval still opens if the person can mend that there. Staff are not asked what a user's file means.
  const isOpen =
    source.choices.length > 0 || !!source.encoding?.sample.length || !!head.preview.leftOut?.some(ranBefore);
  if (summary.rows > 0 || isRevised || (isOpen && !head.forStaff)) return { ...head, revised: isRevised };

  const first: BatchRow[] = [];
  for await (const row of eachRow(lookup)) if (first.push(row) === 5) break;
  const error = nothingValid(head.preview, first);
  // The failed step shows the rows with their causes.
  if (!(error instanceof InputError)) await lookup.write([(db) => writeHead(db, lookup, head)]);
  throw error;
}

/** What the tool's `preview` said of a row may have changed since, not least by the rows that have run. */
async function refreshPreviews(tool: ReadyTool, head: Head, lookup: ExtensionLookup): Promise<void> {
  await reviseRows(lookup, eachRow(lookup, head.retries), (some) =>
    checkAll(some, (row) => previewAgain(tool, row, lookup), lookup),
  );
}

/** No row is put back in line yet, since this approval may be refused. */
async function again(
  tool: ReadyTool,
  request: BatchRequest,
  lookup: ExtensionLookup,
  head: Head,
): Promise<Head> {
  await lookup.write([(db) => markCutOff(db, lookup)]);
  if (!request.repeat) await leaveOut(rowsThatRan(tool, request.file, head.retries, lookup), lookup);
  if (tool.definition.preview) await refreshPreviews(tool, head, lookup);
  const summary = await summarise(tool, head.retries, lookup);
  const { unknown, invalid = 0 } = await countRows(lookup);
  if (unknown && summary.rows === 0) {
    throw new ToolError(
      `No row is left to run. Whether ${rowCount(unknown)} took effect is not known: check, and attach a file of those that did not.`,
    );
  }
  const preview = { ...head.preview, ...summary, invalid, leftOut: await leftOutOf(lookup) };
  return { ...head, asked: head.asked + 1, preview };
}

export async function prepare(
  tool: ReadyTool,
  request: BatchRequest,
  lookup: ExtensionLookup,
): Promise<BatchPreview> {
  const before = await readHead(lookup);
  const isEdited = !!before?.request && before.request !== digest(request);
  if (isEdited && sumOf(await countRows(lookup), acted) > 0)
    throw new ToolError('Rows of this batch have run, so its columns cannot change. Ask for a new batch.');
  const head = await (before?.started && !isEdited
    ? again(tool, request, lookup, before)
    : firstTime(tool, request, lookup, before));
  await lookup.write([(db) => writeHead(db, lookup, head)]);
  return head.preview;
}
