// What the person can do with a finished answer, beyond a click that sends a command.
import type { Run } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { feedbackMessages } from '../../messages/english/feedback.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { save } from '../../templates/save.ts';
import { typed, type RunScope } from '../../templates/scope.ts';

/** Follows a rating. The field stays, with its text, until the gateway has the comment. */
export function comment(scope: RunScope): unknown {
  exportParts(scope.host, 'feedback feedback-send');
  const { run, t } = scope;
  const say = translator(t, feedbackMessages);
  const target = { type: 'feedback', run: run.id } as const;
  const busy = scope.busy(target);
  const submit = (event: Event & { target: HTMLFormElement }): void => {
    event.preventDefault();
    const text = typed(event.target, 'comment');
    if (text && !busy && run.feedback) scope.ask({ ...target, rating: run.feedback.rating, comment: text });
  };
  const sent = run.feedback?.comment;
  return html`<div class="feedback" part="feedback">
    <div role="status">
      ${sent ? html`<p class="note" part="note">${say('feedback.thanks')}</p>` : nothing}
    </div>
    ${
      sent
        ? nothing
        : html`<form @submit=${submit}>
            <input
              part="field"
              name="comment"
              dir="auto"
              maxlength="2000"
              autocomplete="off"
              aria-label=${say('feedback.comment')}
              placeholder=${say('feedback.comment')}
            />
            <button part="feedback-send button" aria-disabled=${busy}>${say('feedback.send')}</button>
          </form>`
    }
  </div>`;
}

export const download = (text: string, { startedAt }: Run): void =>
  save(`answer-${startedAt}.md`, 'text/markdown', text);

export const styles = css`
  .feedback {
    margin-block-start: 6px;
  }
  form {
    display: flex;
    gap: 6px;
    margin: 0;
  }
  form button {
    flex: none;
  }
`;
