import type { MeasuresReport } from '@agent-run/protocol';
import { css, html, LitElement, nothing, svg } from 'lit';
import { property, state } from 'lit/decorators.js';
import { define } from '../../../define.ts';
import { pill } from '../controls.ts';
import { stepName } from '../format.ts';
import type { Measure } from '../measures.ts';
import { consoleStyles } from '../styles.ts';

const styles = css`
  /* The cards of a row share their lines, so their figures stay level when one shows its data. */
  :host,
  .panel {
    display: grid;
    grid-row: span 6;
    grid-template: subgrid / minmax(0, 1fr);
    row-gap: 0;
  }
  .panel {
    padding: 14px 16px 8px;
  }
  h3 {
    font: inherit;
    font-weight: 600;
  }
  .definition {
    font-size: 12px;
    line-height: 1.4;
  }
  .figure {
    margin-block-start: 10px;
    font-size: 28px;
    font-weight: 650;
    line-height: 1.2;
    letter-spacing: -0.02em;
  }
  .figure .pill {
    letter-spacing: 0;
    vertical-align: middle;
  }
  .chart {
    position: relative;
    margin-block-start: 12px;
    padding-block-start: 16px;
    color: var(--_link);
    touch-action: pan-y;
  }
  .axis {
    display: flex;
    justify-content: space-between;
    margin-block-start: 4px;
    color: var(--_muted);
    font-size: 11px;
  }
  .axis.top {
    position: absolute;
    inset: -1px auto auto 0;
    margin: 0;
  }
  svg {
    display: block;
    inline-size: 100%;
    block-size: 56px;
    overflow: visible;
  }
  svg * {
    fill: none;
    stroke: currentColor;
    stroke-width: 1.75;
    stroke-linecap: round;
    stroke-linejoin: round;
    vector-effect: non-scaling-stroke;
  }
  .grid {
    stroke: var(--_border);
    stroke-width: 1;
  }
  .cursor {
    stroke: var(--_outline);
    stroke-width: 1;
  }
  .dots {
    stroke-width: 6;
  }
  .area,
  .bars {
    fill: currentColor;
    stroke: none;
  }
  .area {
    opacity: 0.09;
  }
  .bars {
    opacity: 0.8;
  }
  details {
    color: var(--_muted);
    font-size: 12px;
  }
  summary {
    inline-size: fit-content;
    line-height: 24px;
  }
  .data {
    max-block-size: 180px;
    margin-block-end: 8px;
    overflow: auto;
  }
  table {
    inline-size: 100%;
    border-spacing: 0;
    color: var(--_text);
    overflow-wrap: normal;
  }
  th,
  td {
    padding: 3px 6px 3px 0;
    border-block-start: 1px solid var(--_border);
    font-weight: 400;
    text-align: start;
    vertical-align: top;
  }
`;

/** The stretches that have values. A period in which nothing was measured is a gap, and not a zero. */
function stretches(values: (number | null)[], top: number): [x: number, y: number][][] {
  const all: [number, number][][] = [];
  for (const [index, value] of values.entries()) {
    if (value === null) continue;
    if ((values[index - 1] ?? null) === null) all.push([]);
    all.at(-1)?.push([index + 0.5, 1 - value / top]);
  }
  return all;
}

/** One measure: its value, the counts behind it, and its course over the period. */
class MeasureCard extends LitElement {
  static override styles = [consoleStyles, styles];

  @property({ attribute: false }) measure!: Measure;
  @property({ attribute: false }) report!: MeasuresReport;
  /** A tool is chosen, and this measure is not about tools. */
  @property({ type: Boolean }) unfiltered = false;
  @state() private pointed?: number;
  @state() private open = false;

  readonly #point = ({ clientX, currentTarget }: PointerEvent & { currentTarget: Element }): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    this.pointed = Math.floor(((clientX - left) / width) * this.report.series.length);
  };

  #marks(values: (number | null)[], top: number): unknown {
    const lines = stretches(values, top);
    if (this.measure.kind === 'amount') {
      return svg`<path class="bars" d=${lines
        .flat()
        .map(([x, y]) => `M${x - 0.35} 1V${y}h.7V1z`)
        .join('')} />`;
    }
    const areas = lines.map((line) => `M${line[0]?.[0]} 1L${line.join(' ')}V1z`);
    const dots = lines.flatMap((line) => line.filter(([x]) => line.length === 1 || x - 0.5 === this.pointed));
    return svg`<path class="area" d=${areas.join('')} />
      <path d=${lines.map((line) => `M${line.join(' ')}`).join('')} />
      <path class="dots" d=${dots.map(([x, y]) => `M${x} ${y}h.0001`).join('')} />`;
  }

  #text(figures: MeasuresReport['total']): string {
    const { measure } = this;
    return measure.text?.(figures) ?? measure.format(measure.value(figures));
  }

  #data(): unknown {
    const { measure } = this;
    const { series, step } = this.report;
    const rows = series.filter(
      (each) =>
        (measure.kind === 'amount' ? measure.value(each) : measure.value(each) !== null) ||
        (measure.text && each.runs > 0),
    );
    if (rows.length === 0) return html`<p class="data">Nothing in this period.</p>`;
    return html`<div class="data" tabindex="0" role="group" aria-label="${measure.title} by ${step}">
      <table>
        <thead>
          <tr>
            <th scope="col">${step === 'day' ? 'Day (UTC)' : 'Hour'}</th>
            <th scope="col">Value</th>
            <th scope="col">Counts</th>
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (each) =>
              html`<tr>
                <th scope="row">${stepName(each.at, step)}</th>
                <td>${this.#text(each)}</td>
                <td>${measure.basis(each)}</td>
              </tr>`,
          )}
        </tbody>
      </table>
    </div>`;
  }

  protected override render(): unknown {
    const { measure, pointed = -1 } = this;
    const { total, series, step, from } = this.report;
    const values = series.map((each) => measure.value(each));
    const highest = Math.max(0, ...values.map(Number));
    // A rate of a few percent would lie flat on a scale that always went to 100.
    const top =
      measure.kind === 'rate'
        ? ([0.05, 0.1, 0.25, 0.5, 1].find((each) => each >= highest) ?? highest)
        : highest;
    const at = series[pointed];
    const shown = at ?? total;
    return html`<article class="panel">
      <h3>${measure.title}</h3>
      <p class="muted definition">${measure.definition}</p>
      <p class="figure">
        <span class="value">${this.#text(shown)}</span>
        ${at ? pill(stepName(at.at, step), 'accent') : this.unfiltered ? pill('All tools') : nothing}
      </p>
      <p class="muted basis">${measure.basis(shown)}</p>
      <div
        class="chart"
        aria-hidden="true"
        @pointermove=${this.#point}
        @pointerleave=${() => (this.pointed = undefined)}
      >
        <span class="axis top">${highest > 0 ? measure.format(top) : nothing}</span>
        <svg viewBox="0 0 ${series.length} 1" preserveAspectRatio="none">
          <path class="grid" d="M0 0H${series.length}M0 1H${series.length}" />
          ${at ? svg`<path class="cursor" d="M${pointed + 0.5} 0V1" />` : nothing}
          ${this.#marks(values, top || 1)}
        </svg>
        <span class="axis"
          ><span>${stepName(from, step)}</span><span>${stepName(series.at(-1)?.at ?? from, step)}</span></span
        >
      </div>
      <details @toggle=${({ newState }: ToggleEvent) => (this.open = newState === 'open')}>
        <summary>Data<span class="sr"> of ${measure.title}</span></summary>
        ${this.open ? this.#data() : nothing}
      </details>
    </article>`;
  }
}

define('console-measure', MeasureCard);
