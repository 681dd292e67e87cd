// Where the marks of a chart go. It is drawn at its real size, so that text never scales.
import { nothing, svg } from 'lit';
import type { Format } from './amounts.ts';

export interface Plot {
  names: string[];
  /** For each series, a value for each name. */
  series: (number | undefined)[][];
  width: number;
  /** The height of a line of text. */
  line: number;
  measure(text: string): number;
  full: Format;
  short: Format;
}

export interface Plotted {
  height: number;
  marks: unknown;
  /** Which name is under the pointer. */
  indexAt(x: number, y: number): number;
  highlight(index: number): unknown;
}

/** Round values, about four steps apart, that span `low` to `high`. */
export function ticksOf(low: number, high: number, whole: boolean): number[] {
  const rough = (high - low || Math.abs(high) || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole ? 1 : 0, power * ([1, 2, 5].find((each) => each * power >= rough * 0.8) ?? 10));
  const first = Math.floor(low / step);
  const count = Math.max(1, Math.ceil(high / step) - first);
  return Array.from({ length: count + 1 }, (_, index) => (first + index) * step);
}

const valuesOf = ({ series }: Plot): number[] => series.flat().filter((value) => value !== undefined);

function clipped(text: string, room: number, { measure }: Plot): string {
  const size = measure(text);
  if (size <= room) return text;
  const letters = Array.from(text);
  return `${letters.slice(0, Math.floor((letters.length * room) / size) - 2).join('')}…`;
}

/** The value axis and its grid, for the two upright kinds. */
function axisOf(plot: Plot, fromZero: boolean) {
  const { width, line, measure } = plot;
  const values = valuesOf(plot);
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const zero = fromZero || (least >= 0 && least < most / 2);
  const ticks = ticksOf(
    zero ? Math.min(0, least) : least,
    zero ? Math.max(0, most) : most,
    values.every(Number.isInteger),
  );
  const format = new Set(ticks.map(plot.short)).size === ticks.length ? plot.short : plot.full;
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const left = Math.max(...ticks.map((tick) => measure(format(tick)))) + 8;
  const height = Math.round(Math.min(240, Math.max(180, width * 0.45)));
  const [top, bottom] = [line, height - line - 6];
  const y = (value: number): number => bottom - ((value - low) / (high - low)) * (bottom - top);
  const grid = ticks.map((tick) => {
    const at = Math.round(y(tick)) + 0.5;
    return svg`<path part="chart-grid" class=${tick === 0 ? 'grid zero' : 'grid'} d="M${left} ${at}H${width}" />
      <text part="chart-label" x=${left - 8} y=${at} dy="0.35em" text-anchor="end">${format(tick)}</text>`;
  });
  return { left, top, bottom, height, y, grid };
}

export function linesOf(plot: Plot): Plotted {
  const { names, series, width, measure } = plot;
  const { left, top, bottom, height, y, grid } = axisOf(plot, false);
  // An area reads as an amount, which it is only above zero.
  const grounded = y(0) === bottom;
  const last = names.length - 1;
  const span = width - left - 12;
  const x = (index: number): number => left + 6 + (last ? index / last : 0.5) * span;
  const room = Math.min(span / 2 - 16, Math.max(...names.map(measure)));
  const every = Math.ceil(((room + 20) * last) / span) || 1;
  // Counted from the end, since the latest point is the one that people look for. Those at the edges move inwards.
  let free = Infinity;
  const labels = names
    .map((_, index) => last - index)
    .filter((index) => (last - index) % every === 0)
    .map((index) => {
      const words = clipped(names[index] ?? '', room, plot);
      const half = measure(words) / 2;
      const at = Math.max(half, Math.min(width - half, x(index)));
      if (at + half + 8 > free) return nothing;
      free = at - half;
      return svg`<text part="chart-label" x=${at} y=${height - 4} text-anchor="middle">${words}</text>`;
    });
  const dot = (value: number | undefined, index: number, n: number, radius: number): unknown =>
    value === undefined
      ? nothing
      : svg`<circle class="dot s${n}" cx=${x(index)} cy=${y(value)} r=${radius} />`;
  const lines = series.map((values, n) => {
    // A missing value leaves a gap. `h0` draws a point that has no neighbour.
    const points = values.map((value, index) => {
      if (value === undefined) return '';
      const point = `${x(index).toFixed(1)} ${y(value).toFixed(1)}`;
      return values[index - 1] === undefined ? `M${point}h0` : `L${point}`;
    });
    const filled = grounded && series.length === 1 && last > 0 && !values.includes(undefined);
    const d = points.join('');
    return svg`<g part="chart-series chart-series-${n + 1}" class="s${n}">
      ${filled ? svg`<path class="area" d="${d}V${bottom}H${x(0)}z" />` : nothing}
      <path class="stroke" d=${d} />
      ${span / names.length > 16 ? values.map((value, index) => dot(value, index, -1, 3.5)) : nothing}
    </g>`;
  });
  return {
    height,
    marks: [grid, labels, lines],
    indexAt: (at) => Math.round(((at - left - 6) / span) * last),
    highlight: (index) =>
      svg`<path class="grid zero" d="M${x(index)} ${top}V${bottom}" />
        ${series.map((values, n) => dot(values[index], index, n, 5))}`,
  };
}

const bar = (x: number, y: number, width: number, height: number): unknown =>
  svg`<rect x=${x} y=${y} width=${width} height=${height} rx="2.5" />`;

const grouped = ({ series }: Plot, mark: (value: number, index: number, n: number) => unknown): unknown =>
  series.map(
    (values, n) =>
      svg`<g part="chart-series chart-series-${n + 1}" class="s${n}">
        ${values.map((value, index) => (value === undefined ? nothing : mark(value, index, n)))}
      </g>`,
  );

/** Each name has a line to itself, above its bars, so that long names are read whole on a phone. */
function lyingBars(plot: Plot): Plotted {
  const { names, series, width, line, measure, full } = plot;
  const values = valuesOf(plot);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const span = width - Math.max(0, ...values.map((value) => measure(full(value)))) - 8;
  const x = (value: number): number => ((value - low) / (high - low || 1)) * span;
  const pitch = line - 2;
  const band = line + 10 + series.length * pitch;
  const bars = grouped(plot, (value, index, n) => {
    const y = index * band + line + 2 + n * pitch;
    return svg`${bar(x(Math.min(0, value)), y + 1, Math.max(1, Math.abs(x(value) - x(0))), pitch - 2)}
      <text part="chart-label" x=${x(Math.max(0, value)) + 6} y=${y + pitch / 2} dy="0.35em">${full(value)}</text>`;
  });
  const labels = names.map(
    (name, index) =>
      svg`<text part="chart-label" class="name" y=${index * band + line / 2} dy="0.35em">${clipped(name, width, plot)}</text>`,
  );
  return {
    height: names.length * band - 6,
    marks: [labels, bars],
    indexAt: () => -1,
    highlight: () => nothing,
  };
}

/** Upright where every name fits below its bars. */
export function barsOf(plot: Plot): Plotted {
  const { names, series, width, measure, short } = plot;
  const { left, top, bottom, height, y, grid } = axisOf(plot, true);
  const band = (width - left) / names.length;
  if (band < series.length * 6 || names.some((name) => measure(name) + 6 > band)) return lyingBars(plot);
  const pitch = Math.min(56, (band * 0.72) / series.length);
  const middle = (index: number): number => left + band * (index + 0.5);
  const labelled = valuesOf(plot).every(
    (value) => measure(short(value)) + 4 <= (series.length > 1 ? pitch : band),
  );
  const bars = grouped(plot, (value, index, n) => {
    const x = middle(index) + (n - series.length / 2) * pitch;
    const peak = y(Math.max(0, value));
    return svg`${bar(x + 1, peak, pitch - 2, Math.max(1, Math.abs(y(value) - y(0))))}
      ${labelled ? svg`<text part="chart-label" x=${x + pitch / 2} y=${peak - 5} text-anchor="middle">${short(value)}</text>` : nothing}`;
  });
  const labels = names.map(
    (name, index) =>
      svg`<text part="chart-label" x=${middle(index)} y=${height - 4} text-anchor="middle">${name}</text>`,
  );
  return {
    height,
    marks: [grid, labels, bars],
    indexAt: (at) => Math.floor((at - left) / band),
    highlight: (index) =>
      svg`<rect class="band" x=${left + band * index} y=${top} width=${band} height=${bottom - top} rx="4" />`,
  };
}
