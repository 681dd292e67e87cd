import { answerOf, trustOf, type Message, type Part, type Run } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { AgentView } from '../../context.ts';
import { Follow } from '../../controllers/follow.ts';
import { Lazy } from '../../controllers/lazy.ts';
import { define } from '../../define.ts';
import { exportedParts } from '../../parts.ts';
import { fieldStyles } from '../../templates/fields.ts';
import { prose, proseStyles } from '../../templates/prose.ts';
import { button, isRepeat, scopeOf, type RunScope } from '../../templates/scope.ts';
import '../agent-answer/agent-answer.ts';
import { AgentElement } from '../agent-element.ts';
import '../agent-plan/agent-plan.ts';
import { revealStep } from '../agent-tools/agent-tools.ts';
import '../agent-trust/agent-trust.ts';
import { styles } from './agent-conversation.styles.ts';
import { bubble, words } from './bubble.ts';
import type { Edit, MessageEditor } from './message-editor.ts';

const loadExchange = () => import('./exchange.ts');
const loadEarlier = () => import('./earlier.ts');
const loadEditor = () => import('./message-editor.ts');

const sends = ({ pending }: AgentView) => pending.filter((intent) => intent.type === 'send');

/**
 * The whole thread: each goal with its plan, badge and answer. It follows the stream while the reader is at the end.
 * It has the parts of `<agent-plan>`, `<agent-trust>` and `<agent-answer>` as well.
 * @tag agent-conversation
 * @fires {CustomEvent<Intent>} agent-command - `withdraw`, `send` for an edit, and the commands of the elements inside it.
 * @csspart conversation - The area that scrolls.
 * @csspart run - One goal and all that came of it.
 * @csspart goal - What the person asked for.
 * @csspart file - A file that they attached.
 * @csspart agent-avatar - A box above each reply. It is hidden until a page gives it `display`, a size and a picture.
 * @csspart aside - What the agent said or asked along the way.
 * @csspart message - What the person wrote during a run.
 * @csspart message-queued - Also on a message that has not reached the agent.
 * @csspart message-state - The line below a message.
 * @csspart withdraw - Takes a queued message back.
 * @csspart message-edit - Opens the last message for editing.
 * @csspart message-editor - The box in which it is edited.
 * @csspart message-input - Its text field.
 * @csspart message-send - Sends the edited message.
 * @csspart message-cancel - Leaves the message as it was.
 * @csspart earlier - Loads earlier runs.
 * @csspart latest - Goes back to the end.
 */
export class AgentConversation extends AgentElement {
  static override styles = [AgentElement.styles, fieldStyles, proseStyles, styles];
  static override properties = { editing: { state: true } };

  /** The run whose last message is being edited. */
  private editing?: string;

  readonly #follow = new Follow(this);
  readonly #exchange = new Lazy(this, loadExchange);
  readonly #lazyEditor = new Lazy(this, loadEditor);
  readonly #earlier = new Lazy(this, loadEarlier);
  /** The first of the runs that the thread opened with. From there on, runs are only added at the end. */
  #opening?: string;
  #editor?: MessageEditor;
  #rendered?: AgentView;

  protected override answerGrew(): void {
    // The answer hears of it after this element, and renders a microtask later.
    queueMicrotask(() => queueMicrotask(() => this.#follow.keepUp()));
  }

  protected override willUpdate(): void {
    const [before, { view }] = [this.#rendered, this];
    this.#rendered = view;
    const { kept, threadId = '' } = view?.controls ?? {};
    if (threadId !== (before?.controls?.threadId ?? '')) this.editing = undefined;
    if (view && kept?.get<{ edit?: Edit }>(threadId)?.edit)
      this.editing = this.#lazyEditor.need()?.runBeingEdited(view, this.editing);
    const runs = view?.thread.runs ?? [];
    if (!runs.some(({ id }) => id === this.#opening)) this.#opening = runs[0]?.id;
    if (!before || !view) return;
    const first = before.thread.runs[0]?.id;
    if (sends(view).length > sends(before).length) this.#follow.toEnd();
    if (first === runs[0]?.id) return;
    const element = this.renderRoot.querySelector<HTMLElement>('.turn');
    if (element && runs.some(({ id }) => id === first)) this.#follow.hold(element);
    else this.#follow.toEnd();
  }

  #onClick(event: Event): void {
    const opens = (node: EventTarget): boolean =>
      node instanceof Element && node.matches('[aria-expanded=false], [part~=citation], [part~=more]');
    if (event.composedPath().some(opens)) this.#follow.release();
  }

  /** A field that has just appeared, with the focus, must not be scrolled out of view by what came with it. */
  readonly #onFocus = (event: Event): void => {
    if (event.composedPath()[0] instanceof HTMLTextAreaElement) this.#follow.release();
  };

  #toEnd(): void {
    this.#follow.toEnd();
    this.#focusScroller();
  }

  /** For when the control that has the focus is about to go. */
  #focusScroller(): void {
    this.renderRoot.querySelector<HTMLElement>('.scroller')?.focus({ preventScroll: true });
  }

  protected override renderView(view: AgentView): unknown {
    const { t, thread, readOnly } = view;
    const { following } = this.#follow;
    const latest = thread.runs.at(-1);
    const part = latest && !latest.ended ? 'message message-queued' : 'goal';
    const turns = thread.runs.map((run, index) =>
      // Whoever reads a record sees what was edited away, too. An edit in another tab must not take this one's text.
      readOnly || this.editing === run.id || !thread.runs[index + 1]?.replaces
        ? guard(
            [
              run,
              t,
              readOnly,
              view.controls?.helpOnly,
              run === latest && view.pending,
              this.#exchange.state,
              this.#lazyEditor.state,
              this.editing,
            ],
            () => this.#run(view, run, run === latest),
          )
        : nothing,
    );
    const older = turns.splice(
      0,
      thread.runs.findIndex(({ id }) => id === this.#opening),
    );
    return html`<div
        class="scroller ${following ? 'following' : ''}"
        part="conversation"
        role="group"
        tabindex=${latest ? 0 : -1}
        aria-label=${t('conversation.label')}
        @focusin=${this.#onFocus}
        @click=${{ handleEvent: (event: Event) => this.#onClick(event), capture: true }}
      >
        <div class="runs">
          ${view.earlier || older.length > 0 ? this.#earlier.render(t, ({ earlier }) => earlier(this, view, older)) : nothing}
          ${turns} ${sends(view).map(({ text }) => bubble(part, words(text), t))}
        </div>
      </div>
      <div class="dock">
        ${following ? nothing : button({ part: 'latest', label: t('conversation.latest'), look: 'icon', icon: 'down' }, () => this.#toEnd())}
      </div>`;
  }

  /** The run's last message, with the button that edits it, or its editor. */
  #editable(text: string, scope: RunScope, show: (edit: unknown) => unknown): unknown {
    const { run, t, live } = scope;
    if (this.editing === run.id)
      return this.#lazyEditor.render(t, ({ MessageEditor }) =>
        (this.#editor ??= new MessageEditor(this)).render(text, scope, () => {
          this.editing = undefined;
          this.#focusScroller();
        }),
      );
    const look = {
      part: 'message-edit',
      label: t('message.edit'),
      look: 'icon small',
      icon: 'edit',
    } as const;
    return show(
      live && run.ended ? button(look, (event) => isRepeat(event) || (this.editing = run.id)) : nothing,
    );
  }

  #run(view: AgentView, run: Run, latest: boolean): unknown {
    const { t } = view;
    const scope = scopeOf(this, view, run, latest);
    const earlier = latest ? undefined : run;
    const { plain } = scope;
    const answer = answerOf(run);
    // In a plain run, the badge shows only as a warning, or to be signed off.
    const trust = trustOf(run);
    const aside = (part: Part): unknown =>
      guard(
        [part, t, plain],
        () =>
          html`<div class="aside" part="aside">${prose(part, scope, plain ? undefined : revealStep)}</div>`,
      );
    const [opening, ...asides] = run.parts.filter((part) => part.aside && part.text);
    const last = run.messages.findLast(({ state }) => state === 'delivered');
    const messages = (state: Message['state']): unknown =>
      run.messages
        .filter((each) => each.state === state)
        .map((each) =>
          this.#exchange.render(t, ({ message }) =>
            each === last
              ? this.#editable(each.text, scope, (edit) => message(each, scope, edit))
              : message(each, scope),
          ),
        );
    const questions = (early?: true): unknown =>
      run.questions
        .filter((each) => each.decision && !each.view && each.opening === early)
        .map((each) => this.#exchange.render(t, ({ answered }) => answered(each, t)));
    const files = run.files?.length
      ? this.#exchange.render(t, ({ attachments }) => attachments(run.files, t))
      : nothing;
    const goal = (edit?: unknown): unknown => bubble('goal', words(run.goal), t, files, edit);
    return html`<div class="turn">
      <div class="run" part="run">
        ${last ? goal() : this.#editable(run.goal, scope, goal)}
        <div part="agent-avatar"></div>
        ${opening && aside(opening)} ${questions(true)}
        ${!plain && (run.steps.length > 0 || run.review === 'open') ? html`<agent-plan fold exportparts=${exportedParts} .run=${earlier}></agent-plan>` : nothing}
        ${asides.map(aside)} ${questions()} ${messages('delivered')}
        ${trust && (!plain || (run.ended && (trust === 'draft' || run.signOff))) ? html`<agent-trust exportparts=${exportedParts} .run=${earlier}></agent-trust>` : nothing}
        <agent-answer
          exportparts=${exportedParts}
          class=${answer || run.ended ? '' : 'void'}
          .run=${earlier}
        ></agent-answer>
        ${messages('queued')}
      </div>
    </div>`;
  }
}

define('agent-conversation', AgentConversation);
