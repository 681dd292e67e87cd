import type { Question, Run, Step, View } from '@agent-run/protocol';

/** One component of a run. With no `view` it is a skeleton. */
export interface Shown {
  /** The same for a skeleton and for what takes its place. */
  key: string;
  name: string;
  label: string;
  view?: View;
  question?: Question;
  cut?: boolean;
}

const asking = (question: Question, key: string): Shown[] =>
  question.view
    ? [{ key, name: question.view.component, label: question.prompt, view: question.view, question }]
    : [];

function ofStep(step: Step, run: Run): Shown[] {
  const { id, state, component, description: label, output, cut } = step;
  const questions = run.questions.filter((question) => question.step === id);
  const own = component && output !== undefined ? [{ component, props: output }] : [];
  const shown = [
    ...questions.flatMap((question) => asking(question, id)),
    ...(state === 'done' ? (step.views ?? own) : []).map((view) => ({
      key: id,
      name: view.component,
      label,
      view,
      cut,
    })),
  ];
  const coming = !run.ended && run.review !== 'open' && (state === 'pending' || state === 'running');
  if (component && coming && shown.length === 0) return [{ key: `${id}/0`, name: component, label }];
  return shown.map((each, index) => ({ ...each, key: `${id}/${index}` }));
}

export function shownIn(run: Run): Shown[] {
  const loose = run.questions.filter(({ step }) => !run.steps.some(({ id }) => id === step));
  return [
    ...run.steps.flatMap((step) => ofStep(step, run)),
    ...loose.flatMap((each) => asking(each, each.id)),
  ];
}
