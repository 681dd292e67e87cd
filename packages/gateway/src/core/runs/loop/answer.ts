import type { Check, FieldsOf } from '@agent-run/protocol';
import { checkAnswerInTurns } from '../../trust/index.ts';
import type { Checked } from '../../trust/types.ts';
import { attachedTexts } from './attachments.ts';
import { isRecord } from '../../util/json.ts';
import { readEvidence } from '../../store/reads.ts';
import type { Draft } from '../../threads/draft.ts';
import { within } from '../../util/deadline.ts';
import { plainName } from '../../tools/tool.ts';
import { finishRun } from './lifecycle.ts';
import { fillSteps } from './plan.ts';
import type { TaskContext } from './task.ts';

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

/** The gateway's checks and the agent's own. None of them costs a model call. */
export async function check(context: TaskContext, answer: string, goal: string): Promise<Checked> {
  const { services, thread, agent, user, signal, log } = context;
  const { definition } = agent;
  if (context.work.last.cite === 0 && !definition.verify) return { checks: [], marks: [] };

  if (definition.a2a && !definition.verify) {
    // Its only evidence would be itself.
    const detail = 'Another agent wrote this, and its sources could not be checked.';
    return { checks: [{ name: 'remote_agent', passed: false, detail }], marks: [] };
  }

  const cites = new Set(answer.matchAll(/\[\^(\d{1,9})\]/g).map((match) => Number(match[1])));
  const evidence = await readEvidence(
    services.store.db,
    thread,
    [...cites],
    context.work.run.calls.find(({ cite }) => cite)?.cite,
  );
  evidence.userWords.push(...(await attachedTexts(services.store.db, thread, services.settings.limits)));
  const { checks, marks } =
    evidence.sources.length > 0
      ? await checkAnswerInTurns(answer, evidence, signal)
      : ({ checks: [], marks: [] } as Checked);
  const claims = context.work.run.claims.join('\n\n');
  const typed = claims
    ? (await checkAnswerInTurns(claims, evidence, signal)).checks.find(({ name }) => name === 'figures')
    : undefined;
  if (typed) checks.push({ ...typed, name: 'component_figures' });
  if (!definition.verify) return { checks, marks };

  const results = evidence.sources
    .filter(({ succeeded }) => succeeded)
    .map(({ tool, input, output }) => ({ tool, input, output }));
  const verdict = await within(services.settings.limits.toolMs, signal, () =>
    definition.verify?.({ answer, goal, user, results }),
  ).catch((error: unknown) => {
    signal.throwIfAborted();
    log('error', "An agent's verify() failed.", { error });
    return "The assistant's own check could not be run.";
  });
  return { checks: [...checks, ...toChecks(verdict)], marks };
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
  finishRun(draft, agent, { reason: 'completed' });
}
