import type { InboxItem, Run } from '@agent-run/protocol';
import { ContextProvider } from '@lit/context';
import { css, html, LitElement } from 'lit';
import { property } from 'lit/decorators.js';
import { viewContext, type Controls, type Problem } from '../../../context.ts';
import { define } from '../../../define.ts';
import '../../../elements/agent-approval/agent-approval.ts';
import { t } from '../format.ts';

/** A run with nothing in it but this approval. `approver` is left out, since here it is the viewer's to decide. */
function runOf({ run, tool, label, source, requestedAt, approval, undoLabel }: InboxItem): Run {
  return {
    id: run,
    goal: '',
    startedAt: requestedAt,
    round: 1,
    steps: [
      { id: approval.step, description: label, tool, risk: 'write', state: 'waiting', source, undoLabel },
    ],
    approvals: [{ ...approval, approver: undefined, canRemember: false }],
    questions: [],
    messages: [],
    parts: [],
  };
}

/** Stands in for `<agent-run>` above one `<agent-approval>`: an approver may decide a call, and not read its thread. */
class Decision extends LitElement {
  static override styles = css`
    /* With a page to itself, none of the input has to hide behind a scrollbar. */
    ::part(cards) {
      max-block-size: none;
    }
  `;

  @property({ attribute: false }) controls!: Controls;
  @property({ attribute: false }) item!: InboxItem;
  @property({ attribute: false }) problem?: Problem;
  /** Takes no decision for the moment. */
  @property({ type: Boolean }) held = false;

  readonly #provider = new ContextProvider(this, { context: viewContext });

  protected override willUpdate(): void {
    this.#provider.setValue({
      thread: { seq: 0, runs: [runOf(this.item)] },
      connection: 'idle',
      readOnly: false,
      pending: this.held ? [{ type: 'approve', approval: this.item.approval.id }] : [],
      problem: this.problem,
      earlier: false,
      heading: '',
      lang: t.locale,
      t,
      controls: this.controls,
      loadEarlier() {},
      reconnect() {},
    });
  }

  protected override render(): unknown {
    return html`<agent-approval></agent-approval>`;
  }
}

define('console-decision', Decision);
