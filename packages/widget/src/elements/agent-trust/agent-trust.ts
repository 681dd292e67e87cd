import { answerOf, shortfallsOf, trustOf, type Run, type Shortfall, type Trust } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { Lazy } from '../../controllers/lazy.ts';
import { define } from '../../define.ts';
import { icon, type IconName } from '../../icons.ts';
import { commandButton, type RunScope } from '../../templates/scope.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-trust.styles.ts';
import { isAnswerFault, shortfallText } from './shortfall.ts';

const icons: Record<Trust, IconName> = {
  draft: 'edit',
  partial: 'alert',
  verified: 'shield',
  final: 'verified',
};

const loadReasons = () => import('./reasons.ts');

/**
 * How far the answer can be trusted, and what was checked to say so.
 * @tag agent-trust
 * @fires {CustomEvent<Intent>} agent-command - `accept`, when a person signs the answer off.
 * @csspart trust - The badge.
 * @csspart trust-draft - Also on it while the answer is unfinished, out of date or has failed a check.
 * @csspart trust-partial - Also on it, if a step failed or the run was cut short.
 * @csspart trust-verified - Also on it, if all checks passed and the answer awaits sign-off.
 * @csspart trust-final - Also on it, if the answer is verified and accepted.
 * @csspart trust-summary - What lowers the level, beside the badge.
 * @csspart reasons - What the level rests on.
 * @csspart reason - One line of that.
 * @csspart note - Says what the checks cannot tell.
 * @csspart accept - Signs the answer off.
 */
export class AgentTrust extends RunElement {
  static override styles = [RunElement.styles, styles];
  static override properties = { open: { state: true } };

  private open?: boolean;

  readonly #reasons = new Lazy(this, loadReasons);

  protected override watched(run: Run): unknown[] {
    return [trustOf(run), run.ended, run.outdated, answerOf(run)?.id, run.checked, run.steps];
  }

  protected override reset(): void {
    this.open = false;
  }

  #explain(shortfall: Shortfall, scope: RunScope): unknown {
    return isAnswerFault(shortfall)
      ? this.#reasons.render(scope.t, ({ faultText }) => faultText(shortfall, scope))
      : shortfallText(shortfall, scope);
  }

  protected override renderRun(scope: RunScope): unknown {
    const { run, t } = scope;
    const trust = trustOf(run);
    if (!trust) return nothing;
    const [shortfall] = this.open ? [] : shortfallsOf(run);
    const hadNothing = run.checked?.checks.every(({ name, total }) => name === 'citations' || total === 0);
    const summary = shortfall
      ? this.#explain(shortfall, scope)
      : hadNothing && trust !== 'draft'
        ? t('trust.nothing')
        : nothing;
    return html`<div class="bar">
        <button
          type="button"
          class="small badge ${trust}"
          part="trust trust-${trust} button"
          aria-expanded=${!!this.open}
          @click=${() => (this.open = !this.open)}
        >
          ${icon(icons[trust])}${t(`trust.${trust}`)}${icon('chevron')}
        </button>
        <div class="muted why" part="trust-summary">${summary}</div>
        ${trust === 'verified' ? commandButton(scope, { type: 'accept', run: run.id }, { part: 'accept', label: t('trust.accept'), icon: 'check' }) : nothing}
      </div>
      ${this.open ? this.#reasons.render(t, ({ reasons }) => reasons(scope)) : nothing}`;
  }
}

define('agent-trust', AgentTrust);
