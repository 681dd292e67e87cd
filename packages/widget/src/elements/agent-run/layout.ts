import { openApprovals, openQuestions } from '@agent-run/protocol';
import { html, nothing, render } from 'lit';

import { request, type AgentView, type Problem } from '../../context.ts';
import { icon } from '../../icons.ts';
import { exportedParts } from '../../parts.ts';
import { baseStyles, tokens } from '../../tokens.ts';
import '../agent-answer/agent-answer.ts';
import '../agent-approval/agent-approval.ts';
import '../agent-composer/agent-composer.ts';
import '../agent-conversation/agent-conversation.ts';
import '../agent-plan/agent-plan.ts';
import '../agent-status/agent-status.ts';
import '../agent-threads/agent-threads.ts';
import '../agent-tools/agent-tools.ts';
import '../agent-trust/agent-trust.ts';
import { styles } from './agent-run.styles.ts';
import type { Shell } from './agent-run.ts';
import { composerParts, threadsParts } from './parts.ts';

export interface Scene {
  view: AgentView;
  loading: boolean;
  dismiss(): void;
}

/** Asking again would not help with these. */
const settled = new Set(['thread_not_found', 'not_delivered']);

/** Draws what `<agent-run>` shows itself: the default layout, or only the problem if the page has its own. */
export class Layout {
  readonly #shell: Shell;
  #scene?: Scene;
  #due = false;
  #history = false;

  constructor(shell: Shell) {
    this.#shell = shell;
    const sheets = [tokens, baseStyles, styles].flatMap(({ styleSheet }) => styleSheet ?? []);
    shell.root.adoptedStyleSheets = [...sheets, ...shell.root.adoptedStyleSheets];
  }

  show(scene: Scene): void {
    this.#scene = scene;
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() => {
      this.#due = false;
      this.#shell.root.querySelector('.stand')?.remove();
      this.#render();
    });
  }

  #render(): void {
    const scene = this.#scene;
    if (scene) render(this.#shell.arranged ? this.#problem(scene) : this.#frame(scene), this.#shell.root);
  }

  /** Only ever in answer to the person's own click or key, so the focus is ours to move. */
  #showHistory(open: boolean, focus: string): void {
    this.#history = open;
    this.#render();
    this.#shell.root.querySelector<HTMLElement>(focus)?.focus({ preventScroll: true });
  }

  readonly #toggleHistory = (): void => this.#showHistory(!this.#history, '[part=history]');
  readonly #backToComposer = (): void => this.#showHistory(false, 'agent-composer');

  readonly #startNew = (): void => {
    const view = this.#scene?.view;
    if (view?.thread.runs.length || view?.pending.length || view?.problem) view.controls?.open();
    this.#backToComposer();
  };

  readonly #resend = (): void => {
    const view = this.#scene?.view;
    const text = view?.controls?.draft().trim();
    if (!text) return view?.reconnect();
    view?.controls?.keepDraft('');
    request(this.#shell.element, { type: 'send', text });
  };

  readonly #escape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.isComposing || event.defaultPrevented || !this.#history) return;
    event.stopPropagation();
    this.#toggleHistory();
  };

  #frame(scene: Scene): unknown {
    const { view } = scene;
    const { t, controls, heading } = view;
    const history = this.#history && !!controls;
    const empty = view.thread.runs.length === 0 && view.pending.length === 0;
    return html`<section class="frame" part="frame" aria-label=${heading} @keydown=${this.#escape}>
      <div class="header" part="header">
        <h2 part="heading">${heading}</h2>
        ${
          controls &&
          html`<button
              class="icon"
              part="history"
              title=${t('shell.history')}
              aria-label=${t('shell.history')}
              aria-expanded=${history}
              @click=${this.#toggleHistory}
            >
              ${icon('history')}
            </button>
            <button
              class="icon"
              part="new"
              title=${t('shell.new')}
              aria-label=${t('shell.new')}
              @click=${this.#startNew}
            >
              ${icon('plus')}
            </button>`
        }
      </div>
      <div class="stage">
        <div class="chat" ?inert=${history}>
          ${
            empty
              ? this.#empty(scene)
              : html`<agent-conversation exportparts=${exportedParts}></agent-conversation>`
          }
          <div class="footer" part="footer">
            ${this.#problem(scene)}
            <agent-approval exportparts=${exportedParts}></agent-approval>
            <agent-status exportparts=${exportedParts}></agent-status>
            ${controls && html`<agent-composer exportparts=${composerParts}></agent-composer>`}
          </div>
        </div>
        ${
          history
            ? html`<agent-threads
                exportparts=${threadsParts}
                @agent-thread-open=${this.#backToComposer}
              ></agent-threads>`
            : nothing
        }
      </div>
    </section>`;
  }

  #empty({ view: { t, readOnly }, loading }: Scene): unknown {
    if (loading)
      return html`<div class="empty" part="empty">
        <p class="note late">${icon('spinner')}${t('shell.loading')}</p>
      </div>`;
    return html`<div class="empty" part="empty">
      ${
        readOnly
          ? nothing
          : html`<span class="mark">${icon('spark')}</span>
              <p class="greeting">${t('shell.empty')}</p>
              <p class="muted">${t('shell.emptyHint')}</p>`
      }
    </div>`;
  }

  #problem({ view, dismiss }: Scene): unknown {
    const { t, problem } = view;
    if (!problem || showsOnCard(view, problem)) return nothing;
    const kept = problem.intent?.type === 'send' || problem.code === 'not_delivered';
    const again =
      kept && problem.code === 'unreachable' ? this.#resend : canReconnect(view, problem) && view.reconnect;
    return html`<div class="note danger" part="error" role="alert">
      ${icon('alert')}
      <span>${problem.message} ${kept ? t('composer.kept') : nothing}</span>
      ${
        again
          ? html`<button class="small" part="reconnect" @click=${again}>${t('shell.tryAgain')}</button>`
          : html`<button class="icon small" part="dismiss" aria-label=${t('shell.dismiss')} @click=${dismiss}>
              ${icon('close')}
            </button>`
      }
    </div>`;
  }
}

/** An open approval or question says itself why its decision was not taken. */
function showsOnCard({ thread, connection }: AgentView, { intent }: Problem): boolean {
  const run = thread.runs.at(-1);
  if (!run || !intent || connection === 'offline') return false;
  const card = 'approval' in intent ? intent.approval : 'request' in intent && intent.request;
  return [...openApprovals(run), ...openQuestions(run)].some(({ id }) => id === card);
}

/** A refused command is tried again with its own control, which is still there. */
function canReconnect({ connection }: AgentView, { intent, code }: Problem): boolean {
  return connection === 'offline' || (!intent && !settled.has(code));
}
