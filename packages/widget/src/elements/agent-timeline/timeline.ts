import type { AuditEntry, Run } from '@agent-run/protocol';
import { css, html, nothing, type ReactiveElement } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { AgentView } from '../../context.ts';
import { Follow } from '../../controllers/follow.ts';
import type { Translate } from '../../messages/translate.ts';
import { translator } from '../../messages/translator.ts';
import { timelineMessages } from '../../messages/english/timeline.ts';
import { isProblem } from '../../templates/audit-sentence.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { button, note } from '../../templates/scope.ts';
import { Trail } from './trail.ts';
import { sentencesOf } from './wording.ts';
import { EarlierRuns } from './earlier-runs.ts';

/** What changes when the trail grows. A piece of the answer or a step's progress leaves no entry. */
function historyOf({ thread, problem }: AgentView): string {
  const runs = thread.runs.map((run) => [
    run.steps.map(({ state, undoing, undoError, startedAt }) => [state, undoing, !undoError, startedAt]),
    [...run.approvals, ...run.questions].map(({ decision }) => decision),
    [
      run.messages.map(({ state }) => state),
      run.review,
      run.pause,
      run.ended?.at,
      run.accepted,
      run.feedback,
    ],
  ]);
  return JSON.stringify([runs, problem?.code]);
}

function days(entries: AuditEntry[], runs: Run[], t: Translate): unknown {
  const date = new Intl.DateTimeFormat(t.locale, { dateStyle: 'full' });
  const time = new Intl.DateTimeFormat(t.locale, { timeStyle: 'medium' });
  const sentences = sentencesOf(entries, runs, t);
  const byDay = new Map<string, unknown[]>();
  for (const [index, entry] of entries.entries()) {
    const day = date.format(entry.at);
    if (!byDay.has(day)) byDay.set(day, []);
    byDay.get(day)?.push(
      html`<li part="entry ${isProblem(entry) ? 'entry-problem' : ''}" class=${entry.actor.kind}>
        <span>${sentences[index]}</span>
        <time class="muted" part="entry-time" datetime=${new Date(entry.at).toISOString()}
          >${time.format(entry.at)}</time
        >
      </li>`,
    );
  }
  return [...byDay].map(
    ([day, items]) =>
      html`<p class="muted day" part="timeline-day">${day}</p>
        <ol>
          ${items}
        </ol>`,
  );
}

export class Timeline {
  readonly #host: ReactiveElement;
  readonly #follow: Follow;
  #trail?: Trail;
  #earlier?: EarlierRuns;
  #whose: unknown[] = [];
  #history = '';

  constructor(host: ReactiveElement) {
    this.#host = host;
    exportParts(host, 'timeline timeline-heading timeline-day entry entry-problem entry-time');
    this.#follow = new Follow(host);
  }

  #trailOf(view: AgentView): Trail | undefined {
    const { controls } = view;
    // `threads` is another object for another user.
    const whose = [controls?.threadId, controls?.threads];
    if (whose.some((value, index) => value !== this.#whose[index])) {
      const update = (): void => queueMicrotask(() => this.#host.requestUpdate());
      this.#trail = controls?.threadId ? new Trail((cursor) => controls.audit(cursor), update) : undefined;
      this.#earlier = new EarlierRuns(update);
      this.#whose = whose;
      this.#history = '';
    }
    const history = historyOf(view);
    if (history !== this.#history) this.#trail?.refresh();
    this.#history = history;
    return this.#trail;
  }

  render(view: AgentView): unknown {
    const { t, controls } = view;
    const say = translator(t, timelineMessages);
    const trail = this.#trailOf(view);
    const { entries, failure, next, busy } = trail ?? { entries: [] };
    const earlier = this.#earlier?.covering(entries ?? [], view) ?? [];
    const more = (part: string, label: string): unknown =>
      button({ part, label, held: busy }, async () => {
        await trail?.more();
        // The next page is to be read from its start.
        this.#follow.release();
        await this.#host.updateComplete;
        // The button that had the focus may have gone.
        if (document.activeElement === document.body)
          this.#host.renderRoot.querySelector('div')?.focus({ preventScroll: true });
      });
    let end: unknown = nothing;
    if (failure) {
      const retry = more('reload', t('action.retry'));
      end = html`<div role="alert">
        ${note('error', 'alert', controls?.explain(failure.cause), 'danger', retry)}
      </div>`;
    } else if (next) end = more('more', say('timeline.more'));
    else if (!entries) end = html`<p class="note late" part="note">${t('lazy.loading')}</p>`;
    else if (entries.length === 0) end = note('note', 'info', say('timeline.empty'));
    return html`<div class="scroller" part="timeline" role="group" tabindex="0" aria-labelledby="heading">
      <div>
        <b id="heading" part="timeline-heading">${say('timeline.heading')}</b>
        ${guard([entries, earlier, t], () => days(entries ?? [], [...earlier, ...view.thread.runs], t))}
        <div class="end">${end}</div>
      </div>
    </div>`;
  }
}

export const styles = css`
  :host {
    display: flex;
    flex-direction: column;
    min-block-size: 0;
  }
  .scroller {
    flex: auto;
    min-block-size: 0;
    padding: 14px 16px;
    overflow: auto;
    outline-offset: -2px;
  }
  .day {
    margin: 10px 0 6px;
  }
  ol {
    margin: 0;
    padding: 0;
  }
  li {
    position: relative;
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 12px;
    margin-inline-start: 4px;
    padding-block: 4px;
    padding-inline-start: 16px;
    border-inline-start: 1px solid var(--_border);
  }
  li::before {
    content: '';
    position: absolute;
    inset-block-start: calc(0.75em - 0.5px);
    inset-inline-start: -5px;
    box-sizing: border-box;
    inline-size: 9px;
    block-size: 9px;
    border: 1.5px solid var(--_outline);
    border-radius: 50%;
    background: var(--_surface);
  }
  /* What people did stands out from what the agent did. */
  :is(.user, .visitor, .staff)::before {
    border: 4.5px solid var(--_link);
  }
  [part~='entry-problem'] {
    color: var(--_danger);
  }
  li[part~='entry-problem']::before {
    border-color: currentColor;
  }
  time {
    white-space: nowrap;
  }
  .end {
    margin-block-start: 10px;
  }
`;
