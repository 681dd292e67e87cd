import type { Step } from '@agent-run/protocol';
import { css, html, nothing, type ReactiveElement } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { icon, type IconName } from '../all-icons.ts';
import type { Translate } from '../messages/translate.ts';
import { editingMessages } from '../messages/english/editing.ts';
import { translator } from '../messages/translator.ts';
import { exportParts } from './export-parts.ts';
import { slotOf, type Slot } from './kept.ts';
import { button, type RunScope } from './scope.ts';
import { reversibilityOf, reversibilityTag } from './step.ts';

interface Row {
  step: Step;
  /** Absent until the person types. */
  words?: string;
  dropped?: boolean;
}

/** A person's changes to the steps of a plan that have not run. */
export class PlanDraft {
  readonly #host: ReactiveElement;
  #steps: Step[] = [];
  #rows: Row[];
  readonly #slot: Slot<Row[]>;
  #announcement = '';

  constructor(host: ReactiveElement, { view, run }: RunScope) {
    this.#host = host;
    this.#slot = slotOf(view, run.id);
    this.#rows = this.#slot.value ?? [];
    exportParts(host, 'review-step review-action');
    // An edit that comes back by itself must not take the focus from the composer.
    if (this.#slot.value) return;
    void host.updateComplete.then(() => {
      // The conversation must hear of it to stop following, and a move within a shadow root is not told outside.
      host.renderRoot.querySelector<HTMLElement>(':focus')?.blur();
      host.renderRoot.querySelector('textarea')?.focus();
    });
  }

  forget(): void {
    this.#slot.keep();
  }

  /** The steps to keep, in their new order, or nothing if the plan is as it was. */
  edited(): { id: string; description: string }[] | undefined {
    const kept = this.#rows
      .filter(({ dropped }) => !dropped)
      .map(({ step, words }) => ({ id: step.id, description: words?.trim() || step.description }));
    const same = this.#steps.every(
      ({ id, description }, index) => kept[index]?.id === id && kept[index].description === description,
    );
    return same ? undefined : kept;
  }

  render(steps: Step[], t: Translate): unknown {
    const say = translator(t, editingMessages);
    this.#follow(steps.filter(({ state }) => state === 'pending'));
    return html`<ol>
        ${repeat(
          this.#rows,
          ({ step }) => step.id,
          (row, index) => this.#row(row, index, t),
        )}
      </ol>
      ${this.edited()?.length === 0 ? html`<p class="note warn" part="error" role="alert">${say('review.empty')}</p>` : nothing}
      <span class="sr" role="status">${this.#announcement}</span>`;
  }

  /** Keeps the edits when the plan itself changes. */
  #follow(steps: Step[]): void {
    const added = new Map(steps.map((step) => [step.id, step]));
    const rows = this.#rows.filter((row) => {
      const { id, tool, description } = row.step;
      // After a message the model plans again, and the same step may have another id.
      const again = [...added.values()].find(
        (step) => step.tool === tool && step.description === description,
      );
      row.step = added.get(id) ?? again ?? row.step;
      return added.delete(row.step.id);
    });
    this.#rows = [...rows, ...[...added.values()].map((step) => ({ step }))];
    this.#steps = steps;
  }

  #row(row: Row, index: number, t: Translate): unknown {
    const say = translator(t, editingMessages);
    const n = index + 1;
    const control = (name: IconName, label: string, act: () => void, enabled = true): unknown =>
      button(
        { part: 'review-action', label, look: 'icon small', icon: icon(name), held: !enabled },
        (event) => this.#change(act, event.currentTarget),
      );
    const move = (by: number) => (): void => {
      this.#rows.splice(index + by, 0, ...this.#rows.splice(index, 1));
      this.#announcement = say('review.moved', { n: n + by });
    };
    const type = ({ target }: { target: HTMLTextAreaElement }): void => {
      row.words = target.value;
      this.#slot.keep(this.#rows);
      this.#host.requestUpdate();
    };
    return html`<li part="review-step">
      <span class="muted position" aria-hidden="true">${n}</span>
      <textarea
        part="field"
        rows="1"
        dir="auto"
        maxlength="2000"
        aria-label=${say('review.step', { n })}
        placeholder=${row.step.description}
        .defaultValue=${row.words ?? row.step.description}
        ?disabled=${row.dropped}
        @input=${type}
      ></textarea>
      <span class="actions">
        ${control('up', say('review.up', { n }), move(-1), index > 0)}
        ${control('down', say('review.down', { n }), move(1), n < this.#rows.length)}
        ${control(row.dropped ? 'undo' : 'trash', say(row.dropped ? 'review.restore' : 'review.drop', { n }), () => (row.dropped = !row.dropped))}
      </span>
      ${row.dropped ? nothing : reversibilityTag(reversibilityOf(row.step), t)}
    </li>`;
  }

  #change(act: () => void, control: HTMLElement): void {
    act();
    this.#slot.keep(this.#rows);
    this.#host.requestUpdate();
    // Moving a row in the DOM drops its focus.
    void this.#host.updateComplete.then(() => control.focus());
  }
}

export const styles = css`
  .editor {
    position: relative;
    padding: 10px 8px 8px;
    container-type: inline-size;
  }
  ol {
    display: grid;
    gap: 6px;
    margin: 0;
    padding: 0;
  }
  ol + .note {
    margin-block-start: 8px;
  }
  li {
    display: grid;
    grid-template-columns: 20px minmax(0, 1fr) auto;
    align-items: center;
    gap: 3px 4px;
  }
  .position {
    text-align: center;
  }
  textarea {
    field-sizing: content;
    resize: none;
  }
  textarea:disabled {
    border-style: dashed;
    color: var(--_muted);
    text-decoration: line-through;
  }
  li .actions {
    gap: 0;
  }
  li .tag {
    grid-area: 2 / 2;
    justify-self: start;
  }
  @container (width < 340px) {
    textarea {
      grid-column: span 2;
    }
    li .actions {
      grid-area: 2 / 3;
    }
  }
`;
