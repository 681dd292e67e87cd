import type { Question } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../icons.ts';
import { exchangeMessages } from '../../messages/english/exchange.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { SchemaForm, styles as formStyles } from '../../templates/form.ts';
import { replySlot } from '../../templates/kept.ts';
import { commandButton, refusal, typed, type RunScope } from '../../templates/scope.ts';

/** The card of an open question: choices, a form, or a line of text. */
export function question(asked: Question, scope: RunScope, draft: { form?: SchemaForm }): unknown {
  const { id, prompt, choices, schema } = asked;
  const { t, live, host, view } = scope;
  const slot = replySlot(view, asked);
  exportParts(host, 'question choice reply');
  const say = translator(t, exchangeMessages);
  const target = { type: 'reply', request: id } as const;
  const busy = scope.busy(target);
  const submit = (event: Event & { target: HTMLFormElement }): void => {
    event.preventDefault();
    const value = schema ? draft.form?.value : typed(event.target, 'reply') || undefined;
    if (busy || value === undefined) return;
    slot.keep();
    scope.ask({ ...target, value });
  };
  const keepText = ({ target: input }: { target: HTMLInputElement }): void => slot.keep(input.value);
  const controls = choices?.length
    ? html`<div class="choices">
        ${choices.map((value) => commandButton(scope, { ...target, value }, { part: 'choice', label: value, look: '' }, target))}
      </div>`
    : html`<div class="actions reply">
        ${schema ? nothing : html`<input part="field" name="reply" dir="auto" required autocomplete="off" aria-label=${prompt} value=${slot.value ?? nothing} @input=${keepText} />`}
        <button class="primary" part="reply button" aria-disabled=${busy}>${say('question.send')}</button>
      </div>`;
  return html`<form class="card" part="question" aria-label=${prompt} @submit=${submit}>
    <div class="head">
      <p class="kicker" part="card-label">${icon('question')}${say('question.heading')}</p>
      <p class="title"><b class="text" part="card-heading" dir="auto">${prompt}</b></p>
    </div>
    <div>
      ${
        live && schema && !choices?.length
          ? html`<div class="body">
              ${(draft.form ??= new SchemaForm(host, schema, undefined, slot)).render(t)}
            </div>`
          : nothing
      }
      ${live ? html`<div class="foot ${schema ? '' : 'plain'}" part="card-footer">${refusal(scope, target)}${controls}</div>` : nothing}
    </div>
  </form>`;
}

export const styles = css`
  ${formStyles}
  .plain {
    position: static;
    padding: 0 12px 12px;
    border: 0;
  }
  .reply input {
    flex: 1;
  }
  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
  .choices button {
    text-align: start;
    overflow-wrap: anywhere;
  }
`;
