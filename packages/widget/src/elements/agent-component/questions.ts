// A choice and a form, open or answered.
import type { JsonSchema } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../icons.ts';
import { exchangeMessages } from '../../messages/english/exchange.ts';
import { translator } from '../../messages/translator.ts';
import { fields, isRecord, labelled, labelOf } from '../../templates/fields.ts';
import { SchemaForm, styles as formStyles } from '../../templates/form.ts';
import { replySlot } from '../../templates/kept.ts';
import { heading, list, record, text, type Draw, type Frame } from './drawing.ts';

function submit({ scope, question }: Frame, words?: string, empty = false): unknown {
  const held = empty || scope.busy({ request: question?.id });
  return html`<div class="actions" part="component-footer">
    <button class="primary" part="reply button" aria-disabled=${held}>
      ${words ?? translator(scope.t, exchangeMessages)('question.send')}
    </button>
  </div>`;
}

const form = ({ label }: Frame, send: () => void, content: unknown): unknown =>
  html`<form
    class="stack"
    aria-label=${label}
    @submit=${(event: Event) => {
      event.preventDefault();
      send();
    }}
  >
    ${content}
  </form>`;

export const choice: Draw = (props, { question: asked, scope: { view } }) => {
  const { prompt, options: given, multiple } = record(props);
  const options = list(given).map(record);
  const slot = asked && multiple ? replySlot<unknown[]>(view, asked) : undefined;
  const picked = new Set(slot?.value?.filter((kept) => options.some(({ label }) => label === kept)));
  return (frame) => {
    const { question, reply, host } = frame;
    const chosen = question?.decision ? new Set([question.value].flat()) : picked;
    const pick = (label: unknown): void => {
      if (!multiple) return reply?.(label);
      if (!picked.delete(label)) picked.add(label);
      slot?.keep([...picked]);
      host.requestUpdate();
    };
    // The buttons stay once it is answered, and so does the focus.
    const option = ({ label, description }: Record<string, unknown>): unknown =>
      html`<button
        type="button"
        class="option ${multiple ? 'several' : ''}"
        part="choice ${chosen.has(label) ? 'choice-chosen' : ''} button"
        aria-pressed=${multiple || question?.decision ? chosen.has(label) : nothing}
        aria-disabled=${!reply}
        @click=${() => reply && pick(label)}
      >
        <span class="mark">${chosen.has(label) ? icon('check') : nothing}</span>
        <span dir="auto"
          >${text(label)}${text(description) && html`<span class="muted">${description}</span>`}</span
        >
      </button>`;
    const send = (): void => {
      if (picked.size === 0) return;
      slot?.keep();
      reply?.(options.map(({ label }) => label).filter((label) => picked.has(label)));
    };
    return form(
      frame,
      send,
      html`${heading(prompt)}
        <div class="options">${options.map(option)}</div>
        ${multiple && reply ? submit(frame, undefined, picked.size === 0) : nothing}`,
    );
  };
};

/** A reply, under the names that its form gave the fields. */
function filledIn(value: unknown, schema: JsonSchema | undefined, { scope: { t } }: Frame): unknown {
  if (!isRecord(value) || !isRecord(schema?.properties)) return fields(value, t);
  const { properties } = schema;
  const title = (key: string): string =>
    (isRecord(properties[key]) && text(properties[key].title)) || labelOf(key);
  return labelled(Object.entries(value).map(([key, item]) => [title(key), fields(item, t, key)]));
}

export const schemaForm: Draw = (props, { host, question: asked, scope: { view } }) => {
  const { prompt, submit: words } = record(props);
  if (!asked?.schema) throw new TypeError('A form needs a question with a schema.');
  const slot = asked.decision ? undefined : replySlot(view, asked);
  const controls = new SchemaForm(host, asked.schema, undefined, slot);
  return (frame) => {
    const { question, reply, scope } = frame;
    if (question?.decision === 'answered')
      return html`${heading(prompt)}
        <div part="data component-reply">${filledIn(question.value, question.schema, frame)}</div>`;
    if (question?.decision) return heading(prompt);
    if (!reply)
      return html`${heading(prompt)}
        <fieldset disabled>${controls.render(scope.t)}</fieldset>`;
    const send = (): void => {
      slot?.keep();
      reply(controls.value);
    };
    return form(frame, send, [heading(prompt), controls.render(scope.t), submit(frame, text(words))]);
  };
};

export const styles = css`
  ${formStyles}
  .options {
    display: grid;
    gap: 6px;
  }
  button.option {
    align-items: start;
    justify-content: start;
    gap: 10px;
    padding: 8px 10px;
    line-height: 1.4;
    text-align: start;
    overflow-wrap: anywhere;
  }
  button.option[aria-disabled='true'] {
    background: none;
    color: var(--_muted);
    opacity: 1;
  }
  button.option[aria-pressed='true'] {
    border-color: var(--_link);
    background: var(--_accent-soft);
    color: var(--_text);
  }
  .option .muted {
    display: block;
    font-weight: 400;
  }
  .mark {
    display: grid;
    flex: none;
    place-content: center;
    inline-size: 16px;
    block-size: 16px;
    margin-block-start: calc(0.7em - 8px);
    border: 1px solid var(--_outline);
    border-radius: 50%;
  }
  .several .mark {
    border-radius: 4px;
  }
  .mark:has(svg) {
    border-color: transparent;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .mark svg {
    inline-size: 11px;
    stroke-width: 2.5;
  }
`;
