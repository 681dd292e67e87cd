// The laws on what changes the world.
import assert from 'node:assert/strict';
import { apply, emptyThread, type EventOf } from '@agent-run/protocol';
import { canonical } from '../../core/util/json.ts';
import type { HistoryMessage } from '../../core/models/types.ts';
import type { Record } from './record.ts';

interface Start {
  step: string;
  tool: string;
  input: string;
  seq: number;
  entered?: boolean;
}

/** The starts of steps that need consent. Each uses up an approval of the user's, for that step and that input. */
function consentedStarts({ events, sent }: Record): Start[] {
  const asked = new Map<string, EventOf<'approval.requested'>>();
  const consent = new Map<string, string>();
  const remembered = new Set<string>();
  const starts: Start[] = [];
  let state = emptyThread;

  for (const event of events) {
    state = apply(state, event);
    const toolOf = (step: string): string =>
      state.runs.at(-1)?.steps.find(({ id }) => id === step)?.tool ?? '';
    if (event.type === 'approval.requested') asked.set(event.approval, event);
    if (event.type === 'approval.resolved') {
      const request = asked.get(event.approval);
      assert(
        request && asked.delete(event.approval),
        `Event ${event.seq} decides an approval that is not open.`,
      );
      if (event.decision !== 'approved') continue;
      const command = sent.find(({ replies }) => replies.includes(event.seq))?.command;
      // "Don't ask again" also covers the tool's other calls that wait.
      if (!command && event.remember && remembered.has(toolOf(request.step))) {
        consent.set(request.step, canonical(request.input));
        continue;
      }
      assert(
        command?.type === 'approve' && command.approval === event.approval,
        `Nobody approved ${request.step}.`,
      );
      assert(event.at < (request.expiresAt ?? 0), `${request.step} was approved after the approval expired.`);
      consent.set(request.step, canonical(command.input ?? request.input));
      if (command.remember) remembered.add(toolOf(request.step));
    }
    if (event.type === 'step.failed' || event.type === 'step.skipped' || event.type === 'step.finished')
      consent.delete(event.step);
    if (event.type !== 'step.started') continue;

    const { step, seq } = event;
    const tool = toolOf(step);
    const input = canonical(event.input);
    if (tool === 'look') continue;
    const waived = tool === 'set' && remembered.has(tool) && !starts.some((start) => start.step === step);
    assert(
      consent.get(step) === input || (waived && !consent.has(step)),
      `Event ${seq} starts ${step} without approval of ${input}.`,
    );
    // What is safe to repeat may start again after a crash.
    if (tool !== 'put' && tool !== 'peek') consent.delete(step);
    starts.push({ step, tool, input, seq });
  }
  return starts;
}

export function writesNeedConsent(record: Record, history: HistoryMessage[]): void {
  const starts = consentedStarts(record);
  const keys = new Map<string, string>();
  for (const { tool, input, key, seq } of record.entries) {
    if (tool === 'look') continue;
    const start = starts.find(
      (start) =>
        start.tool === tool &&
        start.input === canonical(input) &&
        start.seq <= seq &&
        (tool === 'put' || !start.entered),
    );
    assert(start, `${tool} ran with ${canonical(input)}, which was not approved or had run already.`);
    start.entered = true;
    assert.equal(keys.get(key) ?? start.input, start.input, 'Two inputs share an idempotency key.');
    keys.set(key, start.input);
  }

  // A write that may have happened is never passed off as one that did not, to the user or to the model.
  const steps = new Map(record.state.runs.flatMap((run) => run.steps.map((step) => [step.id, step])));
  const parts = history.flatMap(({ content }): HistoryMessage['content'][number][] => content);
  const calls = parts.filter((part) => part.type === 'tool-call');
  for (const { tool, input, step, seq } of starts.filter((start) => start.entered && start.tool !== 'peek')) {
    const known = record.events.some(
      (event) =>
        event.seq > seq &&
        (event.type === 'step.finished' ||
          (event.type === 'step.failed' && event.error.message === 'Refused.')) &&
        event.step === step,
    );
    assert(
      known || steps.get(step)?.error?.outcomeUnknown,
      `${step} ran, and shows neither an outcome nor that it is unknown.`,
    );
    const same = calls.filter((call) => call.toolName === tool && canonical(call.input) === input);
    const results = parts.flatMap((part) =>
      part.type === 'tool-result' && same.some((call) => call.toolCallId === part.toolCallId)
        ? JSON.stringify(part.output)
        : [],
    );
    // A call whose approval expired is told as not run, and a retry of it as a note. So is one that was held.
    const denied =
      results.length > 0 &&
      results.every((result) => /Not run: (?!it was not approved in time|it was approved, but)/.test(result));
    assert(!denied, `${step} ran, and the model was told that it did not.`);
  }
}

/** An undo runs at most once for each request, never after it has succeeded, and always comes to an end. */
export function undosRunOnce({ events, undos, state }: Record): void {
  const steps = new Map(state.runs.flatMap((run) => run.steps.map((step) => [step.id, step])));
  const requests: { step: string; seq: number; entered?: boolean }[] = [];
  const open = new Set<string>();
  const undone = new Set<string>();
  for (const event of events) {
    if (event.type === 'undo.requested') {
      for (const step of event.steps) {
        assert(!open.has(step) && !undone.has(step), `Event ${event.seq} asks to undo ${step} twice.`);
        open.add(step);
        requests.push({ step, seq: event.seq });
      }
    } else if (event.type === 'undo.failed') open.delete(event.step);
    else if (event.type === 'step.undone') {
      assert(open.delete(event.step), `Event ${event.seq} undoes ${event.step} unasked.`);
      undone.add(event.step);
    } else if ('step' in event && event.step)
      assert(!undone.has(event.step), `Event ${event.seq} changes a step that was undone.`);
    if (event.type === 'step.started')
      assert.equal(open.size, 0, `Event ${event.seq} starts a step during an undo.`);
  }
  assert.deepEqual([...open], [], 'An undo never ended.');

  const isAbout = (id: string, { tool, input }: Record['undos'][number]): boolean =>
    steps.get(id)?.tool === tool && canonical(steps.get(id)?.input) === canonical(input);
  for (const undo of undos) {
    const request = requests.find(
      ({ step, seq, entered }) => !entered && seq <= undo.seq && isAbout(step, undo),
    );
    assert(
      request,
      `The undo of ${undo.tool} ran with ${canonical(undo.input)} more often than it was asked for.`,
    );
    request.entered = true;
  }
  for (const step of undone)
    assert(
      undos.some((undo) => isAbout(step, undo)),
      `${step} reads as undone and was not.`,
    );
}
