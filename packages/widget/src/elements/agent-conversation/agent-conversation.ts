import { answerOf, trustOf, type Message, type Part, type Question, type Run } from '@agent-run/protocol';
import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { AgentView } from '../../context.ts';
import { Follow } from '../../controllers/follow.ts';
import { define } from '../../define.ts';
import { icon } from '../../icons.ts';
import type { Translate } from '../../messages/index.ts';
import { exportedParts } from '../../parts.ts';
import { fields, fieldStyles } from '../../views/fields.ts';
import { prose, proseStyles } from '../../views/prose.ts';
import { commandButton, scopeOf, type RunScope } from '../../views/scope.ts';
import '../agent-answer/agent-answer.ts';
import { AgentElement } from '../agent-element.ts';
import '../agent-plan/agent-plan.ts';
import { revealStep } from '../agent-tools/agent-tools.ts';
import '../agent-trust/agent-trust.ts';
import { styles } from './agent-conversation.styles.ts';

function bubble(part: string, content: unknown, t: Translate, footnote?: unknown): unknown {
  return html`<div class="own">
    <span class="sr">${t('message.you')}</span>
    <div class="bubble" part=${part} dir="auto">${content}</div>
    ${footnote && html`<div class="actions muted">${footnote}</div>`}
  </div>`;
}

const words = (text: string): unknown => html`<span class="text">${text}</span>`;

function message({ id, text, state }: Message, scope: RunScope): unknown {
  const { t } = scope;
  if (state === 'delivered') return bubble('message', words(text), t, t('message.delivered'));
  const withdraw = commandButton(
    scope,
    { type: 'withdraw', message: id },
    { part: 'withdraw', label: t('message.withdraw'), look: 'small quiet' },
  );
  return bubble('message message-queued', words(text), t, html`${t('message.queued')}${withdraw}`);
}

function answered({ prompt, decision, value }: Question, t: Translate): unknown {
  if (!decision) return nothing;
  return html`<div class="aside" part="aside" dir="auto">${words(prompt)}</div>
    ${decision === 'answered' ? bubble('message', typeof value === 'string' ? words(value) : fields(value, t), t) : nothing}`;
}

const sends = ({ pending }: AgentView) => pending.filter((intent) => intent.type === 'send');

/**
 * The whole thread: each goal with its plan, badge and answer. It follows the stream while the reader is at the end.
 * It has the parts of `<agent-plan>`, `<agent-trust>` and `<agent-answer>` as well.
 * @tag agent-conversation
 * @fires {CustomEvent<Intent>} agent-command - `withdraw`, and the commands of the elements inside it.
 * @csspart conversation - The area that scrolls.
 * @csspart run - One goal and all that came of it.
 * @csspart goal - What the person asked for.
 * @csspart aside - What the agent said or asked along the way.
 * @csspart message - What the person wrote during a run. One that has not reached the agent also has `message-queued`.
 * @csspart withdraw - Takes a queued message back.
 * @csspart earlier - Loads earlier runs.
 * @csspart latest - Goes back to the end.
 */
export class AgentConversation extends AgentElement {
  static override styles = [AgentElement.styles, fieldStyles, proseStyles, styles];

  readonly #follow = new Follow(this);
  #rendered?: AgentView;

  protected override willUpdate(): void {
    const [before, { view }] = [this.#rendered, this];
    this.#rendered = view;
    if (!before || !view) return;
    const first = before.thread.runs[0]?.id;
    if (sends(view).length > sends(before).length) this.#follow.toEnd();
    if (first === view.thread.runs[0]?.id) return;
    const element = this.renderRoot.querySelector<HTMLElement>('.run');
    if (element && view.thread.runs.some(({ id }) => id === first)) this.#follow.hold(element);
    else this.#follow.toEnd();
  }

  #onClick(event: Event): void {
    const opens = (node: EventTarget): boolean =>
      node instanceof Element && node.matches('[aria-expanded=false], [part=citation], [part=more]');
    if (event.composedPath().some(opens)) this.#follow.release();
  }

  #toEnd(): void {
    this.#follow.toEnd();
    // The button is about to go.
    this.renderRoot.querySelector<HTMLElement>('.scroller')?.focus({ preventScroll: true });
  }

  protected override renderView(view: AgentView): unknown {
    const { t, thread, readOnly } = view;
    const { following } = this.#follow;
    const latest = thread.runs.at(-1);
    const part = latest && !latest.ended ? 'message message-queued' : 'goal';
    return html`<div
        class="scroller ${following ? 'following' : ''}"
        part="conversation"
        role="group"
        tabindex=${latest ? 0 : -1}
        aria-label=${t('conversation.label')}
        @click=${{ handleEvent: (event: Event) => this.#onClick(event), capture: true }}
      >
        <div class="runs">
          ${
            view.earlier
              ? html`<button
                  type="button"
                  class="small quiet earlier"
                  part="earlier"
                  @click=${() => view.loadEarlier()}
                >
                  ${icon('history')}${t('conversation.earlier')}
                </button>`
              : nothing
          }
          ${repeat(
            thread.runs,
            ({ id }) => id,
            (run) =>
              guard([run, t, readOnly, run === latest && view.pending], () =>
                this.#run(view, run, run === latest),
              ),
          )}
          ${sends(view).map(({ text }) => bubble(part, words(text), t))}
        </div>
      </div>
      <div class="dock">
        ${
          following
            ? nothing
            : html`<button
                type="button"
                class="icon"
                part="latest"
                aria-label=${t('conversation.latest')}
                title=${t('conversation.latest')}
                @click=${() => this.#toEnd()}
              >
                ${icon('down')}
              </button>`
        }
      </div>`;
  }

  #run(view: AgentView, run: Run, latest: boolean): unknown {
    const { t } = view;
    const scope = scopeOf(this, view, run, latest);
    const earlier = latest ? undefined : run;
    const answer = answerOf(run);
    const aside = (part: Part): unknown =>
      guard([part, t], () => html`<div class="aside" part="aside">${prose(part, scope, revealStep)}</div>`);
    const [opening, ...asides] = run.parts.filter((part) => part.aside && part.text);
    const messages = (state: Message['state']): unknown =>
      run.messages.filter((each) => each.state === state).map((each) => message(each, scope));
    return html`<div class="run" part="run">
      ${bubble('goal', words(run.goal), t)} ${opening && aside(opening)}
      <agent-plan
        fold
        exportparts=${exportedParts}
        class=${run.steps.length > 0 ? '' : 'void'}
        .run=${earlier}
      ></agent-plan>
      ${asides.map(aside)} ${run.questions.map((question) => answered(question, t))} ${messages('delivered')}
      <agent-trust exportparts=${exportedParts} ?hidden=${!trustOf(run)} .run=${earlier}></agent-trust>
      <agent-answer
        exportparts=${exportedParts}
        class=${answer || run.ended ? '' : 'void'}
        .run=${earlier}
      ></agent-answer>
      ${messages('queued')}
    </div>`;
  }
}

define('agent-conversation', AgentConversation);
