import {
  trustOf,
  trustReasons,
  type Check,
  type Run,
  type Trust,
  type TrustReason,
} from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { define } from '../../define.ts';
import { icon, type IconName } from '../../icons.ts';
import type { Translate } from '../../messages/index.ts';
import { commandButton, type RunScope } from '../../views/scope.ts';
import { stateOf } from '../../views/step.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-trust.styles.ts';

const icons: Record<Trust, IconName> = {
  draft: 'edit',
  partial: 'alert',
  verified: 'shield',
  final: 'verified',
};

interface Line {
  tone: 'check' | 'alert' | 'info';
  text: string;
  detail?: string;
}

function checkLine({ name, passed, detail, total, failed }: Check, t: Translate): Line {
  const tone = passed ? 'check' : 'alert';
  if ((name !== 'citations' && name !== 'figures') || total === undefined || (!passed && !failed)) {
    return { tone, text: t(passed ? 'trust.check.passed' : 'trust.check.failed', { name }), detail };
  }
  if (!passed) return { tone, text: t(`trust.${name}.failed`, { count: failed ?? 0, total }), detail };
  // Having nothing to check is no point in the answer's favour.
  return total
    ? { tone, text: t(`trust.${name}.passed`, { count: total }) }
    : { tone: 'info', text: t(`trust.${name}.none`) };
}

function lineOf(reason: TrustReason, { run, t }: RunScope): Line {
  switch (reason.code) {
    case 'check':
      return checkLine(reason.check, t);
    case 'step_fell_short':
      return {
        tone: 'alert',
        text: t('trust.missed', { state: stateOf(reason.step, run, t), step: reason.step.description }),
      };
    case 'steps_succeeded':
      return { tone: 'check', text: t('trust.steps', { count: reason.count }) };
    case 'cut_short':
      return { tone: 'alert', text: t(`cut.${reason.why}`) };
    default:
      return { tone: reason.code === 'signed_off' ? 'check' : 'info', text: t(`trust.${reason.code}`) };
  }
}

/**
 * How far the answer can be trusted, and what was checked to say so.
 * @tag agent-trust
 * @fires {CustomEvent<Intent>} agent-command - `accept`, when a person signs the answer off.
 * @csspart trust - The badge. It also has one of `trust-draft`, `trust-partial`, `trust-verified` and `trust-final`.
 * @csspart reasons - What the level rests on.
 * @csspart accept - Signs the answer off.
 */
export class AgentTrust extends RunElement {
  static override styles = [RunElement.styles, styles];

  @state() private open = false;

  protected override watched(run: Run): unknown[] {
    return [trustOf(run), trustReasons(run)[0]?.code, run.checked, run.steps];
  }

  protected override reset(): void {
    this.open = false;
  }

  protected override renderRun(scope: RunScope): unknown {
    const { run, t } = scope;
    const trust = trustOf(run);
    if (!trust) return nothing;
    const lines = trustReasons(run).map((reason) => lineOf(reason, scope));
    const lowered = trust === 'draft' || trust === 'partial';
    return html`<div class="bar">
        <button
          type="button"
          class="small badge ${trust}"
          part="trust trust-${trust}"
          aria-expanded=${this.open}
          @click=${() => (this.open = !this.open)}
        >
          ${icon(icons[trust])}${t(`trust.${trust}`)}${icon('chevron')}
        </button>
        <span class="muted why">${lowered && !this.open ? lines[0]?.text : nothing}</span>
        ${trust === 'verified' ? commandButton(scope, { type: 'accept', run: run.id }, { part: 'accept', label: t('trust.accept'), icon: 'check' }) : nothing}
      </div>
      ${
        this.open
          ? html`<div class="reasons" part="reasons">
              <ul>
                ${lines.map(
                  ({ tone, text, detail }) =>
                    html`<li class="note">
                      ${icon(tone)}<span>${text}${detail && html`<span class="muted">${detail}</span>`}</span>
                    </li>`,
                )}
              </ul>
              ${run.checked ? html`<p class="muted">${t('trust.limit')}</p>` : nothing}
            </div>`
          : nothing
      }`;
  }
}

define('agent-trust', AgentTrust);
