// The laws on what has changed in the world: it is listed, no row runs twice, and an undo goes back to before it.
import assert from 'node:assert/strict';
import { changesOf, type Run, type Step, type BatchRequest } from '@agent-run/protocol';
import { canonical } from '../../core/util/json.ts';
import type { HistoryMessage } from '../../core/models/types.ts';
import { isRow, stepOfRow, type Entry, type Record } from './record.ts';

const effectsIn = ({ entries }: Record): Entry[] =>
  entries.filter(({ tool, tookEffect }) => tookEffect && tool !== 'look' && tool !== 'peek');

/** The undos that took this back. */
const undosOf = ({ undos }: Record, { step, seq }: Entry): Record['undos'] =>
  undos.filter((undo) => undo.tookEffect && undo.step === step && undo.seq >= seq);

/** Of a run that has ended, the list holds every change that took effect, and claims none that did not. */
export function changesAreListed(record: Record): void {
  const effects = effectsIn(record);
  for (const run of record.state.runs.filter(({ ended }) => ended)) {
    const changes = changesOf(run);
    for (const { id, input } of run.steps) {
      const own = effects.filter(({ step }) => stepOfRow(step) === id);
      const change = changes.find(({ step }) => step === id);
      for (const effect of own) {
        const { tool, n, step } = effect;
        assert(change, `${step} took effect, and is not listed.`);
        assert(
          isRow(step) || (canonical(input) === canonical({ n }) && change.description === `${tool} ${n}`),
          `${step} took effect with ${n}, and is listed as "${change.description}".`,
        );
        const isUndone = undosOf(record, effect).length > 0;
        assert(change.state !== 'undone' || isUndone, `${step} reads as undone and was not.`);
      }
      if (change && change.state !== 'unknown')
        assert(own.length > 0, `${id} is listed as ${change.state}, and changed nothing.`);
    }
  }
  for (const { step } of effects) record.stepAt(record.state.seq, stepOfRow(step));
}

/** An edit hides no run that has changed something. Neither it nor a retry has a finished write proposed again. */
export function redoingRepeatsNothing(record: Record): void {
  const { runs } = record.state;
  const effects = effectsIn(record);
  for (const [index, { id, replaces }] of runs.entries()) {
    const hidden = (replaces && runs[index - 1]?.steps) || [];
    assert(
      !effects.some(({ step }) => hidden.some((one) => one.id === stepOfRow(step))),
      `${id} hides a change.`,
    );
  }

  let done: Step[] = [];
  for (const event of record.events) {
    const { seq } = event;
    const { command } = record.sentAt(seq) ?? {};
    const doneIn = ({ steps }: Run): Step[] =>
      steps.filter(({ risk, state, undoError }) => risk === 'write' && state === 'done' && !undoError);
    const isEdit = command?.type === 'send' && command.edit;
    if (event.type === 'run.reopened') done = doneIn(record.runAt(seq));
    else if (event.type === 'run.started') done = isEdit ? doneIn(record.runAt(seq - 1)) : [];
    else if (event.type === 'message.resolved' && event.outcome === 'delivered') done = [];
    else if (event.type === 'step.undone') done = done.filter(({ id }) => id !== event.step);
    else if ((event.type === 'approval.requested' && !event.undo) || event.type === 'step.started') {
      const { tool } = record.stepAt(seq - 1, event.step);
      const isTwin = (one: Step): boolean =>
        one.id !== event.step && one.tool === tool && canonical(one.input) === canonical(event.input);
      const isUsersOwn = record.sent.some(
        ({ command: own }) => own.type === 'retry' && own.step === event.step,
      );
      assert(isUsersOwn || !done.some(isTwin), `Event ${seq} repeats a write after an edit or a retry.`);
    }
  }
}

/** A write that took effect is never passed off to the model as one that did not run. */
export function modelHearsOfWrites(record: Record, history: HistoryMessage[]): void {
  const parts = history.flatMap(({ content }): HistoryMessage['content'][number][] => content);
  const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : []));
  const calls = parts.filter((part) => part.type === 'tool-call');
  const results = parts.filter((part) => part.type === 'tool-result');
  const saysItRan = (text: string): boolean => !text.includes('Not run: ');
  for (const { tool, n, step } of effectsIn(record).filter((effect) => !isRow(effect.step))) {
    const input = canonical({ n });
    const isAnswered = results.some(({ toolCallId, toolName, output }) => {
      const text = (output as { value: string }).value;
      const call = calls.find((one) => one.toolCallId === toolCallId);
      const ranWith = /The input was (.*)$/.exec(text)?.[1] ?? canonical(call?.input);
      return toolName === tool && ranWith === input && saysItRan(text);
    });
    const isNoted = texts.some(
      (text) => text.includes(`retried ${tool} with input ${input}`) && saysItRan(text),
    );
    assert(isAnswered || isNoted, `${step} ran with ${n}, and the model was not told.`);
  }
}

/** In a whole conversation, unless it was undone or an approval said that the rows would be repeated. */
export function rowsRunOnce(record: Record): void {
  const last = new Map<string, Entry>();
  for (const row of effectsIn(record).filter(({ step }) => isRow(step))) {
    const { tool, n, step, seq } = row;
    const earlier = last.get(`${tool} ${n}`);
    last.set(`${tool} ${n}`, row);
    if (!earlier || undosOf(record, earlier).some((undo) => undo.seq <= seq)) continue;
    const asksToRepeat = ({ step: id, seq: at }: Entry): boolean =>
      !!(record.stepAt(at, stepOfRow(id)).input as BatchRequest).repeat;
    assert(
      earlier.step !== step && asksToRepeat(row),
      `Row ${n} of ${tool} ran as ${earlier.step}, and again as ${step}.`,
    );
  }
}

/** The writes in the order in which they were called, which need not be that of their plan. */
const calledWrites = ({ state }: Record): Step[] =>
  state.runs
    .flatMap(({ steps }) => steps)
    .filter(({ risk }) => risk === 'write')
    .toSorted((a, b) => (a.cite ?? Infinity) - (b.cite ?? Infinity));

/** The row, after the same row of each batch just before its own that left it with an unknown outcome. */
function rowsBehind(record: Record, row: string, unknownRows: string[]): string[] {
  const [id = '', line] = row.split('/');
  const { tool } = record.stepAt(record.state.seq, id);
  const batches = calledWrites(record).filter((step) => step.tool === tool && step.cite);
  const earlier = `${batches[batches.findIndex((step) => step.id === id) - 1]?.id}/${line}`;
  return unknownRows.includes(earlier) ? [...rowsBehind(record, earlier, unknownRows), row] : [row];
}

/** The step's own attempts, after those of the step just before it if that made the same call with an unknown outcome. */
function attemptsBehind(
  record: Record,
  { step, tool, n, seq }: Record['undos'][number],
  unknownRows: string[],
): Entry[][] {
  const same = record.entries.filter((entry) => entry.tool === tool && entry.n === n && entry.seq <= seq);
  const own = same.filter((entry) => entry.step === step);
  if (isRow(step)) {
    const rows = rowsBehind(record, step, unknownRows);
    return [same.filter((entry) => rows.includes(entry.step))];
  }
  const proposed =
    record.events.find(
      (event) =>
        event.type === 'plan.updated' &&
        event.steps.some((one) => one.id === step && one.description === `${tool} ${n}`),
    )?.seq ?? 0;
  const wasUnknown = ({ step: id, seq: at }: Entry): boolean =>
    at < proposed &&
    record.events.some(
      (event) =>
        event.type === 'step.failed' &&
        event.step === id &&
        event.error.outcomeUnknown &&
        event.seq < proposed,
    );
  const unknown = same.filter((entry) => entry.step !== step && wasUnknown(entry));
  const inherited = [...unknown, ...own];
  const writes = calledWrites(record);
  const previous = writes[writes.findIndex(({ id }) => id === step) - 1];
  const mustInherit =
    previous?.error?.outcomeUnknown &&
    unknown.length > 0 &&
    unknown.every((entry) => entry.step === previous.id);
  return mustInherit ? [inherited] : [own, ...unknown.map((_, index) => inherited.slice(index))];
}

/** An undo is given the value from before the first attempt that took effect. */
export function undosRestore(record: Record, unknownRows: string[]): void {
  for (const undo of record.undos) {
    const { step, n, kept } = undo;
    // An attempt that was cut off before its effect looks no different from one that was cut off after it.
    const values = attemptsBehind(record, undo, unknownRows).flatMap((attempts) =>
      attempts.slice(0, attempts.findIndex(({ tookEffect }) => tookEffect) + 1).map(({ before }) => before),
    );
    assert(
      kept?.n === n && values.includes(kept.before),
      `The undo of ${step} got ${JSON.stringify(kept)}, and the value before was ${values.join(' or ')}.`,
    );
  }
}

/** An undo runs at most once for each request, never after it has succeeded, and always comes to an end. */
export function undosRunOnce(record: Record): void {
  const requests: { step: string; seq: number; entered: Set<string> }[] = [];
  const open = new Set<string>();
  const undone = new Set<string>();
  for (const event of record.events) {
    const { seq } = event;
    if (event.type === 'undo.requested') {
      for (const step of event.steps) {
        assert(!open.has(step) && !undone.has(step), `Event ${seq} asks to undo ${step} twice.`);
        const decided = record.runAt(seq, event.run).approvals.findLast((approval) => approval.step === step);
        assert(
          !record.stepAt(seq, step).tool.startsWith('refund') ||
            (decided?.undo && decided.decision === 'approved' && record.sentAt(seq - 1)?.byStaff),
          `Event ${seq} undoes ${step} without staff.`,
        );
        open.add(step);
        requests.push({ step, seq, entered: new Set() });
      }
    } else if (event.type === 'undo.failed') open.delete(event.step);
    else if (event.type === 'step.undone') {
      assert(open.delete(event.step), `Event ${seq} undoes ${event.step} unasked.`);
      undone.add(event.step);
    } else if ('step' in event && event.step)
      assert(!undone.has(event.step), `Event ${seq} changes a step that was undone.`);
    // Staff may approve an undo just as a step of a later run sets out, and it then waits for that step.
    if (event.type === 'step.started')
      assert(
        [...open].every((step) => record.stepAt(seq, step).tool.startsWith('refund')),
        `Event ${seq} starts a step during an undo.`,
      );
  }
  assert.deepEqual([...open], [], 'An undo never ended.');

  for (const { step, seq, tookEffect } of record.undos) {
    const request = requests.find(
      (one) => one.step === stepOfRow(step) && one.seq <= seq && !one.entered.has(step),
    );
    assert(request, `The undo of ${step} ran more often than it was asked for.`);
    // A batch's undo that goes on after a restart tries again the rows that refused, which did nothing.
    if (tookEffect || !isRow(step)) request.entered.add(step);
  }
}
