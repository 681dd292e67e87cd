import type { View } from '@agent-run/protocol';
import { css, html, LitElement, nothing, type CSSResult, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import { Lazy } from '../../controllers/lazy.ts';
import { define } from '../../define.ts';
import { cardMessages } from '../../messages/english/card.ts';
import { componentMessages } from '../../messages/english/components.ts';
import { translator } from '../../messages/translator.ts';
import { baseStyles } from '../../tokens.ts';
import { data, dataStyles } from '../../templates/data.ts';
import { exportParts } from '../../templates/export-parts.ts';
import { fields, fieldStyles } from '../../templates/fields.ts';
import { note, refusal, type RunScope } from '../../templates/scope.ts';
import { cards, displayStyles, keyFigures } from './displays.ts';
import { heading, type Draw, type Drawing, type Frame } from './drawing.ts';
import { hosted, type Hosted } from './host-element.ts';
import type { Shown } from './shown.ts';
import { skeleton, skeletonStyles } from './skeleton.ts';

const parts =
  'component component-open component-title component-footer component-reply skeleton table table-head table-cell ' +
  'table-sort table-page table-download chart chart-grid chart-label chart-legend chart-tip chart-data chart-series ' +
  'chart-series-1 chart-series-2 chart-series-3 chart-series-4 chart-series-5 chart-series-6 figure figure-label ' +
  'figure-value figure-change card card-title card-badge card-text link link-host image choice choice-chosen reply ' +
  'field field-label field-hint field-error field-action data data-label data-value caption invisible more note error reload icon button ' +
  'icon-alert icon-check icon-chevron icon-down icon-download icon-info icon-plus icon-skipped icon-trash icon-up';

type Load = () => Promise<{ draw: Draw; styles: CSSResult }>;

const loadChart: Load = () => import('./chart.ts');
const loadForm: Load = () =>
  import('./questions.ts').then(({ schemaForm, styles }) => ({ draw: schemaForm, styles }));
const ready =
  (draw: Draw): Load =>
  () =>
    Promise.resolve({ draw, styles: displayStyles });

const builtIn = new Map<string, Load>([
  ['table', () => import('./table.ts')],
  ['bar_chart', loadChart],
  ['line_chart', loadChart],
  ['key_figures', ready(keyFigures)],
  ['cards', ready(cards)],
  ['choice', () => import('./questions.ts').then(({ choice, styles }) => ({ draw: choice, styles }))],
  ['form', loadForm],
]);

/** These bring their own frames. */
const unframed = new Set(['key_figures', 'cards']);

/** One component, from its skeleton to its reply. `<agent-answer>` places it, and documents its parts. */
class AgentComponent extends LitElement {
  static override styles = [
    baseStyles,
    fieldStyles,
    dataStyles,
    skeletonStyles,
    css`
      .box,
      .stack {
        position: relative;
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 10px;
        margin: 0;
      }
      .framed {
        padding: 12px;
        border: 1px solid var(--_border);
        border-radius: var(--_radius);
        background: var(--_surface);
      }
      .framed.open {
        border-color: color-mix(in srgb, var(--_link) 45%, var(--_border));
      }
      .title {
        display: block;
      }
      [inert] {
        opacity: 0.65;
      }
      .empty {
        margin: 0;
      }
    `,
  ];

  @property({ attribute: false }) shown!: Shown;
  @property({ attribute: false }) scope!: RunScope;

  readonly #loaders = new Map<Load, Lazy<Awaited<ReturnType<Load>>>>();
  readonly #pages = new Map<string, number>();
  readonly #size = new ResizeObserver(([entry]) => this.#resized(entry?.contentRect.width));
  #width?: number;
  /** What follows belongs to these properties. */
  #props?: unknown;
  #drawing?: Drawing;
  #element?: Hosted;
  #failed = false;
  #loading = false;

  override connectedCallback(): void {
    super.connectedCallback();
    exportParts(this, parts);
    this.#size.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#size.disconnect();
  }

  #resized(width?: number): void {
    if (width === this.#width || !this.shown.name.endsWith('_chart')) return;
    this.#width = width;
    // A change of height within the observer's own turn is reported as an error.
    requestAnimationFrame(() => this.requestUpdate());
  }

  readonly #reply = (value: unknown): void => {
    const { question } = this.shown;
    const { live, busy, ask } = this.scope;
    if (question && !question.decision && live && !busy({ request: question.id }))
      ask({ type: 'reply', request: question.id, value });
  };

  readonly #fail = (error: unknown): void => {
    console.warn(`<agent-run> The component “${this.shown.name}” failed, so its data is shown.`, error);
    this.#failed = true;
    this.#drawing = undefined;
    queueMicrotask(() => this.requestUpdate());
  };

  protected override update(changed: PropertyValues): void {
    const props = this.shown.view?.props;
    if (props !== this.#props) [this.#drawing, this.#element, this.#failed] = [undefined, undefined, false];
    this.#props = props;
    const focused = this.matches(':focus-within');
    super.update(changed);
    // A form that has been sent disappears, and the keyboard goes on from here.
    if (focused && (!this.matches(':focus-within') || this.#element?.box.inert))
      this.renderRoot.querySelector<HTMLElement>('.box')?.focus({ preventScroll: true });
  }

  protected override render(): unknown {
    const { shown, scope } = this;
    const { name, view, question } = shown;
    const say = translator(scope.t, componentMessages);
    const open = !!question && !question.decision;
    const frame: Frame = {
      ...shown,
      host: this,
      scope,
      say,
      reply: open && scope.live ? this.#reply : undefined,
    };
    this.#loading = false;
    const content = view ? this.#content(view, frame) : this.#pending(frame);
    const bare = !this.#failed && (this.#element ?? unframed.has(name));
    return html`<div
      class="box ${bare ? '' : 'framed'} ${open ? 'open' : ''}"
      part="component ${open ? 'component-open' : ''}"
      role="group"
      tabindex="-1"
      aria-busy=${this.#loading}
      aria-label=${shown.label}
    >
      ${content}
      ${question?.decision === 'cancelled' ? note('note', 'skipped', say('component.unanswered')) : nothing}
      ${open ? refusal(scope, { request: question.id }) : nothing}
    </div>`;
  }

  #lazy(
    load: Load,
    view: (draw: Draw) => unknown,
  ): { content: unknown; state: 'failed' | 'loaded' | 'loading' } {
    const lazy = this.#loaders.get(load) ?? new Lazy(this, load);
    this.#loaders.set(load, lazy);
    let state: 'failed' | 'loaded' | 'loading' = lazy.state === 'failed' ? 'failed' : 'loading';
    const content = lazy.render(this.scope.t, ({ draw }) => {
      state = 'loaded';
      return view(draw);
    });
    this.#loading ||= state === 'loading';
    return { content, state };
  }

  /** Its code is fetched meanwhile. */
  #pending({ name, say }: Frame): unknown {
    const load = builtIn.get(name);
    if (load) this.#lazy(load, () => nothing);
    return html`<span class="sr">${say('component.pending')}</span>${skeleton(name)}`;
  }

  #content(view: View, frame: Frame): unknown {
    const load = builtIn.get(view.component);
    try {
      if (view.element && !this.#failed) return this.#hosted(view, frame);
      if (load && !this.#failed) {
        const { content, state } = this.#lazy(load, (draw) =>
          (this.#drawing ??= draw(view.props, frame))(frame),
        );
        if (state === 'loading') return skeleton(view.component);
        if (state === 'failed') return [content, this.#data(view, frame)];
        // Tables and charts say themselves how many rows are missing.
        return [content, 'total' in Object(view.props) ? nothing : this.#cut(frame)];
      }
    } catch (error) {
      this.#fail(error);
    }
    return this.#fallback(view, frame);
  }

  #cut({ cut, scope }: Frame): unknown {
    return cut ? note('note', 'info', translator(scope.t, cardMessages)('step.cut')) : nothing;
  }

  #hosted(view: View, frame: Frame): unknown {
    const Element = customElements.get(view.component);
    if (!Element) {
      // The page's own script may come later than ours.
      customElements.whenDefined(view.component).then(() => this.requestUpdate(), this.#fail);
      return this.#fallback(view, frame);
    }
    const { box, element } = (this.#element ??= hosted(Element, view, {
      reply: this.#reply,
      fail: this.#fail,
    }));
    const { question } = frame;
    if (question?.decision === 'answered' && element.agentReply !== question.value)
      element.agentReply = question.value;
    const closed = (box.inert = !!question && !frame.reply);
    // Screen readers pass over what is inert.
    return [
      box,
      closed ? html`<div class="sr">${fields(view.props, frame.scope.t)}</div>` : nothing,
      this.#answer(frame),
      this.#cut(frame),
    ];
  }

  #answer({ question, say, scope }: Frame): unknown {
    if (question?.decision !== 'answered') return nothing;
    return html`<div part="data component-reply">
      <p class="caption" part="caption">${say('component.reply')}</p>
      ${fields(question.value, scope.t)}
    </div>`;
  }

  #data({ props }: View, { scope: { t } }: Frame): unknown {
    return html`<div part="data">
      ${data(props, '', { t, pages: this.#pages, update: () => this.requestUpdate() })}
    </div>`;
  }

  /** The data, and a form made from the reply's schema, so that the run can still go on. */
  #fallback(view: View, frame: Frame): unknown {
    const asks = frame.reply && frame.question?.schema;
    return [
      heading(frame.label),
      view.component === 'data' ? nothing : note('note', 'info', frame.say('component.fallback')),
      this.#data(view, frame),
      this.#cut(frame),
      asks
        ? this.#lazy(loadForm, (draw) => (this.#drawing ??= draw({}, frame))(frame)).content
        : this.#answer(frame),
    ];
  }
}

define('agent-component', AgentComponent);
