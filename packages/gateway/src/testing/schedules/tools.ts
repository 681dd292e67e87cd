import { z } from 'zod';
import type { Agent, LookupContext, Tool } from '../../core/config/types.ts';
import { extended } from '../../core/tools/context.ts';
import { ToolError } from '../../core/util/errors.ts';
import { sleep } from './clock.ts';
import { Injected, type Entry, type Record } from './record.ts';
import type { Fate, Schedule } from './schedule.ts';

export const approver = 'finance';

/** The table that the first message carries. A batch takes its `n` from one of the columns. */
export const table = { name: 'rows.csv', columns: { A: [501, 502, 503], B: [503, 504, 505] } };

/** The process that a tool runs in. */
export interface Surroundings {
  /** Resolves when it gets to run. */
  awake(): Promise<void>;
  /** Another has taken its place. */
  isAbandoned(): boolean;
}

const input = z.object({ n: z.number() });

/** The system behind the tools: a value for each tool and `n`, which every write changes, and a price. */
export class Backend {
  price = 1;
  readonly #schedule: Schedule;
  readonly #record: Record;
  readonly #values = new Map<string, number>();
  readonly #turns = { fate: 0, lag: 0, allow: 0, value: 0, quote: 0 };

  constructor(schedule: Schedule, record: Record) {
    this.#schedule = schedule;
    this.#record = record;
  }

  /** Waits as long as the next look-up, or the page, takes. */
  async lag(): Promise<void> {
    const { lags } = this.#schedule;
    const ms = lags[this.#turns.lag++ % lags.length];
    if (ms) await sleep(ms);
  }

  /** Notes that a write, or a read, was entered. */
  enter(fields: Pick<Entry, 'tool' | 'n' | 'step' | 'key' | 'isLate'>): Entry {
    const before = this.#values.get(`${fields.tool} ${fields.n}`) ?? 0;
    const entry = { ...fields, before, seq: this.#record.state.seq, at: Date.now() };
    this.#record.entries.push(entry);
    return entry;
  }

  /** Whatever is not refused takes effect, even if the caller then hears an error or nothing. */
  async meetFate(takeEffect: () => void): Promise<void> {
    const { outcome, ms }: Fate = this.#schedule.fates[this.#turns.fate++] ?? { outcome: 'succeeds', ms: 0 };
    if (outcome !== 'refuses') takeEffect();
    if (ms) await sleep(ms);
    if (outcome === 'throws') throw new Injected();
    if (outcome === 'refuses') throw new ToolError('Refused.');
    // It ignores its signal.
    if (outcome === 'hangs') await new Promise(() => {});
  }

  change(entry: Entry): void {
    entry.tookEffect = true;
    this.#values.set(`${entry.tool} ${entry.n}`, ++this.#turns.value);
  }

  toolsIn(process: Surroundings): Pick<Agent, 'tools' | 'pageTools'> {
    const tool = (name: string, settings: Partial<Tool> = {}): Tool => ({
      ...this.#declared(name),
      run: async (argument, context) => {
        const { idempotencyKey: key, progress, keepForUndo } = context;
        await process.awake();
        const { n } = argument;
        // A tool may do as it likes with its argument.
        argument.n = -n;
        const { step } = extended(context);
        const entry = this.enter({ tool: name, n, step, key, isLate: process.isAbandoned() });
        progress({ done: 0, total: 1 });
        if (settings.undo) await keepForUndo({ n, before: entry.before });
        await this.meetFate(() => this.change(entry));
        progress({ done: 1 });
        return { did: n };
      },
      ...settings,
    });
    const undo = (name: string, kind: 'restore' | 'compensate'): Tool['undo'] => ({
      kind,
      run: async ({ input: { n }, kept }, context) => {
        await process.awake();
        const { step } = extended(context);
        const entry = { tool: name, n, step, kept, seq: this.#record.state.seq, tookEffect: false };
        this.#record.undos.push(entry);
        await this.meetFate(() => {
          entry.tookEffect = true;
          this.#values.set(`${name} ${n}`, kept?.before);
        });
      },
    });
    const preview = (name: string) => (argument: { n: number }, context: LookupContext) =>
      this.#preview(name, argument.n, context);
    return {
      tools: {
        look: tool('look', { risk: 'read', retries: 1 }),
        peek: tool('peek', { risk: 'read', retries: 0, approval: 'always' }),
        pay: tool('pay', {
          input: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] },
          batch: true,
          retries: 2,
        }),
        set: tool('set', { undo: undo('set', 'restore'), preview: preview('set'), batch: true }),
        mail: tool('mail', { undo: undo('mail', 'compensate') }),
        put: tool('put', { undo: undo('put', 'restore'), idempotent: true, retries: 1 }),
        refund: tool('refund', {
          undo: undo('refund', 'compensate'),
          preview: preview('refund'),
          approver,
          batch: true,
        }),
      },
      pageTools: { fill: this.#declared('fill') },
    };
  }

  #declared(name: string) {
    return {
      description: name,
      input,
      label: ({ n }: { n: number }) => `${name} ${n}`,
      allow: async () => {
        const turn = this.#turns.allow++;
        await this.lag();
        return !this.#schedule.denied.includes(turn);
      },
    };
  }

  /** The quote differs at every look, and must have nobody asked again. */
  async #preview(tool: string, n: number, context: LookupContext): Promise<unknown> {
    const { price } = this;
    this.#record.looks.push({ tool, n, price, step: extended(context)?.step, seq: this.#record.state.seq });
    await this.lag();
    if (n === refusedEdit) throw new ToolError('Too many.');
    // Odd and even inputs have different facts, so that some edits run at once and some do not.
    return { of: n % 2, price, quote: tool === 'refund' ? `Q${++this.#turns.quote}` : undefined };
  }
}

/** What every `preview` refuses. */
export const refusedEdit = 999;
