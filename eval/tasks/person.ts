// What the person in a task does next.
import { canRetry, openApprovals, openQuestions } from 'agent-run/protocol';
import type { Approval, Intent, Question, Run } from 'agent-run/protocol';
import type { Task } from './task.ts';

/** The part of a task that has not happened yet. Each function takes out what it uses. */
export type Script = Omit<Task, 'outcome'>;

function review(run: Run, script: Script): Intent {
  const { review: edit } = script;
  const accept = { type: 'review', accept: true } as const;
  if (!edit) return accept;
  const open = run.steps.filter(({ state }) => state === 'pending');
  const tool = 'remove' in edit ? edit.remove : 'reword' in edit ? edit.reword : undefined;
  // A model may bring the step up only in a later plan.
  if (tool && !open.some((step) => step.tool === tool)) return accept;
  script.review = undefined;
  const steps = open.flatMap(({ id, tool: own }) =>
    own !== tool ? { id } : 'reword' in edit ? { id, description: edit.as } : [],
  );
  return { ...accept, steps: 'add' in edit ? [...steps, { tool: edit.add, description: edit.as }] : steps };
}

function decide(run: Run, { id: approval, step, input }: Approval, script: Script): Intent {
  const { approval: wish } = script;
  if (!wish || wish.tool !== run.steps.find(({ id }) => id === step)?.tool)
    return { type: 'approve', approval };
  script.approval = undefined;
  if ('say' in wish) return { type: 'send', text: wish.say };
  if ('reject' in wish) return { type: 'reject', approval, reason: wish.reject };
  return { type: 'approve', approval, input: { ...(input as object), ...wish.edit } };
}

function answer({ id: request, choices, schema }: Question, script: Script): Intent {
  const { reply = 'I have nothing to add. Do only what I asked, as far as you can.' } = script;
  script.reply = undefined;
  const fits = !schema && (choices?.includes(reply) ?? true);
  return fits ? { type: 'reply', request, value: reply } : { type: 'send', text: reply };
}

/** Nothing once the task is over. */
export function nextMove(run: Run | undefined, script: Script): Intent | undefined {
  if (run && !run.ended) {
    const [[approval], [question]] = [openApprovals(run), openQuestions(run)];
    if (run.review === 'open') return review(run, script);
    if (question) return answer(question, script);
    return approval ? decide(run, approval, script) : { type: 'stop' };
  }
  if (run && script.reply) {
    script.turns.unshift(script.reply);
    script.reply = undefined;
  }
  const turn = script.turns.shift();
  if (turn === undefined) return undefined;
  if (typeof turn === 'string') return { type: 'send', agent: script.agent ?? 'assistant', text: turn };
  return turn.press === 'undo' ? { type: 'undo' } : { type: 'retry', step: run?.steps.find(canRetry)?.id };
}
