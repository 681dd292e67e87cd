import { trustReasons, type Check, type TrustReason } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../icons.ts';
import { translator } from '../../messages/translator.ts';
import { endingMessages } from '../../messages/english/ending.ts';
import { reasonsMessages } from '../../messages/english/reasons.ts';
import { exportParts } from '../../templates/export-parts.ts';
import type { RunScope } from '../../templates/scope.ts';
import { shortfallText, type AnswerFault } from './shortfall.ts';

interface Line {
  tone: 'check' | 'alert' | 'info';
  text: string;
  detail?: string;
}

/** One of the gateway's own checks, which count what they look at. */
const isCounted = (
  check: Check,
): check is Check & { name: 'citations' | 'links' | 'figures' | 'component_figures'; total: number } =>
  /^(citations|links|(component_)?figures)$/.test(check.name) && check.total !== undefined;

export function faultText(reason: AnswerFault, { run, t }: RunScope): string {
  if (reason.code === 'cut_short') return translator(t, endingMessages)(`cut.${reason.why}`);
  const say = translator(t, reasonsMessages);
  // Once the run is over, the answer says itself that it is out of date.
  if (reason.code === 'outdated') return say(run.ended ? 'trust.changed' : 'trust.outdated');
  const { check } = reason;
  if (check.name === 'unchecked') return say('trust.unchecked');
  return check.failed && isCounted(check)
    ? say(`trust.${check.name}.failed`, { count: check.failed, total: check.total })
    : say('trust.check.failed', { name: check.name });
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
          text: faultText(reason, scope),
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
    case 'cut_short':
      return { tone: 'alert', text: faultText(reason, scope) };
    case 'outdated':
      return { tone: 'info', text: faultText(reason, scope) };
    case 'step_fell_short':
      return { tone: 'alert', text: shortfallText(reason, scope) };
    default:
      return { tone: 'info', text: shortfallText(reason, scope) };
  }
}

export function reasons(scope: RunScope): unknown {
  exportParts(scope.host, 'reasons reason');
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
