import { trustReasons, type TrustReason } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../icons.ts';
import { translator } from '../../messages/translator.ts';
import { reasonsMessages } from '../../messages/english/reasons.ts';
import type { RunScope } from '../../templates/scope.ts';
import { isCounted, shortfallText } from './shortfall.ts';

interface Line {
  tone: 'check' | 'alert' | 'info';
  text: string;
  detail?: string;
}

function lineOf(reason: TrustReason, scope: RunScope): Line {
  const say = translator(scope.t, reasonsMessages);
  switch (reason.code) {
    case 'check': {
      const { check } = reason;
      const { name, detail } = check;
      if (!check.passed)
        return {
          tone: 'alert',
          text: shortfallText(reason, scope),
          detail: name === 'unchecked' ? undefined : detail,
        };
      if (!isCounted(check)) return { tone: 'check', text: say('trust.check.passed', { name }), detail };
      // Having nothing to check is no point in the answer's favour.
      return check.total
        ? { tone: 'check', text: say(`trust.${check.name}.passed`, { count: check.total }) }
        : {
            tone: 'info',
            text: check.name === 'links' ? scope.t('trust.nothing') : say(`trust.${check.name}.none`),
          };
    }
    case 'steps_succeeded':
      return { tone: 'check', text: say('trust.steps', { count: reason.count }) };
    case 'signed_off':
      return { tone: 'check', text: say('trust.signed_off') };
    case 'awaiting_sign_off':
      return { tone: 'info', text: say('trust.awaiting_sign_off') };
    case 'step_fell_short':
    case 'cut_short':
      return { tone: 'alert', text: shortfallText(reason, scope) };
    default:
      return { tone: 'info', text: shortfallText(reason, scope) };
  }
}

export function reasons(scope: RunScope): unknown {
  const lines = trustReasons(scope.run).map((reason) => lineOf(reason, scope));
  return html`<div class="reasons" part="reasons">
    <ul>
      ${lines.map(
        ({ tone, text, detail }) =>
          html`<li class="note" part="reason">
            ${icon(tone)}<span>${text}${detail && html`<span class="muted">${detail}</span>`}</span>
          </li>`,
      )}
    </ul>
    ${scope.run.checked ? html`<p class="muted" part="note">${translator(scope.t, reasonsMessages)('trust.limit')}</p>` : nothing}
  </div>`;
}

export const styles = css`
  .reasons {
    margin-block-start: 8px;
    padding: 10px 12px;
    border-radius: var(--_radius);
    background: var(--_raised);
  }
  ul {
    display: grid;
    gap: 4px;
    margin: 0;
    padding: 0;
  }
  li.note {
    color: inherit;
  }
  li .muted {
    display: block;
  }
  li .i-check {
    color: var(--_ok);
  }
  li .i-alert {
    color: var(--_warn);
  }
  li .i-info {
    color: var(--_muted);
  }
  .reasons p {
    margin: 8px 0 0;
  }
`;
