import { css, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { button, note } from '../views/scope.ts';
import { formatOf, shortFormatOf } from './amounts.ts';
import { heading, type Draw, type Frame } from './drawing.ts';
import { barsOf, linesOf, type Plot, type Plotted } from './plot.ts';
import { sheetOf, writersOf, type Sheet } from './sheet.ts';
import { styles as tableStyles, tableOf } from './table.ts';

/** The rest is a button away, in the table that everyone can open. */
const mostSpokenRows = 100;

function spokenTable(sheet: Sheet, { scope: { t }, say, label }: Frame): unknown {
  const writers = writersOf(sheet, t);
  const { length: total } = sheet.rows;
  const cell = (value: unknown, at: number): unknown =>
    at === 0 ? html`<th scope="row">${writers[at]?.(value)}</th>` : html`<td>${writers[at]?.(value)}</td>`;
  return html`<div class="sr">
    <table>
      <caption>
        ${sheet.title ?? label}
        ${total > mostSpokenRows ? say('table.cut', { shown: mostSpokenRows, total }) : nothing}
      </caption>
      <tr>
        ${sheet.columns.map((column) => html`<th scope="col">${column.label}</th>`)}
      </tr>
      ${sheet.rows.slice(0, mostSpokenRows).map(
        (row) =>
          html`<tr>
            ${row.map(cell)}
          </tr>`,
      )}
    </table>
  </div>`;
}

/** `2025-12` and `2025-12-03`, which is how results name periods, as people write them. */
function namesOf(names: string[], locale: string): string[] {
  const days = names.every((name) => /^\d{4}-\d\d-\d\d$/.test(name));
  if (!days && !names.every((name) => /^\d{4}-\d\d$/.test(name))) return names;
  if (names.some((name) => Number.isNaN(Date.parse(name)))) return names;
  const oneYear = days && new Set(names.map((name) => name.slice(0, 4))).size === 1;
  const { format } = new Intl.DateTimeFormat(locale, {
    timeZone: 'UTC',
    calendar: 'gregory',
    year: oneYear ? undefined : 'numeric',
    month: 'short',
    day: days ? 'numeric' : undefined,
  });
  return names.map((name) => format(Date.parse(name)));
}

function plotOf(sheet: Sheet, { host, scope: { t } }: Frame, width: number): Plot {
  const { rows, columns } = sheet;
  const series = columns.slice(1);
  const { fontFamily, fontSize } = getComputedStyle(host.renderRoot.firstElementChild ?? host);
  const size = Number.parseFloat(fontSize) * 0.84 || 12;
  const ruler = document.createElement('canvas').getContext('2d');
  if (ruler) ruler.font = `${size}px ${fontFamily}`;
  const [write = String] = writersOf(sheet, t);
  return {
    names: namesOf(
      rows.map(([name]) => (typeof name === 'number' ? String(name) : write(name))),
      t.locale,
    ),
    series: series.map((_, at) => rows.map((row) => (row[at + 1] ?? undefined) as number | undefined)),
    width,
    line: Math.round(size * 1.5),
    measure: (words) => ruler?.measureText(words).width ?? words.length * size,
    full: formatOf(
      t.locale,
      series[0]?.unit,
      series.every(({ whole }) => whole),
    ),
    short: shortFormatOf(t.locale, series[0]?.unit),
  };
}

export const draw: Draw = (props) => {
  const sheet = sheetOf(props);
  const { rows, total } = sheet;
  const series = sheet.columns.slice(1);
  const isValue = (cell: unknown): boolean => cell == null || typeof cell === 'number';
  if (rows.length > 0 && (series.length === 0 || !rows.every((row) => row.slice(1).every(isValue))))
    throw new TypeError('A chart takes a column of names, and then columns of numbers.');
  const table = tableOf(sheet);
  let drawn: { plot: Plot; plotted: Plotted; t: unknown } | undefined;
  let pointed = -1;
  let showsData = false;

  return (frame) => {
    const {
      host,
      say,
      name,
      scope: { t },
    } = frame;
    if (rows.length === 0) return html`${heading(sheet.title)}${table(frame)}`;
    // Less the frame's padding and border.
    const width = Math.max(160, host.clientWidth - 26);
    if (drawn?.plot.width !== width || drawn.t !== t) {
      const plot = plotOf(sheet, frame, width);
      drawn = { plot, plotted: (name === 'line_chart' ? linesOf : barsOf)(plot), t };
    }
    const { plot, plotted } = drawn;
    const point = (index: number): void => {
      if (index === pointed) return;
      pointed = index;
      host.requestUpdate();
    };
    const follow = ({ currentTarget, clientX, clientY }: PointerEvent & { currentTarget: Element }): void => {
      const { x, y } = currentTarget.getBoundingClientRect();
      point(plotted.indexAt(clientX - x, clientY - y));
    };
    const toggle = (): void => {
      showsData = !showsData;
      host.requestUpdate();
    };
    const at = plot.names[pointed];
    const key = (n: number): unknown =>
      html`<i part="chart-series chart-series-${n + 1}" class="key s${n}"></i>`;
    const readings = series.map(({ label }, n) => {
      const value = plot.series[n]?.[pointed];
      return html`<span
        >${key(n)}<bdi>${label}</bdi><b>${value === undefined ? '–' : plot.full(value)}</b></span
      >`;
    });
    return html`<div class="top">
        <div>
          ${heading(sheet.title)}
          <div class="legend muted" part="chart-legend" aria-hidden="true">
            ${series.map(({ label }, n) => html`<span>${key(n)}<bdi>${label}</bdi></span>`)}
          </div>
        </div>
        ${button({ part: 'chart-data', label: say('chart.data'), look: 'small quiet', expanded: showsData }, toggle)}
      </div>
      <div class="plot">
        <svg
          part="chart"
          role="img"
          aria-label="${say('chart.label')}: ${sheet.title ?? frame.label}"
          width=${width}
          height=${plotted.height}
          @pointermove=${follow}
          @pointerdown=${follow}
          @pointerleave=${({ pointerType }: PointerEvent) => pointerType === 'touch' || point(-1)}
        >
          ${guard([plotted], () => plotted.marks)} ${at === undefined ? nothing : plotted.highlight(pointed)}
        </svg>
        ${
          at === undefined
            ? nothing
            : html`<div
                class="tip ${pointed * 2 < rows.length ? 'far' : ''}"
                part="chart-tip"
                aria-hidden="true"
              >
                <b>${at}</b>${readings}
              </div>`
        }
      </div>
      ${showsData ? table(frame) : guard([t], () => spokenTable(sheet, frame))}
      ${total > rows.length && !showsData ? note('note', 'info', say('table.cut', { shown: rows.length, total })) : nothing}`;
  };
};

export const styles = css`
  ${tableStyles}
  .top {
    display: flex;
    align-items: start;
    justify-content: space-between;
    gap: 8px;
  }
  .top > button {
    flex: none;
    margin-block-start: -2px;
    margin-inline-end: -6px;
  }
  .top > [aria-expanded='true'] {
    background: var(--_accent-soft);
    color: var(--_link);
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0 14px;
  }
  :is(.legend, .tip) span {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .key {
    flex: none;
    inline-size: 9px;
    block-size: 9px;
    border-radius: 3px;
    background: currentColor;
    forced-color-adjust: none;
  }
  .plot {
    position: relative;
    contain: inline-size;
  }
  .plot > svg {
    display: block;
    overflow: visible;
    direction: ltr;
    font-size: calc(var(--_size) * 0.84);
    forced-color-adjust: none;
  }
  .s0 {
    color: light-dark(oklch(from var(--_accent) min(l, 0.62) c h), var(--_link));
  }
  .s1 {
    color: light-dark(#cf7a0a, #f0b04f);
  }
  .s2 {
    color: light-dark(#0e9384, #4fd1bd);
  }
  .s3 {
    color: light-dark(#c9438a, #f58fc2);
  }
  .s4 {
    color: light-dark(#6b7280, #b3b8c2);
  }
  .s5 {
    color: light-dark(#5f8f12, #a9d45c);
  }
  text {
    fill: var(--_muted);
  }
  text.name {
    fill: var(--_text);
  }
  .grid {
    stroke: var(--_border);
  }
  .zero {
    stroke: var(--_outline);
  }
  .plot :is(rect, .dot, .area) {
    fill: currentColor;
  }
  .plot .band {
    fill: var(--_hover);
  }
  .dot {
    stroke: var(--_surface);
    stroke-width: 1.5;
  }
  .area {
    opacity: 0.1;
  }
  .stroke {
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  /* Lines differ by more than their colour. */
  .s1 .stroke {
    stroke-dasharray: 6 4;
  }
  .s2 .stroke {
    stroke-dasharray: 1 4;
  }
  .s3 .stroke {
    stroke-dasharray: 10 4 1 4;
  }
  .tip {
    position: absolute;
    top: 0;
    left: 48px;
    max-inline-size: 70%;
    padding: 6px 9px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius-small);
    background: var(--_surface);
    box-shadow: var(--_shadow);
    font-size: var(--_small);
    pointer-events: none;
  }
  .tip.far {
    right: 0;
    left: auto;
  }
  .tip span b {
    flex: none;
    margin-inline-start: auto;
    padding-inline-start: 8px;
  }
  @media (forced-colors: active) {
    text,
    text.name {
      fill: CanvasText;
    }
  }
`;
