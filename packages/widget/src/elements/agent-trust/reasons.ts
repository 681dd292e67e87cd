import { trustReasons, type Check, type TrustReason } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../icons.ts';
import { sayer, type Say } from '../../messages/on-demand.ts';
import { reasonsMessages } from '../../messages/reasons.ts';
import type { RunScope } from '../../views/scope.ts';
import { stateOf } from '../../views/step.ts';

interface Line {
  tone: 'check' | 'alert' | 'info';
  text: string;
  detail?: string;
}

function checkLine({ name, passed, detail, total, failed }: Check, say: Say<typeof reasonsMessages>): Line {
  const tone = passed ? 'check' : 'alert';
  const counted = name === 'citations' || name === 'figures' || name === 'component_figures';
  if (!counted || total === undefined || (!passed && !failed)) {
    return { tone, text: say(passed ? 'trust.check.passed' : 'trust.check.failed', { name }), detail };
  }
  if (!passed) return { tone, text: say(`trust.${name}.failed`, { count: failed ?? 0, total }), detail };
  // Having nothing to check is no point in the answer's favour.
  return total
    ? { tone, text: say(`trust.${name}.passed`, { count: total }) }
    : { tone: 'info', text: say(`trust.${name}.none`) };
}

function lineOf(reason: TrustReason, { run, t }: RunScope): Line {
  const say = sayer(t, reasonsMessages);
  switch (reason.code) {
    case 'writing':
      return { tone: 'info', text: t('trust.writing') };
    case 'outdated':
      // Once the run is over, the answer says itself that it is out of date.
      return { tone: 'info', text: say(run.ended ? 'trust.changed' : 'trust.outdated') };
    case 'check':
      return checkLine(reason.check, say);
    case 'step_fell_short':
      return {
        tone: 'alert',
        text: say('trust.missed', { state: stateOf(reason.step, run, t), step: reason.step.description }),
      };
    case 'steps_succeeded':
      return { tone: 'check', text: say('trust.steps', { count: reason.count }) };
    case 'cut_short':
      return { tone: 'alert', text: t(`cut.${reason.why}`) };
    default:
      return { tone: reason.code === 'signed_off' ? 'check' : 'info', text: say(`trust.${reason.code}`) };
  }
}

const linesOf = (scope: RunScope): Line[] => trustReasons(scope.run).map((reason) => lineOf(reason, scope));

/** What lowers the level most. */
export const firstReason = (scope: RunScope): unknown => linesOf(scope)[0]?.text;

export function reasons(scope: RunScope): unknown {
  return html`<div class="reasons" part="reasons">
    <ul>
      ${linesOf(scope).map(
        ({ tone, text, detail }) =>
          html`<li class="note" part="reason">
            ${icon(tone)}<span>${text}${detail && html`<span class="muted">${detail}</span>`}</span>
          </li>`,
      )}
    </ul>
    ${scope.run.checked ? html`<p class="muted" part="note">${sayer(scope.t, reasonsMessages)('trust.limit')}</p>` : nothing}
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
