import type { ContentChange, EditableAgents } from '@agent-run/protocol';
import { Task } from '@lit/task';
import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { html as staticHtml, literal } from 'lit/static-html.js';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { agentName, empty, problem, select, theirs, type Choice } from '../controls.ts';
import { ago, counted } from '../format.ts';
import { href } from '../route.ts';
import { Screen } from '../screens/screen.ts';
import { consoleStyles } from '../styles.ts';
import './answers.ts';
import { changeStyles, nameOf, textOf } from './changes.ts';
import { Draft } from './draft.ts';
import './history.ts';
import './pages.ts';
import './review.ts';
import type { Proposal, Review } from './review.ts';
import { styles } from './screen.styles.ts';
import './trial.ts';
import './wording.ts';

const wording = { tab: 'wording', title: 'Wording', tag: literal`assistant-wording`, needsKnowledge: false };
const tabs = [
  wording,
  { tab: 'pages', title: 'Pages', tag: literal`assistant-pages`, needsKnowledge: true },
  { tab: 'answers', title: 'Answers', tag: literal`assistant-answers`, needsKnowledge: true },
  { tab: 'try', title: 'Try it', tag: literal`assistant-trial`, needsKnowledge: false },
  { tab: 'history', title: 'History', tag: literal`assistant-history`, needsKnowledge: false },
];

const lead = 'Edit it, try it, then publish.';

const outcomes: Record<Proposal['action'], string> = {
  publish: 'Published. Visitors get this now.',
  discard: 'The draft is discarded.',
  restore: 'That version is live again.',
};

/** One agent's tabs, between its name and the state of its draft. */
class Workspace extends Screen {
  static override styles = [consoleStyles, changeStyles, styles];

  @property({ attribute: false }) agent = '';
  @property({ attribute: false }) choices: Choice[] = [];
  /** What was just done. It shows until the next change. */
  @state() private done?: { text: string; revision: number };

  #draft!: Draft;

  override connectedCallback(): void {
    this.#draft ??= new Draft(this, this.api, this.staff, this.agent);
    super.connectedCallback();
  }

  #propose(proposal: Proposal): void {
    void this.renderRoot.querySelector<Review>('assistant-review')?.open(proposal);
  }

  readonly #tell = ({ detail }: CustomEvent<Proposal>): void => {
    this.done = { text: outcomes[detail.action], revision: this.#draft.state.revision };
  };

  #conflict(conflict: ContentChange): unknown {
    const draft = this.#draft;
    const side = (title: string, value: unknown, button: string): unknown =>
      html`<div>
        <dl class="changes">
          <dt>${title}</dt>
          <dd dir="auto">${textOf(conflict.part, value, draft.state) || '(nothing)'}</dd>
        </dl>
        <button @click=${() => draft.resolve(conflict, value)}>${button}</button>
      </div>`;
    return html`<section class="conflict" role="alert">
      <h2>${nameOf(conflict.part)}: someone else changed this while you were typing</h2>
      <div class="sides">
        ${side('Theirs', conflict.from, 'Use theirs')} ${side('Yours', conflict.to, 'Keep mine')}
      </div>
    </section>`;
  }

  #saving(): unknown {
    const draft = this.#draft;
    const { saved, published } = draft.state;
    if (draft.isSaved) {
      const [verb, last] = draft.unpublished.length > 0 ? ['Draft saved', saved] : ['Published', published];
      if (!last) return 'Changes are saved as a draft.';
      return html`${verb} ${ago(last.at)} ${last.name ? ['by ', theirs(last.name)] : nothing}`;
    }
    if (draft.error) {
      const why = draft.error.code === 'unreachable' ? 'no connection.' : draft.error.message;
      return `Not saved yet: ${why} Your typing is kept in this browser.`;
    }
    if (draft.conflicts.length > 0) return 'Not saved yet. Choose a text below.';
    return draft.problem() ? `Not saved yet. ${draft.problem()}` : 'Saving…';
  }

  #bar(): unknown {
    const draft = this.#draft;
    const { length } = draft.unpublished;
    const done = draft.isSaved && this.done?.revision === draft.state.revision && this.done.text;
    const summary = length > 0 ? `${counted(length, 'change')} not published` : 'Everything is live';
    return html`<div class="bar panel ${length > 0 ? 'open' : ''}">
      ${icon(length > 0 ? 'edit' : 'done')}
      <p><b role="status">${done || summary}</b><span class="muted">${this.#saving()}</span></p>
      <div class="actions">
        <button
          class="quiet"
          aria-disabled=${length === 0}
          @click=${() => length > 0 && this.#propose({ action: 'discard' })}
        >
          Discard…
        </button>
        <button
          class="primary"
          aria-disabled=${length === 0}
          @click=${() => length > 0 && this.#propose({ action: 'publish' })}
        >
          Publish…
        </button>
      </div>
    </div>`;
  }

  #body(): unknown {
    const draft = this.#draft;
    if (!draft.editing) {
      return draft.error
        ? problem(draft.error, () => draft.sync())
        : html`<p class="note loading">${icon('spinner')}Loading…</p>`;
    }
    const offered = tabs.filter(({ needsKnowledge }) => !needsKnowledge || draft.state.hasKnowledge);
    const shown = offered.find(({ tab }) => tab === this.route.tab) ?? wording;
    const propose = ({ detail }: CustomEvent<Proposal>): void => this.#propose(detail);
    return html`${this.#bar()}
      <nav aria-label="Assistant">
        ${offered.map(
          ({ tab, title }) =>
            html`<a
              href=${href({ view: 'assistant', agent: this.agent, tab })}
              aria-current=${tab === shown.tab && 'page'}
              >${title}</a
            >`,
        )}
      </nav>
      ${draft.conflicts.map((conflict) => this.#conflict(conflict))}
      ${staticHtml`<${shown.tag} .api=${this.api} .route=${this.route} .draft=${draft} @assistant-propose=${propose}></${shown.tag}>`}
      <assistant-review .draft=${draft} @assistant-done=${this.#tell}></assistant-review>`;
  }

  protected override render(): unknown {
    const { agent, choices } = this;
    return [
      this.heading(
        agentName(this.staff, agent),
        lead,
        choices.length > 1 ? select({ agent }, 'agent', 'Assistant', choices) : nothing,
      ),
      this.#body(),
    ];
  }
}

/** Finds the agents that this editor may change, and opens one. */
class Assistant extends Screen {
  readonly #agents = new Task(this, {
    args: () => [],
    task: () => this.api.json<EditableAgents>('admin/content'),
  });

  #open({ agents }: EditableAgents): unknown {
    const choices = agents.map(({ id, title }): Choice => [
      id,
      title ?? (agents.length > 1 ? id : 'Assistant'),
    ]);
    const agent = this.route.agent ?? agents[0]?.id;
    if (agents.some(({ id }) => id === agent)) {
      return keyed(
        agent,
        html`<assistant-workspace
          .api=${this.api}
          .staff=${this.staff}
          .route=${this.route}
          .agent=${agent}
          .choices=${choices}
        ></assistant-workspace>`,
      );
    }
    return html`<div>
      ${this.heading('Assistant', lead)}
      <div class="panel">
        ${empty(
          'edit',
          agent ? 'This assistant is not open to editors' : 'No assistant is open to editors yet',
          html`Ask whoever runs the gateway to set <code>editable: true</code> on it.
            ${agents.length > 0 ? html`<a href=${href({ view: 'assistant' })}>Open one that is.</a>` : nothing}`,
        )}
      </div>
    </div>`;
  }

  protected override render(): unknown {
    return this.loaded(this.#agents, (agents) => this.#open(agents));
  }
}

define('assistant-workspace', Workspace);
define('console-assistant', Assistant);
