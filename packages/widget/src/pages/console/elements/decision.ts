import type { InboxItem, Intent, Run } from '@agent-run/protocol';
import { ContextProvider } from '@lit/context';
import { css, html, LitElement } from 'lit';
import { property, state } from 'lit/decorators.js';
import { asFailure } from '../../../client/failure.ts';
import { randomId } from '../../../client/random-id.ts';
import { viewContext, type Controls, type Problem } from '../../../context.ts';
import { define } from '../../../define.ts';
import '../../../elements/agent-approval/agent-approval.ts';
import type { Api } from '../api.ts';
import { t } from '../format.ts';

/** A run with nothing in it but this approval. `approver` is left out, since here it is the viewer's to decide. */
function runOf({ run, tool, label, source, requestedAt, approval }: InboxItem): Run {
  return {
    id: run,
    goal: '',
    startedAt: requestedAt,
    round: 1,
    steps: [{ id: approval.step, description: label, tool, risk: 'write', state: 'waiting', source }],
    approvals: [{ ...approval, approver: undefined, canRemember: false }],
    questions: [],
    messages: [],
    parts: [],
  };
}

/**
 * Stands in for `<agent-run>` above one `<agent-approval>`: an approver may decide a call, and not read its thread.
 * @fires {CustomEvent<Intent>} decided - The gateway has accepted the decision.
 */
class Decision extends LitElement {
  static override styles = css`
    /* With a page to itself, none of the input has to hide behind a scrollbar. */
    ::part(cards) {
      max-block-size: none;
    }
  `;

  @property({ attribute: false }) api!: Api;
  @property({ attribute: false }) item!: InboxItem;
  /** Takes no decision for the moment. */
  @property({ type: Boolean }) held = false;
  @state() private sending = false;
  @state() private problem?: Problem;

  readonly #provider = new ContextProvider(this, { context: viewContext });
  /** A decision whose reply was lost goes again under its id, and so gets the same reply. */
  readonly #ids = new Map<string, string>();

  readonly #decide = async ({ detail: intent }: CustomEvent<Intent>): Promise<void> => {
    const key = JSON.stringify(intent);
    const id = this.#ids.get(key) ?? randomId();
    this.#ids.set(key, id);
    this.sending = true;
    this.problem = undefined;
    try {
      await this.api.json(`threads/${this.item.thread}/commands`, {
        method: 'POST',
        body: { id, ...intent },
      });
      this.dispatchEvent(new CustomEvent('decided', { detail: intent }));
    } catch (error) {
      // The gateway's own sentence: the widget's, by code, are written for the thread's user.
      this.problem = { code: 'refused', message: asFailure(error).message, intent };
    } finally {
      this.sending = false;
    }
  };

  protected override willUpdate(): void {
    // All that a batch needs to list its rows.
    const controls: Pick<Controls, 'threadId' | 'get' | 'explain'> = {
      threadId: this.item.thread,
      get: (path) => {
        const [route = '', query] = path.split('?');
        return this.api.call(route, { query: Object.fromEntries(new URLSearchParams(query)) });
      },
      explain: (error) => asFailure(error).message,
    };
    this.#provider.setValue({
      thread: { seq: 0, runs: [runOf(this.item)] },
      connection: 'idle',
      readOnly: false,
      pending: this.sending || this.held ? [{ type: 'approve', approval: this.item.approval.id }] : [],
      problem: this.problem,
      earlier: false,
      heading: '',
      lang: t.locale,
      t,
      controls: controls as Controls,
      loadEarlier() {},
      reconnect() {},
    });
  }

  protected override render(): unknown {
    return html`<agent-approval @agent-command=${this.#decide}></agent-approval>`;
  }
}

define('console-decision', Decision);
