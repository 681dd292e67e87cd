// Takes in the calls of a model's turn: which of them can run, and as which steps.
import type { PlannedStep } from '@agent-run/protocol';
import type { ReadyAgent } from '../../settings/settings.ts';
import { canonical, nestsDeeperThan } from '../../util/json.ts';
import type { ModelCall } from '../../models/types.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Call } from '../../threads/work.ts';
import { mask } from '../../tools/secrets.ts';
import { admit } from '../../tools/schema.ts';
import { within } from '../../util/deadline.ts';
import { labelOf, type ReadyTool } from '../../tools/tool.ts';
import { askSchema, computeSchema, planSchema, type Outline } from './builtins.ts';
import { digestOf, settle } from './calls.ts';
import type { Offer } from './offer.ts';
import { fillSteps, relabel, replan, setOpenSteps } from './plan.ts';
import type { TaskContext } from './task.ts';
import type { TurnText } from './turn-text.ts';
import { notRun, why } from './wording.ts';
import { copyKept } from '../../tools/undo-store.ts';
import { idempotencyKeyOf } from './running-step.ts';
import { lastApprovalOf } from './consent.ts';
import { whyNotAgain, writesBeforeEdit } from './redo.ts';

export type Examined = { id: string; name: string; input: unknown } & (
  | {
      kind: 'refused';
      why: string;
      invalid?: boolean;
      /** Not one of the tools on offer. */ unknown?: boolean;
    }
  | { kind: 'plan'; outline: Outline }
  | { kind: 'ask' }
  | { kind: 'search'; names: string[]; text: string }
  | { kind: 'compute'; values: string }
  | { kind: 'tool'; tool: ReadyTool; label: string }
);

/** The part that needs the tools' own code, and so cannot be done while the thread is held. */
export function examine(
  context: TaskContext,
  calls: ModelCall[],
  tools: Map<string, ReadyTool>,
  { specs, search }: Offer,
  text: TurnText,
): Promise<Examined[]> {
  const { limits } = context.services.settings;
  const offered = specs.map(({ name }) => name);
  const plan = calls.find(({ name }) => name === 'plan');
  const admissible = new Set([plan, ...calls.filter((call) => call !== plan).slice(0, limits.callsPerTurn)]);

  return Promise.all(
    calls.map(async (call): Promise<Examined> => {
      const { id, name } = call;
      const refuse = (reason: string, invalid?: boolean, input: unknown = null): Examined => ({
        id,
        name,
        input,
        kind: 'refused',
        why: reason,
        invalid,
      });
      if (!offered.includes(name) && !tools.has(name))
        return { id, name, input: null, kind: 'refused', why: why.unknownTool(name, offered), unknown: true };
      if (!admissible.has(call)) return refuse(why.tooMany(limits.callsPerTurn), false, id);
      const tool = tools.get(name);
      if ('problem' in call) return refuse(why.invalid(call.problem), !!tool);
      if (nestsDeeperThan(call.input, limits.jsonDepth))
        return refuse(why.invalid('It is nested too deeply.'), !!tool);
      // It would overwrite the real value, as when a file is read and written back.
      if (tool?.risk === 'write' && JSON.stringify(call.input)?.includes(mask))
        return refuse(why.masked, false, call.input);

      const isSearch = name === search?.name;
      const schema =
        tool?.proposal ??
        (isSearch ? search : tool)?.schema ??
        (name === 'plan' ? planSchema : name === 'compute' ? computeSchema : askSchema);
      const admitted = await within(limits.toolMs, context.signal, () => admit(schema, call.input)).catch(
        (error: unknown) => {
          context.signal.throwIfAborted();
          context.log('error', "A tool's schema threw.", { tool: name, error });
          return { problem: 'It could not be checked.' };
        },
      );
      if ('problem' in admitted) return refuse(why.invalid(admitted.problem), !!tool, call.input);
      const { input, value } = admitted;
      if (tool) return { id, name, input, kind: 'tool', tool, label: labelOf(tool, value, context.log) };
      if (isSearch)
        return { id, name, input, kind: 'search', ...search.find((value as { query: string }).query) };
      if (name === 'ask') return { id, name, input, kind: 'ask' };
      if (name === 'compute') {
        const { formulas } = value as { formulas: string[] };
        const values = await (
          await text.load(formulas.join())
        ).checker.compute(formulas, limits.toolResultChars);
        return { id, name, input, kind: 'compute', values };
      }
      const outline = (value as { steps: Outline }).steps;
      if (outline.length > limits.planSteps)
        return refuse(why.invalid(`A plan has ${limits.planSteps} steps at most.`));
      return { id, name, input, kind: 'plan', outline };
    }),
  );
}

/** The model wants again what the user turned down or changed, or what may already have happened. */
function needsFreshConsent(draft: Draft, call: Call): boolean {
  // Whatever its tool, since a batch's row, for one, can also be run by itself.
  if (writesBeforeEdit(draft).length > 0) return true;
  const input = canonical(call.input);
  return draft.work.run.calls.some((earlier) => {
    if (earlier.tool !== call.tool) return false;
    const step = draft.step(earlier.step);
    if (step?.error?.outcomeUnknown) return true;
    return (
      (earlier.original !== undefined && canonical(earlier.original) === input) ||
      (step?.state === 'skipped' && !earlier.gaveWay && canonical(earlier.input) === input)
    );
  });
}

/** A read that the model tries again by itself is the same step, so that a second attempt can mend the first. */
function failedTwin(draft: Draft, call: Call): Call | undefined {
  return draft.work.run.calls.find(
    (earlier) =>
      earlier.tool === call.tool &&
      draft.step(earlier.step)?.state === 'failed' &&
      canonical(earlier.input) === canonical(call.input),
  );
}

/** A write that was held for a message, and that the model makes again, is the same step and needs only confirming. */
function takeOverHeld(draft: Draft, call: Call, tool: ReadyTool): Call | undefined {
  const held = draft.work.run.calls.findLast(
    (earlier) => earlier.step && digestOf(earlier) === digestOf(call),
  );
  if (!held?.gaveWay || !held.approved || held.phase !== 'settled') return undefined;
  // The same words may now name another file than the one that was prepared.
  if (tool.prepares && draft.run.messages.some(({ files }) => files)) return undefined;
  const replaces = lastApprovalOf(draft, held);
  const { grant, shown } = held;
  Object.assign(call, { grant, shown, approved: true, mustAsk: true, again: { why: 'held', replaces } });
  return held;
}

/** A write that a retry withdrew is written again as the same step, which a review has accepted already. */
const withdrawnTwin = (draft: Draft, { tool }: Call): Call | undefined =>
  draft.work.run.calls.find(
    (earlier) => earlier.tool === tool && draft.step(earlier.step)?.skipCause === 'retry',
  );

/** A write that repeats one of unknown outcome is a further attempt, so its undo must restore what the first one saw. */
function inheritUndoData(draft: Draft, calls: Call[]): void {
  const { work, thread } = draft;
  const writes = calls.filter(({ write }) => write);
  if (!work.unknownWrites || writes.length === 0) return;
  work.unknownWrites = work.unknownWrites.map(({ call, step: from }) => {
    const { step, input } = writes.find((write) => digestOf(write) === call) ?? {};
    if (step)
      draft.writes.push(
        copyKept(from, { thread, run: draft.run.id, step }, idempotencyKeyOf(thread, step, input)),
      );
    return { call, step: from, passedOver: !step };
  });
}

/** `withheld` is a tool that the agent has and this user does not. A name that the model made up is not recorded. */
function recordRefusal(draft: Draft, withheld: ReadyTool | undefined): void {
  const { name: tool, risk } = withheld ?? {};
  draft.record({
    action: 'call.refused',
    actor: { kind: 'agent' },
    tool,
    risk,
    outcome: withheld ? 'permission_denied' : 'unknown_tool',
  });
  if (risk === 'write')
    draft.amounts.push({ name: 'writes_proposed', tool }, { name: 'writes_blocked', tool });
}

export function takeIn(
  draft: Draft,
  agent: ReadyAgent,
  examined: Examined[],
  tools: Map<string, ReadyTool>,
  { specs, search }: Offer,
  earlier?: PlannedStep[],
): void {
  const { work } = draft;
  if (search) {
    const used = examined.flatMap((entry) => (entry.kind === 'search' ? entry.names : entry.name));
    work.found = search.keep(work.found ?? [], used);
  }
  const plan = examined.findLast((entry) => entry.kind === 'plan');
  if (plan) {
    replan(draft, plan.outline, tools, earlier ?? []);
    work.run.longestPlan = Math.max(work.run.longestPlan ?? 0, plan.outline.length);
  } else if (earlier) setOpenSteps(draft, earlier);

  const called = new Set(examined.flatMap((entry) => (entry.kind === 'tool' ? entry.name : [])));
  work.run.invalid = work.run.invalid.filter((name) => !called.has(name));

  const refused = new Set<string>();
  const unplaced: { call: Call; tool: ReadyTool; label: string }[] = [];
  for (const entry of examined) {
    const call: Call = { id: entry.id, tool: entry.name, input: entry.input, phase: 'new' };
    const notAgain = entry.kind === 'tool' && entry.tool.risk === 'write' && whyNotAgain(draft, call);
    if (notAgain) settle(draft, call, notRun(notAgain));
    else if (entry.kind === 'refused') {
      // The model has not yet heard of the first, so the same refusal within one turn is no repeat.
      const key = canonical([entry.name, entry.why, entry.input]);
      settle(draft, call, notRun(entry.why), refused.has(key) ? entry.id : undefined);
      refused.add(key);
      if (entry.unknown) recordRefusal(draft, agent.tools.get(entry.name));
      if (entry.invalid && !work.run.invalid.includes(entry.name)) work.run.invalid.push(entry.name);
    } else if (entry.kind === 'plan') {
      const unknown = entry.outline.find(({ tool }) => !tools.has(tool) && tool !== search?.name);
      const known = specs.flatMap(({ name }) => (tools.has(name) ? name : []));
      const text = unknown
        ? `A step was left out of the plan: ${why.unknownTool(unknown.tool, known)}`
        : 'The plan is shown to the user. A step runs only when you call its tool.';
      settle(draft, call, { text, isError: !!unknown });
    } else if (entry.kind === 'compute') settle(draft, call, { text: entry.values });
    else if (entry.kind === 'search') settle(draft, call, { text: entry.text });
    else if (entry.kind === 'tool') {
      call.write = entry.tool.risk === 'write';
      if (call.write) draft.amounts.push({ name: 'writes_proposed', tool: call.tool });
      call.mustAsk = call.write && needsFreshConsent(draft, call);
      const twin = call.write
        ? (takeOverHeld(draft, call, entry.tool) ?? withdrawnTwin(draft, call))
        : failedTwin(draft, call);
      if (twin?.step) {
        Object.assign(call, { step: twin.step, cite: twin.cite, before: draft.step(twin.step)?.error });
        draft.emit({ type: 'step.reopened', step: twin.step });
        relabel(draft, twin.step, entry.label);
      } else {
        call.cite = ++work.last.cite;
        unplaced.push({ call, ...entry });
      }
    }
    work.run.calls.push(call);
  }
  const steps = fillSteps(draft, unplaced);
  for (const [index, { call }] of unplaced.entries()) call.step = steps[index];
  inheritUndoData(
    draft,
    unplaced.map(({ call }) => call),
  );
  if (plan)
    draft.record({
      action: 'plan.updated',
      actor: { kind: 'agent' },
      tools: draft.run.steps.map(({ tool }) => tool),
    });
}
