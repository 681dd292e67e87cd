// The two tasks that a tool call passes through: being checked, and being run.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Progress } from '../config/types.ts';
import { digest, head, shrink, toJson } from '../json.ts';
import { clip } from '../models/clip.ts';
import type { Tables } from '../store/tables.ts';
import type { Draft } from '../threads/draft.ts';
import type { Call } from '../threads/work.ts';
import { within } from '../tools/deadline.ts';
import { faultOf, isRefusal, withUnknownOutcome } from '../tools/faults.ts';
import { labelChars, type ReadyTool } from '../tools/tool.ts';
import { enter, fail, settleRun } from './calls.ts';
import { paced } from './pace.ts';
import { authorise, type TaskContext } from './task.ts';

type StepCall = Call & { step: string; cite: number };

/** The draft's own copy of the call. */
const own = (draft: Draft, { ticket }: Call): StepCall =>
  draft.work.run.calls.find((call) => call.ticket === ticket) as StepCall;

function failWith(
  { signal, log, change }: TaskContext,
  call: Call,
  error: unknown,
  entered = false,
): Promise<void> {
  signal.throwIfAborted();
  const refusal = isRefusal(error);
  if (!refusal) log('warn', 'A tool failed.', { tool: call.tool, step: call.step, error });
  const fault = entered && call.write && !refusal ? withUnknownOutcome(faultOf(error)) : faultOf(error);
  return change((draft) => fail(draft, own(draft, call), fault));
}

const canRemember = (tool: ReadyTool): boolean =>
  tool.reversibility === 'restore' && !tool.definition.approver;

/** Asks whether the user may make the call, and then, where it takes one, for their approval. */
export async function checkCall(context: TaskContext, call: Call, remembered: string[]): Promise<void> {
  const { user, services, change } = context;
  const { limits } = services.settings;
  let request: { tool: ReadyTool; preview: unknown } | undefined;
  try {
    request = await within(limits.toolMs, context.signal, async (signal) => {
      const { tool, value } = await authorise(context, call.tool, call.input);
      const { approver, approval = call.write || approver ? 'always' : 'never' } = tool.definition;
      const waived = canRemember(tool) && remembered.includes(tool.name);
      // Only a plain `false` waives the approval: a function that forgets to return must not.
      const asks =
        call.mustAsk ||
        (!waived &&
          (typeof approval === 'function'
            ? (await approval(value)) !== (false as boolean)
            : approval === 'always'));
      if (!asks) return undefined;
      const preview = await tool.definition.preview?.(value, { user, signal });
      return {
        tool,
        preview: preview === undefined ? undefined : shrink(JSON.parse(toJson(preview)), limits.shownBytes),
      };
    });
  } catch (error) {
    return failWith(context, call, error);
  }

  await change((draft) => {
    const stored = own(draft, call);
    enter(draft, stored, request ? 'asked' : 'cleared');
    if (!request) return;
    const { tool, preview } = request;
    stored.request = randomUUID();
    draft.emit({
      type: 'approval.requested',
      approval: stored.request,
      step: stored.step,
      input: stored.input,
      schema: tool.schema.json,
      reversibility: tool.reversibility,
      expiresAt: draft.now + limits.approvalMs,
      preview,
      canRemember: canRemember(tool) || undefined,
      approver: tool.definition.approver,
    });
  });
}

function cleanProgress({ label, target, done, total }: Progress): Progress {
  const texts = Object.entries({ label, target }).flatMap(([key, text]) =>
    typeof text === 'string' ? [[key, head(text, labelChars)]] : [],
  );
  const numbers = Object.entries({ done, total }).filter(([, number]) => Number.isFinite(number));
  return Object.fromEntries([...texts, ...numbers]) as Progress;
}

function saveUndo(draft: Draft, step: string, data: Partial<Tables['undo']> & { expires_at: number }): void {
  const row = { thread: draft.thread, step, run: draft.run.id, key: '', kept: null, done: null, ...data };
  draft.writes.push((db) =>
    db
      .insertInto('undo')
      .values(row)
      .onConflict((on) =>
        on
          .columns(['thread', 'step'])
          .doUpdateSet(data)
          .where('undo.key', '!=', data.key ?? '-'),
      )
      .execute(),
  );
}

/** Runs the tool, and again after a passing fault where that is safe. */
async function attempt(
  context: TaskContext,
  call: StepCall,
  tool: ReadyTool,
  value: unknown,
  progress: (progress: Progress) => void,
): Promise<unknown> {
  const { services, thread, user, signal: outer, log, change } = context;
  const { limits } = services.settings;
  const { timeoutMs = limits.toolMs, retries = tool.repeatable ? 2 : 0 } = tool.definition;
  const idempotencyKey = digest([thread, call.step, call.input]);
  // An idempotent tool's first attempt may have made the change, so only that one saw the value from before it.
  const key = tool.repeatable ? idempotencyKey : undefined;
  const keepForUndo = (kept: unknown): Promise<void> =>
    change((draft) => {
      if (!tool.definition.undo) return;
      draft.durable = true;
      saveUndo(draft, call.step, {
        key: key ?? randomUUID(),
        kept: toJson(kept),
        expires_at: draft.now + limits.undoMs + timeoutMs,
      });
    });

  for (let failures = 0; ; failures++) {
    try {
      return await within(timeoutMs, outer, (signal) =>
        tool.definition.run(value, { user, signal, progress, idempotencyKey, keepForUndo }),
      );
    } catch (error) {
      if (outer.aborted || isRefusal(error) || failures >= retries) throw error;
      log('warn', 'A tool failed and will be tried again.', { tool: tool.name, step: call.step, error });
      await change((draft) => draft.amounts.push({ name: 'tool_retries', tool: tool.name }));
      await sleep(Math.min(5000, 200 * 2 ** failures) * (0.5 + Math.random() / 2), undefined, {
        signal: outer,
      });
    }
  }
}

/** The output as JSON. The tool has done its work by now, so a result that cannot be kept is no failure. */
function serialise({ services, log }: TaskContext, tool: ReadyTool, output: unknown): string {
  const { outputBytes } = services.settings.limits;
  try {
    const json = toJson(output);
    if (Buffer.byteLength(json) <= outputBytes) return json;
    return toJson({
      note: 'The result was too large, and this is only its start.',
      result: shrink(JSON.parse(json), outputBytes),
    });
  } catch (error) {
    log('error', "A tool's result cannot be written as JSON.", { tool: tool.name, error });
    return toJson('The tool ran, but its result could not be read.');
  }
}

/** What the browser gets of an output. */
async function shown(
  context: TaskContext,
  tool: ReadyTool,
  output: unknown,
  plain: unknown,
): Promise<{ output?: unknown; cut?: true }> {
  const { definition } = tool;
  const { limits } = context.services.settings;
  if (!definition.show && context.user.visitor) return {};
  try {
    const picked = definition.show
      ? await within(limits.toolMs, context.signal, () => definition.show?.(output))
      : plain;
    if (picked === undefined || picked === null) return {};
    const json = toJson(picked);
    if (Buffer.byteLength(json) <= limits.shownBytes) return { output: JSON.parse(json) };
    return { output: shrink(JSON.parse(json), limits.shownBytes), cut: true };
  } catch (error) {
    context.log('error', "A tool's show() failed, so nothing is shown.", { tool: tool.name, error });
    return {};
  }
}

export async function executeCall(context: TaskContext, given: Call): Promise<void> {
  const { services, user, signal, change } = context;
  const { limits } = services.settings;
  const call = given as StepCall;
  const { step, cite, input } = call;
  let tool: ReadyTool, value: unknown;
  try {
    ({ tool, value } = await within(limits.toolMs, signal, () => authorise(context, call.tool, input)));
  } catch (error) {
    return failWith(context, call, error);
  }

  // Stored before the tool is entered: after a crash, this is how we know not to run a write again.
  await change((draft) => {
    Object.assign(own(draft, call), { phase: 'running', before: undefined });
    draft.durable = !!call.write;
    draft.emit({
      type: 'step.started',
      step,
      cite,
      input: user.visitor && !tool.definition.show ? undefined : input,
    });
  });

  let progress: Progress | undefined;
  const report = (draft: Draft, latest?: Progress): void => {
    if (latest) draft.emit({ type: 'step.progress', step, ...latest });
  };
  const pacer = paced(() => {
    const latest = progress;
    progress = undefined;
    return change((draft) => report(draft, latest));
  });
  let output: unknown;
  try {
    output = await attempt(context, call, tool, value, (update) => {
      progress = { ...progress, ...cleanProgress(update) };
      pacer.poke();
    });
  } catch (error) {
    pacer.stop();
    return failWith(context, call, error, true);
  }
  pacer.stop();

  const json = serialise(context, tool, output);
  const plain: unknown = JSON.parse(json);
  const forBrowser = await shown(context, tool, output, plain);
  await change((draft) => {
    report(draft, progress);
    const undoUntil = call.write && tool.definition.undo ? Math.ceil(draft.now + limits.undoMs) : undefined;
    if (undoUntil)
      saveUndo(draft, step, { done: `{"input":${toJson(input)},"output":${json}}`, expires_at: undoUntil });
    draft.emit({ type: 'step.finished', step, ...forBrowser, undoUntil });
    draft.addEvidence({ cite, tool: tool.name, succeeded: true, input, output: plain });
    settleRun(draft, own(draft, call), { text: `[^${cite}] ${clip(json, limits.toolResultChars)}` }, json);
  });
}
