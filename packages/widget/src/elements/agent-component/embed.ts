import { css, html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { RunScope } from '../../templates/scope.ts';
import './agent-component.ts';
import { shownIn } from './shown.ts';

/** The components of a run, in the order of their steps. A piece of the answer costs them no render. */
export function components(scope: RunScope): unknown {
  const { run, view, live, t } = scope;
  const sending = scope.busy({ type: 'reply' });
  return guard(
    [run.steps, run.questions, run.review, run.ended, t, live, sending, view.problem?.intent],
    () =>
      repeat(
        shownIn(run),
        ({ key }) => `${run.id}/${key}`,
        (shown) => html`<agent-component .shown=${shown} .scope=${scope}></agent-component>`,
      ),
  );
}

export const styles = css`
  agent-component {
    margin-block-end: 12px;
  }
  /* Until there is an answer, the conversation leaves no room above it. */
  :host(.void) agent-component {
    margin-block: 12px 0;
  }
`;
