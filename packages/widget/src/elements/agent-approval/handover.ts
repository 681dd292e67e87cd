// The approval of a hand-over, as a contact form.
import {
  contactKind,
  handoverChars,
  tidyContact,
  transcriptOf,
  type Approval,
  type HandoverInput,
} from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../icons.ts';
import { handoverMessages } from '../../messages/english/handover.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { visible } from '../../templates/fields.ts';
import { slotOf } from '../../templates/kept.ts';
import { button, isRepeat, refusal, typed, type RunScope } from '../../templates/scope.ts';
import type { Draft } from './card-state.ts';

type Kept = HandoverInput & { approval: string };

/** A message closes the form, and the model opens another. The contact still holds then, but a consent does not. */
function startOf({ id, input }: Approval, kept?: Kept): HandoverInput {
  const proposed = input as HandoverInput;
  return kept?.approval === id ? kept : { ...proposed, contact: kept?.contact || proposed.contact };
}

const inputOf = (form: HTMLFormElement): Required<HandoverInput> => ({
  question: typed(form, 'question'),
  contact: tidyContact(typed(form, 'contact')),
  conversation: !!typed(form, 'conversation'),
});

/** It opens below the form's edge. Only the card scrolls, never the page. */
function reveal({ target: details }: { target: HTMLDetailsElement }): void {
  const cards = details.closest('.cards');
  if (!details.open || !cards) return;
  const consent = details.parentElement!.getBoundingClientRect();
  cards.scrollBy(0, consent.top - cards.getBoundingClientRect().top - 8);
}

export function handover(approval: Approval, draft: Draft, scope: RunScope): unknown {
  const { host, view, t, live } = scope;
  exportParts(host, 'handover handover-transcript field-label');
  const say = translator(t, handoverMessages);
  const slot = slotOf<Kept>(view, 'handover');
  const start = (draft.handover ??= startOf(approval, slot.value));
  const target = { approval: approval.id };
  const busy = scope.busy(target);

  const field = (form: HTMLFormElement, name: string) => form.elements.namedItem(name) as HTMLInputElement;
  const keep = ({ currentTarget: form }: { currentTarget: HTMLFormElement }): void => {
    field(form, 'contact').setCustomValidity('');
    slot.keep({ ...target, ...inputOf(form) });
  };
  const submit = (event: Event & { target: HTMLFormElement }): void => {
    event.preventDefault();
    const form = event.target;
    const input = inputOf(form);
    field(form, 'question').value = input.question;
    field(form, 'contact').setCustomValidity(
      contactKind(input.contact) ? '' : say('handover.contactInvalid'),
    );
    if (busy || !form.reportValidity()) return;
    slot.keep();
    scope.ask({ type: 'approve', ...target, input });
  };
  const cancel = (event: MouseEvent): void => {
    if (isRepeat(event)) return;
    slot.keep();
    scope.ask({ type: 'reject', ...target });
  };

  return html`<form
    class="card handover"
    part="approval handover"
    aria-label=${t('step.handover')}
    novalidate
    @input=${keep}
    @submit=${submit}
  >
    <div class="head">
      <p>${icon('comment')}<b part="card-heading">${t('step.handover')}</b></p>
      <p class="muted" part="card-label">${say('handover.lead')}</p>
    </div>
    <div class="body form">
      <label class="entry">
        <span class="name" part="field-label">${say('handover.question')}</span>
        <textarea
          part="field"
          name="question"
          dir="auto"
          required
          maxlength=${handoverChars.question}
          ?readonly=${!live}
          .defaultValue=${start.question}
        ></textarea>
      </label>
      <label class="entry">
        <span class="name" part="field-label">${say('handover.contact')}</span>
        <input
          part="field"
          name="contact"
          dir="ltr"
          required
          autocomplete="email"
          inputmode="email"
          autocapitalize="off"
          spellcheck="false"
          ?readonly=${!live}
          value=${start.contact ?? nothing}
        />
      </label>
      <div class="entry">
        <label class="boolean">
          <span part="field-label">${say('handover.conversation')}</span>
          <input
            part="field"
            type="checkbox"
            name="conversation"
            ?disabled=${!live}
            ?checked=${start.conversation}
          />
        </label>
        <details part="handover-transcript" @toggle=${reveal}>
          <summary>${say('handover.transcript')}</summary>
          <dl>
            ${transcriptOf(view.thread.runs).map(
              ({ role, text }) =>
                html`<dt>${say(role === 'user' ? 'handover.you' : 'handover.assistant')}</dt>
                  <dd dir="auto">${visible(text)}</dd>`,
            )}
          </dl>
        </details>
      </div>
    </div>
    ${
      live
        ? html`<div class="foot" part="card-footer">
            ${refusal(scope, target)}
            <div class="actions">
              ${button({ part: 'reject', label: t('action.cancel'), look: '', held: busy }, cancel)}
              <button
                class="primary"
                part="approve button"
                aria-disabled=${busy}
                @click=${(event: MouseEvent) => isRepeat(event) && event.preventDefault()}
              >
                ${say('handover.send')}
              </button>
            </div>
          </div>`
        : nothing
    }
  </form>`;
}

export const handoverStyles = css`
  .handover .head svg {
    color: var(--_link);
  }
  .handover :is(.head .muted, details) {
    font-size: var(--_small);
  }
  .handover .actions {
    justify-content: end;
  }
  .handover summary {
    inline-size: fit-content;
    padding-block: 3px;
    color: var(--_link);
    cursor: pointer;
  }
  .handover dl {
    display: block;
    margin: 4px 0 0;
    padding: 2px 10px 8px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
  }
  .handover dt {
    margin-block-start: 6px;
    color: var(--_muted);
  }
  .handover dd {
    margin: 0;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
`;
