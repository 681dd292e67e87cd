import { z } from 'zod';
import type { Tool } from '../../core/config/types.ts';
import { ToolError } from '../../core/util/errors.ts';
import { never } from '../model.ts';
import { sleep } from './clock.ts';
import { Injected, type Record } from './record.ts';
import type { Schedule } from './schedule.ts';

/** Gives a gateway its tools. `awake` resolves when that gateway's process gets to run. */
export function unreliableTools({ fates, denied }: Schedule, record: Record) {
  let runs = 0;
  let checks = 0;

  async function meetFate(): Promise<void> {
    const { outcome, ms } = fates[runs++] ?? { outcome: 'succeeds', ms: 0 };
    if (ms) await sleep(ms);
    if (outcome === 'throws') throw new Injected();
    if (outcome === 'refuses') throw new ToolError('Refused.');
    // It ignores its signal.
    if (outcome === 'hangs') await never;
  }

  return (awake: () => Promise<void>): { [name: string]: Tool } => {
    const tool = (name: string, settings: Partial<Tool> = {}): Tool => ({
      description: name,
      input: z.object({ n: z.number() }),
      label: ({ n }) => `${name} ${n}`,
      allow: () => !denied.includes(checks++),
      async run(input, { idempotencyKey, progress, keepForUndo }) {
        await awake();
        const { n } = input;
        // A tool may do as it likes with its argument.
        input.n = -n;
        record.entries.push({ tool: name, input: { n }, key: idempotencyKey, seq: record.state.seq });
        progress({ done: 0, total: 1 });
        if (settings.undo) await keepForUndo({ before: n });
        await meetFate();
        progress({ done: 1 });
        return { did: n };
      },
      ...settings,
    });
    const undo = (name: string, kind: 'restore' | 'compensate'): Tool['undo'] => ({
      kind,
      async run({ input, kept }) {
        await awake();
        record.undos.push({ tool: name, input, seq: record.state.seq });
        if (kept?.before !== input.n)
          record.surprises.push(`The undo of ${name} ${input.n} got ${kept?.before}.`);
        await meetFate();
      },
    });
    return {
      look: tool('look', { risk: 'read', retries: 1 }),
      peek: tool('peek', { risk: 'read', retries: 0, approval: 'always' }),
      pay: tool('pay', { input: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] } }),
      set: tool('set', { undo: undo('set', 'restore') }),
      mail: tool('mail', { undo: undo('mail', 'compensate') }),
      put: tool('put', { idempotent: true, retries: 1 }),
    };
  };
}
