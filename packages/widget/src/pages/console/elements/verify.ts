import type { Verification } from '@agent-run/protocol';
import { Task, TaskStatus } from '@lit/task';
import { css, html, LitElement } from 'lit';
import { property } from 'lit/decorators.js';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import type { Api } from '../api.ts';
import { problem } from '../controls.ts';
import { counted } from '../format.ts';
import { consoleStyles } from '../styles.ts';

const styles = css`
  .panel {
    margin-block-end: 20px;
    padding: 14px 16px;
  }
  .filters {
    margin: 10px 0 0;
  }
  .field {
    flex: 1 1 240px;
  }
  .note {
    margin-block-start: 12px;
  }
  code {
    display: block;
    user-select: all;
  }
`;

/** Has the gateway check the hash chain. */
class Verify extends LitElement {
  static override styles = [consoleStyles, styles];

  @property({ attribute: false }) api!: Api;

  readonly #check = new Task<[string], Verification & { noted: boolean }>(this, {
    autoRun: false,
    task: async ([head], { signal }) => {
      if (!/^([\da-f]{64})?$/i.test(head))
        throw new Error('A head is the 64 hex digits that an earlier check showed.');
      return {
        ...(await this.api.json<Verification>('admin/audit/verify', { query: { head }, signal })),
        noted: !!head,
      };
    },
  });

  readonly #submit = (event: Event & { target: HTMLFormElement }): void => {
    event.preventDefault();
    if (this.#check.status !== TaskStatus.PENDING)
      void this.#check.run([event.target.querySelector('input')?.value.trim() ?? '']);
  };

  protected override render(): unknown {
    return html`<form class="panel" @submit=${this.#submit}>
      <h2>Verify the chain</h2>
      <p class="muted">
        Finds the first entry that was changed, removed or reordered. With a head noted earlier, it also finds
        a cut-off end.
      </p>
      <div class="filters">
        <label class="field"
          ><span>Head noted earlier (optional)</span><input autocomplete="off" spellcheck="false"
        /></label>
        <button class="primary" aria-disabled=${this.#check.status === TaskStatus.PENDING}>
          ${icon('verified')}Verify
        </button>
      </div>
      <div role="status">
        ${this.#check.render({
          pending: () => html`<p class="note">${icon('spinner')}Reading every entry…</p>`,
          error: (error) => problem(error),
          complete: (result) =>
            result.ok
              ? html`<p class="note ok">
                  ${icon('verified')}
                  <span>
                    <b
                      >The trail verifies:
                      ${counted(result.entries, 'entry', 'entries')}${result.noted ? ', with the head that you noted' : ''}.</b
                    >
                    Keep this head somewhere else, for the next check:
                    <code>${result.head.hash}</code>
                  </span>
                </p>`
              : problem({ message: `The trail does not verify. ${result.message}` }),
        })}
      </div>
    </form>`;
  }
}

define('console-verify', Verify);
