import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { button, note } from '../../templates/scope.ts';
import { formatOf, shortFormatOf } from './amounts.ts';
import { heading, type Draw, type Frame } from './drawing.ts';
import { barsOf, linesOf, type Plot, type Plotted } from './plot.ts';
import { sheetOf, writersOf, type Sheet } from './rows.ts';
import { tableOf } from './table.ts';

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

export { styles } from './chart.styles.ts';
