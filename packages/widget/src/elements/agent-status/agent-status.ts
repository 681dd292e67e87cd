import {
  answerOf,
  isUndoing,
  isWaiting,
  openApprovals,
  progressOf,
  type Run,
  type Thread,
} from '@agent-run/protocol';
import { html, nothing } from 'lit';
import type { AgentView } from '../../context.ts';
import { Lazy } from '../../controllers/lazy.ts';
import { Ticker } from '../../controllers/ticker.ts';
import { define } from '../../define.ts';
import { icon, type IconName } from '../../icons.ts';
import { commandButton, type RunScope } from '../../templates/scope.ts';
import { stepLabel, stepStyles } from '../../templates/step.ts';
import { RunElement } from '../run-element.ts';
import { styles } from './agent-status.styles.ts';

interface Activity {
  text: string;
  /** In place of the spinner. */
  icon?: IconName;
  /** The text changes too often to be read out. */
  quiet?: boolean;
}

const loadBridge = () => import('./bridge.ts');
const loadDelay = () => import('./delay.ts');

const dayMs = 86_400_000;

const isWriting = (run: Run): boolean => !!answerOf(run) && answerOf(run)?.id !== run.checked?.part;

function connectionActivity({ connection, t }: AgentView): Activity | undefined {
  if (connection === 'offline') return { text: t('status.offline'), icon: 'alert' };
  return connection === 'reconnecting' ? { text: t('status.reconnecting') } : undefined;
}

function activityOf({ view, run, t, busy, plain }: RunScope, delay?: Activity): Activity {
  if (busy({ type: 'stop' })) return { text: t('status.stopping') };
  if (busy({ type: 'resume' })) return { text: t('status.resuming') };
  if (busy({ type: 'pause' })) return { text: t('status.pausing') };
  // Without a connection, what the run was last seen doing may no longer be true.
  const connection = connectionActivity(view);
  if (connection) return connection;
  if (run.pause === 'paused') return { text: t('status.paused'), icon: 'pause' };
  if (run.pause) return { text: t('status.pausing') };
  if (isWaiting(run))
    return { text: t(run.review === 'open' ? 'status.review' : 'status.waiting'), icon: 'clock' };
  const [first, ...others] = run.steps.filter(({ state }) => state === 'running');
  if (first && !plain) {
    const step = [first.progress?.label ?? stepLabel(first, t), first.progress?.target]
      .filter(Boolean)
      .join(' · ');
    return {
      text: others.length > 0 ? t('status.others', { step, count: others.length }) : step,
      quiet: true,
    };
  }
  if (openApprovals(run).length > 0) return { text: t('step.staff'), icon: 'clock' };
  if (delay) return delay;
  // The text is motion enough, and a spinner beside it would be styled afresh in each of its frames.
  if (isWriting(run)) return { text: t('status.writing'), icon: 'edit', quiet: true };
  return { text: t('status.thinking'), quiet: true };
}

/**
 * What the agent is doing now and how far it has come, with the means to pause and stop it.
 * Between runs it shows only an undo at work, and whether the user's computer is connected, if the agent takes tools from there.
 * @tag agent-status
 * @fires {CustomEvent<Intent>} agent-command - `pause`, `resume` or `stop`.
 * @csspart status - The bar.
 * @csspart activity - What is happening now.
 * @csspart status-facts - The round, the actions done and the time taken.
 * @csspart progress - The share of the plan's steps that have ended.
 * @csspart bridge - Says whether the user's computer is connected.
 * @csspart bridge-connected - Also on it, if it is.
 * @csspart pause - Holds the run before its next step.
 * @csspart resume - Lets a paused run go on.
 * @csspart stop - Ends the run.
 */
export class AgentStatus extends RunElement {
  static override styles = [RunElement.styles, stepStyles, styles];

  readonly #clock = new Ticker(this);
  readonly #bridge = new Lazy(this, loadBridge);
  readonly #delay = new Lazy(this, loadDelay);

  protected override viewChanged(before: AgentView, view: AgentView): boolean {
    return before.controls?.bridge !== view.controls?.bridge || super.viewChanged(before, view);
  }

  protected override renderView(view: AgentView): unknown {
    return [
      super.renderView(view),
      view.controls?.bridge && this.#bridge.render(view.t, ({ bridge }) => bridge(this, view)),
    ];
  }

  protected override watched(run: Run, thread: Thread): unknown[] {
    return [
      isUndoing(thread),
      run.steps,
      run.round,
      run.pause,
      run.wait,
      run.loading,
      run.ended,
      run.review,
      isWaiting(run),
      isWriting(run),
    ];
  }

  protected override renderNoRun(view: AgentView): unknown {
    const starting = view.pending.some(({ type }) => type === 'send' || type === 'retry');
    const activity = starting ? { text: view.t('status.sending'), quiet: true } : undefined;
    return this.#bar(view, view.connection === 'reconnecting' ? connectionActivity(view) : activity);
  }

  protected override renderRun(scope: RunScope): unknown {
    const { view, run, t, busy } = scope;
    const stop = commandButton(
      scope,
      { type: 'stop' },
      { part: 'stop', label: t('status.stop'), icon: 'stop' },
    );
    if (run.ended)
      return isUndoing(view.thread)
        ? this.#bar(
            view,
            { text: t(busy({ type: 'stop' }) ? 'status.stopping' : 'undo.restore.going') },
            '',
            stop,
          )
        : this.renderNoRun(view);
    const now = this.#clock.now();
    const delay =
      run.wait || (run.loading && !isWriting(run)) ? this.#delay.need()?.delayOf(scope, now) : undefined;
    if (scope.plain && !run.pause) {
      // A form says itself that it waits, and has its own way out.
      const activity = openApprovals(run).length > 0 ? connectionActivity(view) : activityOf(scope, delay);
      return this.#bar(view, activity, '', stop);
    }
    const { done, total } = progressOf(run);
    const count = run.steps.filter(({ state }) => state === 'done').length;
    const elapsed = Math.floor((now - run.startedAt) / 1000) * 1000;
    const facts = [
      run.maxRounds && t('status.round', { round: run.round, max: run.maxRounds }),
      count && t('status.actions', { count }),
      // A recorded stream's times say nothing about now.
      elapsed > 0 && elapsed < dayMs && t.duration(elapsed),
    ];
    const hold = run.pause ? 'resume' : 'pause';
    const controls = html`${
      busy({ type: 'stop' })
        ? nothing
        : commandButton(
            scope,
            { type: hold },
            {
              part: hold,
              label: t(`status.${hold}`),
              icon: run.pause ? 'play' : 'pause',
              look: 'small quiet',
            },
          )
    }${stop}`;
    const progress =
      total > 0
        ? html`<progress
            part="progress"
            aria-label=${t('status.progress')}
            max=${total}
            value=${done}
          ></progress>`
        : nothing;
    return this.#bar(view, activityOf(scope, delay), facts.filter(Boolean).join(' · '), controls, progress);
  }

  #bar(
    view: AgentView,
    activity?: Activity,
    facts?: string,
    controls?: unknown,
    progress?: unknown,
  ): unknown {
    return html`<span class="sr" role="status"
        >${activity?.quiet ? view.t('status.working') : activity?.text}</span
      >
      ${
        activity &&
        html`<div class="bar" part="status">
          ${icon(activity.icon ?? 'spinner')}
          <span class="activity" part="activity" title=${activity.text}><bdi>${activity.text}</bdi></span>
          <span class="actions">${controls}</span>
          ${view.controls?.helpOnly ? nothing : html`<span class="muted facts" part="status-facts">${facts}${progress}</span>`}
        </div>`
      }`;
  }
}

define('agent-status', AgentStatus);
