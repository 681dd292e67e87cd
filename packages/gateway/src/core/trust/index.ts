// The way into this folder. The loop loads it when an answer first needs it.
import { clip } from '../util/clip.ts';
import { writeResult } from '../util/packed.ts';
import { inTurns, type Work } from '../util/slices.ts';
import { check, type Verdict } from './check.ts';
import { Calculator } from './formulas/evaluate.ts';
import { outlineOf, type Outline } from './formulas/outline.ts';
import { place, present, type Placed, type Presented } from './formulas/present.ts';
import type { Evidence } from './types.ts';

export type { Presented, Verdict };

export const outline = (output: unknown, room: number): Promise<Outline | undefined> =>
  inTurns(outlineOf(output, room));

/** Computes and checks what the model writes in one turn. Each job runs in slices, between other requests. */
export class Checker {
  readonly #calculator = new Calculator();
  readonly #evidence: Evidence;
  readonly #locale?: string;
  readonly #signal?: AbortSignal;

  constructor(evidence: Evidence, { locale, signal }: { locale?: string; signal?: AbortSignal } = {}) {
    for (const source of evidence.sources) this.#calculator.sources.set(source.cite, source);
    this.#evidence = evidence;
    this.#locale = locale;
    this.#signal = signal;
  }

  /** The text as it is read. While it streams, whatever is half written at its end is held back. */
  present(text: string, streaming = false): Promise<Presented> {
    const { userWords } = this.#evidence;
    return inTurns(
      present(text, { calculator: this.#calculator, locale: this.#locale, userWords, streaming }),
      this.#signal,
    );
  }

  *#placeAll(formulas: string[]): Work<Placed[]> {
    const placed: Placed[] = [];
    for (const source of formulas)
      placed.push(yield* place(source.replace(/^\s*\{\{|\}\}\s*$/g, ''), this.#calculator));
    return placed;
  }

  /** The result of the `compute` tool: a line for each formula, in `room` characters. */
  async compute(formulas: string[], room = Infinity): Promise<string> {
    const placed = await inTurns(this.#placeAll(formulas), this.#signal);
    const lines = placed.map(({ source, computed, problem }) => {
      if (!computed) return `${source} failed: ${problem}`;
      const { list, value, percent } = computed;
      const shown = list
        ? writeResult(list)
        : `${Number((percent ? value * 100 : value).toPrecision(13))}${percent ? '%' : ''}`;
      return `${source} = ${shown}`;
    });
    // Each is cut by itself, so that no formula's value is lost and no row comes to stand under another's columns.
    let [left, waiting] = [room, lines.length];
    for (const [at, line] of [...lines.entries()].sort(([, a], [, b]) => a.length - b.length))
      left -= (lines[at] = clip(line, Math.floor(left / waiting--) - 1)).length + 1;
    return lines.join('\n');
  }

  /** `computed` are the formulas that the model gave to `compute`, whose values it may have copied from `computeReplies`. */
  async check(
    { text, formulas }: Presented,
    computed: string[] = [],
    computeReplies?: string,
  ): Promise<Verdict> {
    const earlier = await inTurns(this.#placeAll(computed), this.#signal);
    return inTurns(
      check(
        { text, formulas: [...earlier, ...formulas] },
        { ...this.#evidence, computeReplies },
        this.#locale,
      ),
      this.#signal,
    );
  }
}
