import type { Message, Question } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { icon } from '../../all-icons.ts';
import { exchangeMessages } from '../../messages/english/exchange.ts';
import type { Translate } from '../../messages/translate.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { fields, visible } from '../../templates/fields.ts';
import { commandButton, type RunScope } from '../../templates/scope.ts';
import { sizeOf } from '../agent-composer/file-rules.ts';
import { bubble, words } from './bubble.ts';

export function attachments(files: Message['files'], t: Translate): unknown {
  if (!files?.length) return nothing;
  return html`<ul class="files actions" aria-label=${translator(t, exchangeMessages)('message.files')}>
    ${files.map(
      ({ name, size }) =>
        html`<li part="file">
          ${icon('file')}<bdi>${visible(name)}</bdi><span class="muted">${sizeOf(size, t.locale)}</span>
        </li>`,
    )}
  </ul>`;
}

/** What the person wrote while the run was going. */
export function message({ id, text, state, files }: Message, scope: RunScope, beside?: unknown): unknown {
  const { t } = scope;
  exportParts(scope.host, 'message-queued message-state withdraw');
  const say = translator(t, exchangeMessages);
  const queued = state === 'queued';
  const withdraw = { part: 'withdraw', label: say('message.withdraw'), look: 'small quiet' };
  const below = html`${attachments(files, t)}
    <div class="actions muted" part="message-state">
      ${say(queued ? 'message.queued' : 'message.delivered')}
      ${queued ? keyed(id, commandButton(scope, { type: 'withdraw', message: id }, withdraw)) : nothing}
    </div>`;
  return bubble(queued ? 'message message-queued' : 'message', words(text), t, below, beside);
}

export function answered({ prompt, decision, value }: Question, t: Translate): unknown {
  return html`<div class="aside" part="aside" dir="auto">${words(prompt)}</div>
    ${decision === 'answered' ? bubble('message', typeof value === 'string' ? words(value) : fields(value, t), t) : nothing}`;
}

export const styles = css`
  .own .actions {
    gap: 2px;
  }
  [part~='message-queued'] {
    border: 1px dashed var(--_outline);
    background: none;
  }
  [part~='withdraw'] {
    color: var(--_link);
  }
  .own .files {
    gap: 4px;
    margin: 2px 0 0;
    padding: 0;
  }
  .files li {
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 3px 9px 3px 7px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    font-size: var(--_small);
  }
  .files :is(svg, .muted) {
    flex: none;
    color: var(--_muted);
  }
`;
