import { contentLimits as most, isSamePart, type ShortAnswer, type Unanswered } from '@agent-run/protocol';
import { Task } from '@lit/task';
import { css, html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { randomId } from '../../../client/random-id.ts';
import { define } from '../../../define.ts';
import { icon } from '../../../all-icons.ts';
import { empty, pill, theirs } from '../controls.ts';
import { counted } from '../format.ts';
import { Tab } from './tab.ts';

const styles = css`
  li.stack {
    gap: 12px;
    background: var(--_raised);
  }
  li.stack:last-child {
    border-radius: 0 0 var(--_radius) var(--_radius);
  }
  li .actions > :first-child {
    margin-inline-end: auto;
  }
`;

const firstSearches = 5;
const folded = (text: string): string => text.trim().toLowerCase();
const isBlank = ({ question, answer, url }: ShortAnswer): boolean =>
  !`${question}${answer}${url ?? ''}`.trim();

/** What visitors did not find, and the editors' own answers. */
class Answers extends Tab {
  static override styles = [Tab.styles, styles];

  /** The answer that is being written. */
  @state() private opened?: string;
  @state() private wanted = '';
  @state() private showsAll = false;
  /** The last one, so that a slip can be undone. */
  @state() private removed?: ShortAnswer;

  readonly #searches = new Task(this, {
    args: () => [],
    task: () => this.api.json<Unanswered>(this.draft.path('knowledge/unanswered')),
  });

  #set(answer: ShortAnswer): void {
    this.draft.set(`answer:${answer.id}`, answer);
  }

  #remove(answer: ShortAnswer): void {
    this.removed = isBlank(answer) ? undefined : answer;
    this.draft.set(`answer:${answer.id}`, undefined);
  }

  /** Closes the answer that was open, and drops it if nothing was typed. */
  async #open(id?: string, focus = 'textarea'): Promise<void> {
    const before = this.draft.content.answers.find((answer) => answer.id === this.opened);
    if (before && isBlank(before)) this.#remove(before);
    [this.opened, this.wanted] = [id, ''];
    await this.updateComplete;
    const target = id ? `[data-id="${id}"] ${focus}` : `[data-id="${before?.id}"] button, .new`;
    const field = Array.from(this.renderRoot.querySelectorAll<HTMLElement>(target)).at(-1);
    field?.focus();
  }

  #write(question = ''): void {
    const id = randomId();
    this.#set({ id, question: question.slice(0, most.question), answer: '' });
    void this.#open(id, question ? 'textarea' : '.text:first-child input');
  }

  #search({ query, count, variants }: Unanswered['searches'][number], answers: ShortAnswer[]): unknown {
    const others = variants.filter((variant) => variant !== query);
    const own = answers.find(({ question }) => [query, ...others].map(folded).includes(folded(question)));
    return html`<li class="item">
      <div>
        <b>${theirs(query)}</b>${own?.answer.trim() ? pill('Answered', 'ok') : nothing}
        <p class="muted">
          ${count === 1 ? 'Once' : counted(count, 'time')}${others.length > 0 ? [' · also as “', theirs(others.slice(0, 3).join('”, “')), '”'] : nothing}
        </p>
      </div>
      ${
        own
          ? nothing
          : html`<button
              class="small"
              aria-label="Write an answer: ${query}"
              ?disabled=${answers.length >= most.answers}
              @click=${() => this.#write(query)}
            >
              ${icon('edit')}Write an answer
            </button>`
      }
    </li>`;
  }

  #searchList({ searches }: Unanswered, answers: ShortAnswer[]): unknown {
    if (searches.length === 0)
      return empty('done', 'Nothing so far', 'What visitors look for and do not find will show here.');
    const shown = this.showsAll ? searches : searches.slice(0, firstSearches);
    return html`<ul class="items">
        ${shown.map((search) => this.#search(search, answers))}
      </ul>
      <div class="more" ?hidden=${searches.length <= firstSearches}>
        <button class="small quiet" @click=${() => (this.showsAll = !this.showsAll)}>
          ${this.showsAll ? 'Show fewer' : `Show all ${searches.length}`}
        </button>
      </div>`;
  }

  #form(answer: ShortAnswer, lack?: string): unknown {
    const { id } = answer;
    const set = (change: Partial<ShortAnswer>): void => {
      this.opened = id;
      this.#set({ ...answer, ...change });
    };
    return html`<li class="stack" data-id=${id}>
      ${this.field({
        label: 'Question',
        value: answer.question,
        most: most.question,
        placeholder: 'As a visitor would put it',
        set: (question) => set({ question }),
      })}
      ${this.field({ label: 'Answer', value: answer.answer, most: most.answer, rows: 4, set: (text) => set({ answer: text }) })}
      ${this.field({
        label: 'Link to read more (optional)',
        value: answer.url ?? '',
        most: most.url,
        placeholder: 'https://',
        set: (url) => set({ url: url.trim() || undefined }),
      })}
      <div class="actions">
        <button class="quiet" @click=${() => this.#remove(answer)}>${icon('trash')}Remove</button>
        <span class="muted">${lack}</span>
        <button aria-disabled=${!!lack && !isBlank(answer)} @click=${() => this.#open()}>Done</button>
      </div>
    </li>`;
  }

  #answer(answer: ShortAnswer, live?: ShortAnswer): unknown {
    const { id, question } = answer;
    const lack = this.draft.problem(`answer:${id}`);
    if (lack || id === this.opened) return this.#form(answer, lack);
    return html`<li class="item" data-id=${id}>
      <div>
        <b>${theirs(question)}</b>${isSamePart(answer, live) ? nothing : pill('Draft', 'accent')}
        <p class="muted excerpt" dir="auto">${answer.answer}</p>
      </div>
      <button class="small" aria-label="Edit: ${question}" @click=${() => this.#open(id)}>Edit</button>
    </li>`;
  }

  #answerList(answers: ShortAnswer[]): unknown {
    const { removed, wanted } = this;
    const live = new Map(this.draft.state.live.answers.map((answer) => [answer.id, answer]));
    const shown = answers.filter(
      ({ id, question, answer }) =>
        id === this.opened || folded(`${question}\n${answer}`).includes(folded(wanted)),
    );
    return html`${
        removed && !answers.some(({ id }) => id === removed.id)
          ? html`<div class="body">
              <p class="note warn" role="status">
                <span>Removed “${theirs(removed.question)}”.</span>
                <button class="small" @click=${() => this.#set(removed)}>Undo</button>
              </p>
            </div>`
          : nothing
      }
      <div class="body" ?hidden=${answers.length <= 8 && !wanted}>
        <input
          type="search"
          aria-label="Search your answers"
          placeholder="Search your answers…"
          .value=${wanted}
          @input=${({ target }: { target: HTMLInputElement }) => (this.wanted = target.value)}
        />
      </div>
      ${answers.length === 0 ? empty('comment', 'No answers of your own yet', 'Opening hours, a sale, a delay: a few sentences are enough.') : nothing}
      <ul class="items" ?hidden=${shown.length === 0}>
        ${repeat(
          shown.toReversed(),
          ({ id }) => id,
          (answer) => this.#answer(answer, live.get(answer.id)),
        )}
      </ul>`;
  }

  protected override render(): unknown {
    const { answers } = this.draft.content;
    const isFull = answers.length >= most.answers;
    return [
      this.section(
        'What visitors did not find',
        'It searched your pages for these, in vain. Nothing here says who asked.',
        this.loaded(this.#searches, (searches) => this.#searchList(searches, answers)),
        this.refresh(this.#searches),
      ),
      this.section(
        'Your short answers',
        isFull
          ? `There is room for ${most.answers}. Remove one to add another.`
          : 'For what no page says. It finds them as it finds your pages.',
        this.#answerList(answers),
        html`<button class="new" ?disabled=${isFull} @click=${() => this.#write()}>
          ${icon('plus')}New answer
        </button>`,
      ),
    ];
  }
}

define('assistant-answers', Answers);
