import {
  contentLimits as most,
  type KnowledgePage,
  type KnowledgePages,
  type KnowledgeStatus,
  type SourceStatus,
} from '@agent-run/protocol';
import { Task, TaskStatus } from '@lit/task';
import { css, html, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { empty, pill, problem, searchField, select, theirs, type Choice } from '../controls.ts';
import { ago, count, counted } from '../format.ts';
import { href } from '../route.ts';
import { readable, sourceFrom } from './addresses.ts';
import { Tab } from './tab.ts';

const styles = css`
  /* These are asked for every second during a reading, and would flicker. */
  .loaded[aria-busy='true'] {
    opacity: 1;
  }
  progress {
    display: block;
    inline-size: 100%;
    block-size: 6px;
    margin-block-start: 8px;
    border: 0;
    border-radius: 3px;
    background: var(--_border);
    overflow: hidden;
    appearance: none;
  }
  ::-webkit-progress-bar {
    background: none;
  }
  ::-webkit-progress-value {
    background: var(--_accent);
  }
  ::-moz-progress-bar {
    background: var(--_accent);
  }
  li > .note {
    margin-block-start: 8px;
  }
  form {
    display: grid;
    gap: 6px;
  }
  .filters {
    margin: 0;
    padding: 0 16px 14px;
  }
  .item a.muted {
    text-decoration: none;
  }
  .item a.muted:hover {
    text-decoration: underline;
  }
  .more {
    display: flex;
    justify-content: end;
    gap: 8px;
  }
`;

const states = { read: ['Read', 'ok'], failed: ['Failed', 'danger'], skipped: ['Skipped', ''] } as const;
const stateChoices: Choice[] = [
  ['', 'All pages'],
  ...Object.entries(states).map(([value, [label]]): Choice => [value, label]),
];

const isBusy = (source: SourceStatus): boolean => source.state === 'waiting' || source.state === 'reading';

/** Where the agent reads, how far it has come, and what became of each page. */
class Pages extends Tab {
  static override styles = [Tab.styles, styles];

  /** What went wrong with the last click, by where it is shown. */
  @state() private trouble: { sources?: unknown; adding?: unknown; pages?: unknown } = {};
  /** The page that is being read again. */
  @state() private retrying?: string;

  #timer?: ReturnType<typeof setTimeout>;
  /** How far the reading had come when the pages were last asked for. */
  #reached?: string;

  readonly #status = new Task(this, {
    args: () => [this.draft.state.revision],
    task: () => this.api.json<KnowledgeStatus>(this.draft.path('knowledge')),
    onComplete: ({ sources }) => {
      clearTimeout(this.#timer);
      if (this.isConnected && sources.some(isBusy)) this.#timer = setTimeout(() => this.#status.run(), 1000);
    },
  });

  readonly #pages = new Task(this, {
    args: () => [this.route, this.#reached] as const,
    task: ([{ q, state: wanted, cursor }]) =>
      this.api.json<KnowledgePages>(this.draft.path('knowledge/pages'), {
        query: { q, state: wanted, after: cursor, limit: 25 },
      }),
  });

  protected override willUpdate(): void {
    // A new request gives up the last, so a slow reply would never come.
    if (this.#pages.status !== TaskStatus.PENDING) this.#reached = JSON.stringify(this.#status.value);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#timer);
  }

  async #refresh(url?: string): Promise<void> {
    [this.trouble, this.retrying] = [{}, url];
    try {
      await this.api.call(this.draft.path('knowledge/refresh'), { method: 'POST', body: { url } });
    } catch (error) {
      this.trouble = { [url ? 'pages' : 'sources']: error };
    }
    this.retrying = undefined;
    await Promise.all([this.#status.run(), this.#pages.run()]);
  }

  readonly #add = (event: Event & { target: HTMLFormElement }): void => {
    event.preventDefault();
    const { draft } = this;
    const { sources } = draft.content;
    const known = [
      ...sources,
      ...(this.#status.value?.sources ?? []).flatMap(({ own, address }) => (own ? [] : address)),
    ];
    try {
      const source = sourceFrom(event.target.querySelector('input')?.value ?? '', draft.state.origins);
      if (known.includes(source)) throw new Error('That address is in the list already.');
      if (sources.length >= most.sources)
        throw new Error(`There is room for ${most.sources}. Remove one first.`);
      draft.set('sources', [...sources, source]);
      event.target.reset();
      this.trouble = {};
    } catch (error) {
      this.trouble = { adding: error };
    }
  };

  #progress(source?: SourceStatus): unknown {
    if (!source || source.state === 'waiting') return 'Waiting to be read…';
    const { done, total, read, failed, skipped, readAt } = source;
    if (source.state === 'reading')
      return `Reading: ${count(done)} of ${counted(total, 'page')} found so far`;
    const failures = html`<a href=${href({ ...this.route, cursor: undefined, q: undefined, state: 'failed' })}
      >${count(failed)} failed</a
    >`;
    return [
      `${counted(read, 'page')} read`,
      failed > 0 ? [', ', failures] : nothing,
      skipped > 0 ? `, ${count(skipped)} skipped` : nothing,
      readAt ? [' · checked ', ago(readAt)] : nothing,
    ];
  }

  #source(address: string, source?: SourceStatus): unknown {
    const { draft } = this;
    const { sources } = draft.content;
    const remove = (): void =>
      draft.set(
        'sources',
        sources.filter((other) => other !== address),
      );
    const isOwn = sources.includes(address);
    return html`<li>
      <div class="item">
        <div>
          <b>${theirs(readable(address))}</b>
          ${isOwn && !draft.state.live.sources.includes(address) ? pill('Draft', 'accent') : nothing}
          <p class="muted">${this.#progress(source)}</p>
        </div>
        ${
          isOwn
            ? html`<button class="small" aria-label="Remove ${address}" @click=${remove}>Remove</button>`
            : pill('Set by your developers')
        }
      </div>
      ${source?.state === 'reading' ? html`<progress aria-label="Reading" max=${source.total || 1} value=${source.done}></progress>` : nothing}
      ${source?.problem ? html`<p class="note warn">${icon('alert')}<span>${source.problem}</span></p>` : nothing}
    </li>`;
  }

  #sources({ sources }: KnowledgeStatus): unknown {
    const [origin] = this.draft.state.origins;
    const { adding } = this.trouble;
    const form = html`<form @submit=${this.#add}>
      <div class="line">
        <input
          required
          inputmode="url"
          autocapitalize="off"
          spellcheck="false"
          maxlength=${most.url}
          aria-label="An address to add"
          placeholder="${origin}/help/"
        />
        <button>${icon('plus')}Add</button>
      </div>
      ${adding ? problem(adding) : html`<p class="muted">A page, a part of your site, a PDF or a sitemap.</p>`}
    </form>`;
    return html`<ul class="items">
      ${sources.filter(({ own }) => !own).map((source) => this.#source(source.address, source))}
      ${this.draft.content.sources.map((address) =>
        this.#source(
          address,
          sources.find((source) => source.address === address),
        ),
      )}
      <li>
        ${origin ? form : html`<p class="muted">To add addresses, ask whoever runs the gateway to list your site under “origins”.</p>`}
      </li>
    </ul>`;
  }

  #page({ url, title, state: outcome, cause, isSearched }: KnowledgePage): unknown {
    const { draft } = this;
    const { excluded } = draft.content;
    const isOut = excluded.includes(url);
    const toggle = (): void => {
      if (!isOut && excluded.length >= most.excluded)
        this.trouble = { pages: new Error(`You can leave out ${most.excluded} pages at most.`) };
      else draft.set('excluded', isOut ? excluded.filter((other) => other !== url) : [...excluded, url]);
    };
    const [name, address] = [
      title || readable(url).split('/').findLast(Boolean) || url,
      theirs(readable(url)),
    ];
    const isWeb = /^https?:/.test(url);
    const [label, tone] = isOut ? ['Left out', 'warn'] : states[outcome];
    const button = (text: string, act: () => unknown): unknown =>
      html`<button class="small" aria-label="${text}: ${name}" @click=${act}>
        ${this.retrying === url ? icon('spinner') : nothing}${text}
      </button>`;
    return html`<li class="item">
      <div>
        <b>${theirs(name)}</b>${pill(label, tone)}
        <p class="muted">
          ${isWeb ? html`<a class="muted" href=${url} target="_blank" rel="noreferrer">${address}</a>` : address}
        </p>
        ${cause ? html`<p>${cause} ${isSearched ? 'Answers use its earlier text.' : ''}</p>` : nothing}
      </div>
      ${outcome === 'failed' && isWeb ? button('Try again', () => this.#refresh(url)) : nothing}
      ${isSearched || isOut ? button(isOut ? 'Use again' : 'Leave out', toggle) : nothing}
    </li>`;
  }

  #list({ pages, next }: KnowledgePages): unknown {
    const { route } = this;
    if (pages.length === 0) {
      return route.q || route.state
        ? empty('search', 'No such page', 'Change the search or the filter.')
        : empty('file', 'No pages yet', 'They appear here as they are read.');
    }
    const link = (text: string, cursor?: string): unknown =>
      html`<a class="button" href=${href({ ...route, cursor })}>${text}</a>`;
    return html`<ul class="items">
        ${repeat(
          pages,
          ({ url }) => url,
          (page) => this.#page(page),
        )}
      </ul>
      <div class="more" ?hidden=${!route.cursor && !next}>
        ${route.cursor ? link('First pages') : nothing}${next ? link('Next pages', next) : nothing}
      </div>`;
  }

  protected override render(): unknown {
    const { route, trouble } = this;
    return [
      this.section(
        'Where it reads',
        'It looks for changes by itself. You can also have it look now.',
        [
          trouble.sources ? problem(trouble.sources) : nothing,
          this.loaded(this.#status, (status) => this.#sources(status)),
        ],
        html`<button @click=${() => this.#refresh()}>${icon('retry')}Read again</button>`,
      ),
      this.section(
        'Pages',
        'Leave a page out, and no answer uses it.',
        html`<div class="filters">
            ${searchField(route, 'q', 'Search', 'Title or address')}
            ${select(route, 'state', 'Show', stateChoices)}
          </div>
          ${trouble.pages ? problem(trouble.pages) : nothing}
          ${this.loaded(this.#pages, (pages) => this.#list(pages))}`,
      ),
    ];
  }
}

define('assistant-pages', Pages);
