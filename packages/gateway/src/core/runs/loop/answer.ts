import type { Check, Fault, FieldsOf } from '@agent-run/protocol';
import type { HistoryMessage, Model, Turn, TurnRequest } from '../../models/types.ts';
import type { Verdict } from '../../trust/index.ts';
import type { Checked, Evidence } from '../../trust/types.ts';
import { isRecord } from '../../util/json.ts';
import type { Draft } from '../../threads/draft.ts';
import { within } from '../../util/deadline.ts';
import { plainName } from '../../tools/tool.ts';
import { finishRun } from './lifecycle.ts';
import { fillSteps } from './plan.ts';
import type { TaskContext } from './task.ts';
import type { TurnText } from './turn-text.ts';
import { notes } from './wording.ts';

/** How many of the model's latest `compute` formulas a figure may be copied from. */
const MOST_COMPUTED = 60;
const MOST_PROBLEMS = 30;
const MOST_RESTING = 100;

export const noAnswer: Fault = {
  kind: 'loop',
  code: 'no_answer',
  message: 'The assistant kept working without coming to an answer. Try again, or ask for less at once.',
};

export interface Answer {
  /** As it is read. */
  text: string;
  checked: Checked;
  /** For the history, if the model wrote it a second time. */
  repair: HistoryMessage[];
}

function toChecks(verdict: unknown): Check[] {
  if (Array.isArray(verdict)) return verdict.flatMap(toChecks);
  if (typeof verdict === 'string') return [{ name: 'verify', passed: false, detail: verdict }];
  if (!isRecord(verdict)) return [{ name: 'verify', passed: verdict === true }];
  const { name, passed, detail } = verdict;
  return [
    {
      name: typeof name === 'string' ? name : 'verify',
      passed: passed === true,
      detail: typeof detail === 'string' ? detail : undefined,
    },
  ];
}

async function verify(
  context: TaskContext,
  answer: string,
  goal: string,
  { sources }: Evidence,
): Promise<Check[]> {
  const { services, agent, user, signal, log } = context;
  const results = sources
    .filter(({ succeeded }) => succeeded)
    .map(({ tool, input, output }) => ({ tool, input, output }));
  const verdict = await within(services.settings.limits.toolMs, signal, () =>
    agent.definition.verify?.({ answer, goal, user, results }),
  ).catch((error: unknown) => {
    signal.throwIfAborted();
    log('error', "An agent's verify() failed.", { error });
    return "The assistant's own check could not be run.";
  });
  return toChecks(verdict);
}

function computedIn(history: HistoryMessage[]): string[] {
  const calls = history.flatMap(({ role, content }) => (role === 'assistant' ? content : []));
  const inputs = calls.flatMap((part) =>
    part.type === 'tool-call' && part.toolName === 'compute' && isRecord(part.input)
      ? part.input.formulas
      : [],
  );
  return inputs.filter((formula) => typeof formula === 'string').slice(-MOST_COMPUTED);
}

function computeRepliesIn(history: HistoryMessage[]): string {
  const results = history.flatMap(({ role, content }) => (role === 'tool' ? content : []));
  return results
    .flatMap((part) =>
      part.type === 'tool-result' && part.toolName === 'compute' && part.output.type === 'text'
        ? part.output.value
        : [],
    )
    .slice(-MOST_COMPUTED)
    .join('\n');
}

/** The model's second try, which nobody watches. The reader has an answer already, so a failure is not waited out. */
async function writeAgain(
  { agent, signal, log }: TaskContext,
  request: TurnRequest,
  added: HistoryMessage[],
): Promise<Turn | undefined> {
  const failed = new AbortController();
  try {
    const turn = await (agent.model as Model)({
      ...request,
      history: [...request.history, ...added],
      toolChoice: 'none',
      isCheck: true,
      signal: AbortSignal.any([signal, failed.signal]),
      onText() {},
      onCallInput() {},
      onLoading() {},
      onRetry: () => failed.abort(),
    });
    return turn.text.trim() && turn.calls.length === 0 && !turn.cutShort ? turn : undefined;
  } catch (error) {
    signal.throwIfAborted();
    log('warn', 'An answer could not be written again, so it stands with its marks.', { error });
    return undefined;
  }
}

/** An apology has no mistakes either, so a second answer must keep much of what the first had right. */
const improves = (second: Verdict, first: Verdict): boolean =>
  second.problems.length < first.problems.length &&
  (second.proofs?.length ?? 0) * 2 >= (first.proofs?.length ?? 0);

/** Computes and checks a turn's answer. What is left unproven goes back once, if the gateway's `own` model wrote it. */
export async function settleAnswer(
  context: TaskContext,
  text: TurnText,
  first: string,
  goal: string,
  own?: { request: TurnRequest; turn: Turn },
): Promise<Answer> {
  const { agent, work, signal, log } = context;
  const { definition } = agent;
  let presented = await text.present(first);
  const unchecked = (...checks: Check[]): Answer => ({
    text: presented.text,
    checked: { checks },
    repair: [],
  });
  const hasFailedFormula = presented.formulas.some(({ problem }) => problem);
  if (work.last.cite === 0 && !definition.verify && !hasFailedFormula) return unchecked();
  if (agent.relaysAnswers && !definition.verify) {
    // Its only evidence would be itself.
    const detail = 'Another agent wrote this, and its sources could not be checked.';
    return unchecked({ name: 'remote_agent', passed: false, detail });
  }

  try {
    const history = own?.request.history ?? [];
    const computed = computedIn(history);
    const replies = computeRepliesIn(history);
    const load = (written: string) => text.load([first, presented.text, written, ...computed].join());
    let { checker, evidence } = await load('');
    const isChecked = evidence.sources.length > 0 || hasFailedFormula;
    let verdict: Verdict = isChecked
      ? await checker.check(presented, computed, replies)
      : { checks: [], problems: [] };
    let repair: HistoryMessage[] = [];
    if (
      verdict.problems.length > 0 &&
      text.hasFormulas &&
      own?.turn.calls.length === 0 &&
      !own.turn.cutShort
    ) {
      const note: HistoryMessage = {
        role: 'user',
        content: [{ type: 'text', text: notes.unproven(verdict.problems.slice(0, MOST_PROBLEMS)) }],
      };
      const again = await writeAgain(context, own.request, [own.turn.message, note]);
      if (again) {
        const second = await text.present(again.text);
        ({ checker, evidence } = await load(again.text + second.text));
        const secondVerdict = await checker.check(second, computed, replies);
        if (improves(secondVerdict, verdict))
          [presented, verdict, repair] = [second, secondVerdict, [note, again.message]];
      }
    }

    const { problems: _, ...checked } = verdict;
    const claims = work.run.claims.join('\n\n');
    const typed =
      claims &&
      (await checker.check({ text: claims, formulas: [] }, computed, replies)).checks.find(
        ({ name }) => name === 'figures',
      );
    if (typed) checked.checks.push({ ...typed, name: 'component_figures' });
    if (definition.verify) checked.checks.push(...(await verify(context, presented.text, goal, evidence)));
    return { text: presented.text, checked, repair };
  } catch (error) {
    signal.throwIfAborted();
    log('error', 'An answer could not be checked.', { error });
    return unchecked({ name: 'unchecked', passed: false, detail: 'The answer could not be checked.' });
  }
}

/** Keeps which results of earlier runs the answer rests on, so that undoing one of them can put it out of date. */
function noteResting(draft: Draft, { part, proofs = [] }: FieldsOf<'answer.checked'>): void {
  const { id, parts, steps } = draft.run;
  const cited = Array.from(
    parts.find((each) => each.id === part)?.text.matchAll(/\[\^(\d{1,9})\]/g) ?? [],
    ([, cite]) => Number(cite),
  );
  const used = new Set([...cited, ...proofs.flatMap(({ from }) => from.flatMap(({ cite }) => cite ?? []))]);
  const cites = [...used].filter((cite) => !steps.some((step) => step.cite === cite));
  const others = draft.work.resting?.filter(({ run }) => run !== id) ?? [];
  draft.work.resting = (cites.length > 0 ? [...others, { run: id, cites }] : others).slice(-MOST_RESTING);
}

export function conclude(draft: Draft, { agent }: TaskContext, checked: FieldsOf<'answer.checked'>): void {
  // Bad inputs stay out of sight only while the model may still correct them.
  for (const tool of draft.work.run.invalid.splice(0).flatMap((name) => agent.tools.get(name) ?? [])) {
    const message =
      'The assistant could not give this step a valid input. Try saying more exactly what you need.';
    for (const step of fillSteps(draft, [{ tool, label: plainName(tool.name) }])) {
      draft.emit({
        type: 'step.failed',
        step,
        error: { kind: 'invalid_input', code: 'invalid_input', message },
      });
    }
  }
  draft.emit({ type: 'answer.checked', ...checked });
  noteResting(draft, checked);
  finishRun(draft, agent, { reason: 'completed' });
}
