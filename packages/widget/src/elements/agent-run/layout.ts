import { openApprovals, openQuestions } from '@agent-run/protocol';
import { html, nothing, render } from 'lit';

import { request, type AgentView, type Problem } from '../../context.ts';
import { keepWheel } from '../../controllers/keep-wheel.ts';
import { icon, type IconName } from '../../icons.ts';
import { exportedParts } from '../../parts.ts';
import { directionOf } from '../../first-paint/index.ts';
import { isRepeat } from '../../templates/scope.ts';
import { baseStyles, tokens } from '../../tokens.ts';
import { loadBatch } from '../agent-batch/load.ts';
import type { AgentComposer } from '../agent-composer/agent-composer.ts';
import { styles } from './agent-run.styles.ts';
import { replaceEarlyFrame } from './replace-early-frame.ts';
import type { LayoutState, Shell } from './shell.ts';
import { startersOf } from './starters.ts';

/** What can cover the conversation, by the part of the button that shows it. */
type Cover = 'history' | 'trail';

const parts = `${exportedParts},composer,input,send,attach,notice,privacy`;

/** Asking again would not help with these. */
const settled = new Set(['thread_not_found', 'not_delivered']);

/** Draws what `<agent-run>` shows itself: the default layout, or only the problem if the page has its own. */
export class Layout {
  readonly #shell: Shell;
  #due = false;
  #cover?: Cover;

  constructor(shell: Shell) {
    this.#shell = shell;
    keepWheel(shell.element);
    const sheets = [tokens, ...baseStyles, styles].flatMap(({ styleSheet }) => styleSheet ?? []);
    shell.root.adoptedStyleSheets = [...sheets, ...shell.root.adoptedStyleSheets];
  }

  show(state: LayoutState): void {
    this.#shell.state = state;
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() =>
      replaceEarlyFrame(this.#shell, () => {
        this.#due = false;
        this.#render();
      }),
    );
  }

  #render(): void {
    const state = this.#shell.state;
    const { arranged, box, overlay } = this.#shell;
    if (!state) return;
    if (!state.view.controls?.[this.#cover === 'trail' ? 'threadId' : 'threads']) this.#cover = undefined;
    // A page's own `<agent-batch>` has nothing to show before there is a batch.
    if (
      arranged &&
      state.view.thread.runs.some(({ steps }) => steps.some(({ source }) => source === 'batch'))
    )
      loadBatch().catch(() => {});
    render(arranged ? this.#problems(state) : this.#frame(state), box);
    overlay?.update();
  }

  get #composer(): AgentComposer | null {
    return this.#shell.box.querySelector('agent-composer');
  }

  /** Only ever in answer to the person's own click or key, so the focus is ours to move. */
  #show(cover: Cover | undefined, focus = 'agent-composer'): void {
    this.#cover = cover;
    this.#render();
    this.#shell.box.querySelector<HTMLElement>(focus)?.focus({ preventScroll: true });
  }

  #toggle(cover: Cover): void {
    this.#show(this.#cover === cover ? undefined : cover, `[part~=${cover}]`);
  }

  readonly #backToComposer = (): void => this.#show(undefined);

  readonly #startNew = (): void => {
    const view = this.#shell.state?.view;
    if (view?.thread.runs.length || view?.pending.length || view?.problem) view.controls?.open();
    this.#backToComposer();
  };

  #send(text: string): void {
    request(this.#shell.element, { type: 'send', text });
  }

  readonly #resend = (): void => {
    const view = this.#shell.state?.view;
    const text = view?.controls?.draft().trim();
    if (!text) return view?.reconnect();
    // Only the composer knows of the files that go with it.
    const composer = this.#composer ?? this.#shell.element.querySelector('agent-composer');
    if (composer) return composer.send();
    view?.controls?.keepDraft('');
    this.#send(text);
  };

  readonly #escape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.isComposing || event.defaultPrevented || !this.#cover) return;
    event.preventDefault();
    event.stopPropagation();
    this.#toggle(this.#cover);
  };

  /** Files may be dropped anywhere on the frame. */
  readonly #drop = (event: Event): void => this.#composer?.handleEvent(event);

  #frame(state: LayoutState): unknown {
    const { view } = state;
    const { t, controls, heading } = view;
    const { element, field } = this.#shell;
    const cover = this.#cover;
    const empty = view.thread.runs.length === 0 && view.pending.length === 0;
    const button = (name: Cover | 'new', look: IconName): unknown =>
      html`<button
        class="icon"
        part="${name} button"
        title=${t(`shell.${name}`)}
        aria-label=${t(`shell.${name}`)}
        aria-expanded=${name === 'new' ? nothing : cover === name}
        @click=${name === 'new' ? this.#startNew : () => this.#toggle(name)}
      >
        ${icon(look)}
      </button>`;
    return html`<section
      class="frame"
      part="frame"
      dir=${directionOf(element, t.locale) || nothing}
      lang=${t.locale}
      aria-label=${heading}
      @keydown=${this.#escape}
      @dragover=${this.#drop}
      @drop=${this.#drop}
    >
      <div class="header" part="header">
        <slot name="avatar"></slot>
        <slot name="header"><h2 part="heading">${heading}</h2></slot>
        ${controls?.threadId && !controls.helpOnly ? button('trail', 'trail') : nothing}
        ${controls && [button('history', 'history'), button('new', 'plus')]}
      </div>
      <div class="stage">
        <div class="chat" ?inert=${!!cover}>
          ${empty ? this.#empty(state) : html`<agent-conversation exportparts=${parts}></agent-conversation>`}
          <div class="footer" part="footer">
            ${this.#problems(state)}
            <agent-approval exportparts=${parts}></agent-approval>
            <agent-status exportparts=${parts}></agent-status>
            ${controls && html`<agent-composer exportparts=${parts} .field=${field}></agent-composer>`}
            <slot name="footer"></slot>
          </div>
        </div>
        ${
          cover &&
          (cover === 'trail'
            ? html`<agent-timeline exportparts=${parts}></agent-timeline>`
            : html`<agent-threads
                exportparts=${parts}
                @agent-thread-open=${this.#backToComposer}
              ></agent-threads>`)
        }
      </div>
    </section>`;
  }

  #empty({ view: { t, readOnly }, agent, loading }: LayoutState): unknown {
    const start = (text: string, event: MouseEvent): void => {
      if (isRepeat(event)) return;
      this.#send(text);
      // The button is about to go. After a tap, the focus would bring up a keyboard that no one asked for.
      if (!event.detail) this.#backToComposer();
    };
    return html`<div class="empty" part="empty">
      ${
        loading
          ? html`<p class="note late">${icon('spinner')}${t('lazy.loading')}</p>`
          : readOnly
            ? nothing
            : html`<slot name="empty">
                  <span class="mark" part="mark">${icon('spark')}</span>
                  <p class="greeting" part="greeting">${agent?.greeting ?? t('shell.empty')}</p>
                  <p class="muted" part="hint" ?hidden=${agent?.helpOnly}>${t('shell.emptyHint')}</p>
                </slot>
                <div class="actions" part="starters">
                  ${startersOf((!agent?.everywhere && this.#shell.settings.starters) || agent?.starters).map(
                    (text) =>
                      html`<button
                        part="starter button"
                        dir="auto"
                        @click=${(event: MouseEvent) => start(text, event)}
                      >
                        ${text}
                      </button>`,
                  )}
                </div>`
      }
    </div>`;
  }

  #problems(state: LayoutState): unknown {
    return [state.advice || nothing, this.#problem(state)];
  }

  #problem({ view, dismiss }: LayoutState): unknown {
    const { t, problem } = view;
    if (!problem || showsOnCard(view, problem)) return nothing;
    const { code, intent } = problem;
    // An edit goes back to its own editor, and is sent again from there.
    const unsent = intent?.type === 'send' && !intent.edit;
    const kept = unsent || code === 'not_delivered';
    const again =
      unsent && code === 'unreachable' ? this.#resend : canReconnect(view, problem) && view.reconnect;
    return html`<div class="note danger" part="error" role="alert">
      ${icon('alert')}
      <span>${problem.message} ${kept ? t('composer.kept') : nothing}</span>
      ${
        again
          ? html`<button class="small" part="reconnect button" @click=${again}>
              ${t('shell.tryAgain')}
            </button>`
          : html`<button
              class="icon small"
              part="dismiss button"
              aria-label=${t('shell.dismiss')}
              @click=${dismiss}
            >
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
