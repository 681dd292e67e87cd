import type { ContentHistory } from '@agent-run/protocol';
import { Task } from '@lit/task';
import { css, html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { empty, pager, pill, theirs } from '../controls.ts';
import { ago } from '../format.ts';
import { changeList, changeStyles, inOrder, nameOf } from './changes.ts';
import type { Proposal } from './review.ts';
import { Tab } from './tab.ts';
import { readVersions, versionName } from './versions.ts';

const styles = css`
  summary {
    margin-block-start: 4px;
    font-size: var(--_small);
  }
  .pager {
    padding: 0 16px 12px;
  }
`;

/** The published versions. Fires `assistant-propose` for one to go back to. */
class History extends Tab {
  static override styles = [Tab.styles, changeStyles, styles];

  readonly #versions = new Task(this, {
    args: () => [this.route.cursor, this.draft.state.version] as const,
    task: ([cursor]) => readVersions(this.draft, cursor),
  });

  #row(version: number, about: unknown): unknown {
    const detail: Proposal = { action: 'restore', version };
    const propose = (): boolean => this.dispatchEvent(new CustomEvent('assistant-propose', { detail }));
    const name = versionName(version);
    return html`<div class="item">
      <div>
        <b>${name}</b>
        <p class="muted">${about}</p>
      </div>
      ${
        version === this.draft.state.version
          ? pill('Live now', 'ok')
          : html`<button class="small" aria-label="Go back to this: ${name}" @click=${propose}>
              ${icon('undo')}Go back to this
            </button>`
      }
    </div>`;
  }

  #version({ version, at, name, restored, changes }: ContentHistory['versions'][number]): unknown {
    const what = restored === undefined ? 'Published' : `${versionName(restored)}, brought back`;
    const parts = [...new Set(inOrder(changes).map(({ part }) => nameOf(part)))];
    return html`<li>
      ${this.#row(version, html`${what} ${ago(at)} ${name ? ['by ', theirs(name)] : nothing}`)}
      <details>
        <summary>What changed: ${parts.join(', ').toLowerCase()}</summary>
        ${changeList(changes, this.draft.state)}
      </details>
    </li>`;
  }

  protected override render(): unknown {
    return this.section(
      'Published versions',
      'The latest 100 are kept, and you can go back to any of them.',
      this.loaded(this.#versions, ({ versions, next }) =>
        versions.length === 0
          ? empty('history', 'Nothing published yet', 'Visitors get the assistant as it was set up.')
          : html`<ol class="items">
                ${versions.map((one) => keyed(one.version, this.#version(one)))}
                ${next ? nothing : html`<li>${this.#row(0, 'Before anyone edited it')}</li>`}
              </ol>
              ${pager(this.route, next?.toString())}`,
      ),
    );
  }
}

define('assistant-history', History);
