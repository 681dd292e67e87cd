import type { InspectedStep, ModelCall, RunRounds } from '@agent-run/protocol';
import { css, html, LitElement, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { define } from '../../../define.ts';
import { icon } from '../../../icons.ts';
import { labelOf, visible } from '../../../templates/fields.ts';
import { pill } from '../controls.ts';
import { count, counted, dollars, duration } from '../format.ts';
import { captioned, jsonBox, messageView, promptStyles, textBox, toolView } from '../prompts.ts';
import { consoleStyles } from '../styles.ts';

const causes = { retry: 'Retry', fallback: 'Fallback', check: 'Sent back by the trust check' };
const tones: Partial<Record<InspectedStep['state'], string>> = {
  done: 'ok',
  failed: 'danger',
  waiting: 'warn',
};

const styles = css`
  :host {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  .panel > * {
    padding: 10px 16px;
  }
  .panel > * + * {
    border-block-start: 1px solid var(--_border);
  }
  .title,
  .figures {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 8px;
  }
  .title > code {
    margin-inline-start: auto;
    color: var(--_muted);
  }
  h2 {
    font-size: 14px;
  }
  .figures {
    column-gap: 14px;
    margin-block-start: 4px;
    color: var(--_muted);
    font-size: var(--_small);
    font-variant-numeric: tabular-nums;
  }
  .figures b {
    color: var(--_text);
    font-weight: 500;
  }
  h3 {
    margin-block-end: 4px;
    color: var(--_muted);
    font-size: 11px;
    font-weight: 600;
    letter-spacing: 0.05em;
    text-transform: uppercase;
  }
  summary > code {
    flex: 0 1 auto;
  }
`;

function figuresOf({ ms, firstOutputMs, usage, estimated, cost }: ModelCall): unknown {
  const tokens = (all: number, name: string, parts: Record<string, number | undefined>): unknown => {
    const of = Object.entries(parts).flatMap(([kind, amount]) => (amount ? `${count(amount)} ${kind}` : []));
    return html`<span
      ><b>${estimated ? '≈' : ''}${count(all)}</b> tokens
      ${name}${of.length > 0 ? ` (${of.join(', ')})` : ''}</span
    >`;
  };
  return html`<p class="figures">
    <span
      ><b>${duration(ms)}</b
      >${firstOutputMs === undefined ? '' : `, first output in ${duration(firstOutputMs)}`}</span
    >
    ${tokens(usage.input, 'in', { cached: usage.cachedInput, 'written to the cache': usage.cacheWrite })}
    ${tokens(usage.output, 'out', { reasoning: usage.reasoning })}
    <span>${cost === null ? 'Price unknown' : html`<b>${dollars(cost)}</b>`}</span>
  </p>`;
}

/** Each call that a run made to its model, with the tools that then ran. */
class Rounds extends LitElement {
  static override styles = [consoleStyles, promptStyles, styles];

  @property({ attribute: false }) rounds!: RunRounds;
  readonly #opened = new Set<string>();

  /** Every round holds the whole conversation, so what is folded is drawn only when it is opened. */
  #folded(key: string, summary: unknown, body: () => unknown): unknown {
    const open = (): void => {
      this.#opened.add(key);
      this.requestUpdate();
    };
    return html`<details @toggle=${open}>
      <summary>${icon('chevron')}${summary}</summary>
      <div class="inner">${this.#opened.has(key) ? body() : nothing}</div>
    </details>`;
  }

  #sent({ sent, settings }: ModelCall, index: number): unknown {
    const { calls, instructions, tools, messages } = this.rounds;
    const before = calls[index - 1]?.sent;
    const [text = '', offered = []] = [instructions[sent.instructions], tools[sent.tools]];
    const known = before ? sent.messages.findIndex((place, at) => place !== before.messages[at]) : 0;
    const same = known < 0 ? sent.messages.length : known;
    const changed = (is: boolean): unknown => (before && is ? pill('Changed', 'warn') : nothing);
    const row = (name: string, gist: string, mark: unknown, body: () => unknown): unknown =>
      this.#folded(
        `${index} ${name}`,
        html`<span>${name}</span>${mark}<span class="muted gist">${gist}</span>`,
        body,
      );
    const list = (places: number[]): unknown => places.map((place) => messageView(messages[place]));
    const added = sent.messages.length - same;
    const given = Object.entries(settings).map(([name, value]) => `${labelOf(name).toLowerCase()} ${value}`);
    return html`<div>
      <h3>Sent</h3>
      ${row('Instructions', text.slice(0, 200) || 'None', changed(before?.instructions !== sent.instructions), () => textBox(text))}
      ${row('Tools', offered.map(({ name }) => name).join(', ') || 'None', changed(before?.tools !== sent.tools), () => offered.map(toolView))}
      ${row(
        'Messages',
        before && same > 0
          ? `${count(sent.messages.length)}, ${added > 0 ? count(added) : 'none'} of them new`
          : count(sent.messages.length),
        changed(same < (before?.messages.length ?? 0)),
        () => [
          same > 0
            ? html`<div>
                ${this.#folded(`${index} earlier`, `${counted(same, 'message')} as in the call before`, () => list(sent.messages.slice(0, same)))}
              </div>`
            : nothing,
          list(sent.messages.slice(same)),
        ],
      )}
      ${row('Settings', given.join(', '), nothing, () => jsonBox(settings))}
    </div>`;
  }

  #reply({ reply, failure, finishReason }: ModelCall): unknown {
    const status = failure?.status ? `, status ${failure.status}` : '';
    return html`<div>
      <h3>Reply</h3>
      <div class="inner">
        ${reply === undefined ? nothing : messageView(this.rounds.messages[reply])}
        ${failure?.code === 'stopped' ? html`<p class="note">${icon('stop')}<span>The call was stopped before its end.</span></p>` : nothing}
        ${
          failure && failure.code !== 'stopped'
            ? html`<p class="note danger">
                ${icon('alert')}<span
                  ><code>${failure.code}</code
                  >${status}${failure.detail ? [': ', visible(failure.detail)] : nothing}</span
                >
              </p>`
            : nothing
        }
        ${!failure && finishReason === 'length' ? html`<p class="note warn">${icon('info')}<span>The reply ended at the output limit.</span></p>` : nothing}
      </div>
    </div>`;
  }

  #steps(steps: InspectedStep[]): unknown {
    if (steps.length === 0) return nothing;
    return html`<div>
      <h3>Tools</h3>
      ${steps.map(({ id, tool, state, skipped, input, output, cut, error, startedAt, endedAt }) =>
        this.#folded(
          id,
          html`<code>${tool}</code>${pill(labelOf(skipped ?? state), tones[state])}
            <span class="muted gist"
              >${startedAt && endedAt ? duration(endedAt - startedAt) : nothing}</span
            >`,
          () => [
            input === undefined
              ? html`<p class="muted">It has not run.</p>`
              : captioned('Input', jsonBox(input)),
            output === undefined
              ? nothing
              : captioned(cut ? 'The start of its output' : 'Output', jsonBox(output)),
            error ? captioned(html`Error <code>${error.code}</code>`, textBox(error.message)) : nothing,
            error?.code === 'tool_failed'
              ? html`<p class="muted">
                  What it threw is in the gateway’s log, under this thread and the step <code>${id}</code>.
                </p>`
              : nothing,
          ],
        ),
      )}
    </div>`;
  }

  /** The latest call before a step's start that asked for it. One that was rejected has no start, so its input tells. */
  #callOf({ tool, input, startedAt = Infinity }: InspectedStep): ModelCall | undefined {
    const { calls, messages } = this.rounds;
    const askingWith = (fits: (given: unknown) => boolean): ModelCall | undefined =>
      calls.findLast(
        (call) =>
          call.startedAt <= startedAt &&
          messages[call.reply ?? -1]?.parts.some(
            (part) => part.type === 'call' && part.tool === tool && fits(part.input),
          ),
      );
    // The step's input may have defaults besides.
    const own = new Map(Object.entries(input ?? {}));
    const isOwn = (given: unknown): boolean =>
      Object.entries(given ?? {}).every(
        ([key, value]) => JSON.stringify(value) === JSON.stringify(own.get(key)),
      );
    return askingWith(isOwn) ?? askingWith(() => true);
  }

  protected override render(): unknown {
    const { calls, steps, history } = this.rounds;
    const byCall = Map.groupBy(steps, (step) => this.#callOf(step));
    const others = (byCall.get(undefined) ?? []).filter(({ input }) => input !== undefined);
    const unrecorded =
      history &&
      html`<section class="panel">
        <div>
          <h2>The stored conversation</h2>
          <p class="muted">
            ${calls.length > 0 ? 'This run’s first calls to its model are not on record.' : 'No call to a model is on record for this run.'}
            An older version ran it, another agent stood in for the model, or its first call has not ended.
          </p>
        </div>
        ${history.length > 0 ? html`<div class="inner">${history.map(messageView)}</div>` : nothing}
      </section>`;
    return html`${unrecorded}
    ${others.length > 0 ? html`<section class="panel">${this.#steps(others)}</section>` : nothing}
    ${calls.map((call, index) => {
      const { round, cause, model, answeredBy } = call;
      const other = answeredBy && !model.endsWith(`:${answeredBy}`) ? ` as ${answeredBy}` : '';
      return html`<section class="panel">
        <header>
          <div class="title">
            <h2>Round ${round}</h2>
            ${cause ? pill(causes[cause], 'warn') : nothing}<code>${model}${visible(other)}</code>
          </div>
          ${figuresOf(call)}
        </header>
        ${this.#sent(call, index)} ${this.#reply(call)} ${this.#steps(byCall.get(call) ?? [])}
      </section>`;
    })}`;
  }
}

define('console-rounds', Rounds);
