import type { ModelUsage } from '@agent-run/protocol';
import { defaultLimits, type Limits } from '../../config/limits.ts';
import { createModel } from '../index.ts';
import type { Model, TurnRequest } from '../types.ts';
import { user } from './history.ts';

const weather = {
  name: 'weather',
  description: 'The weather.',
  schema: { type: 'object', properties: { location: { type: 'string' }, unit: { type: 'string' } } },
};

/** Starts one turn of a config or a model, and notes all that it tells its caller. */
export function start(
  config: unknown,
  { limits, ...overrides }: Partial<Omit<TurnRequest, 'limits'>> & { limits?: Partial<Limits> } = {},
) {
  const stopper = new AbortController();
  const seen = {
    /** What a user would see now. */
    text: '',
    inputs: [] as string[],
    retries: [] as { kind: string; ms: number }[],
    used: [] as number[],
    usage: [] as ModelUsage[],
    loading: [] as boolean[],
    logs: [] as Record<string, unknown>[],
    stop: () => stopper.abort(new Error('stopped')),
  };
  const model = typeof config === 'function' ? (config as Model) : createModel(config, 'model');
  const turn = model({
    instructions: 'Be brief.',
    history: [user('Hello')],
    tools: [weather],
    toolChoice: 'auto',
    signal: stopper.signal,
    limits: { ...defaultLimits, ...limits },
    log: (level, _message, fields) => seen.logs.push({ level, ...fields }),
    onText: (text) => (seen.text += text),
    onCallInput: (name, input) => seen.inputs.push(`${name} ${input}`),
    onLoading: (loading) => void seen.loading.push(loading),
    onRetry({ kind, until }) {
      seen.text = '';
      seen.retries.push({ kind, ms: until - Date.now() });
    },
    meter: async (_input, output) => ({
      output,
      async settle(usage) {
        seen.used.push(usage.input + usage.output);
        seen.usage.push(usage);
      },
    }),
    ...overrides,
  });
  const fault = turn.then(
    () => undefined,
    (error) => error.fault ?? error,
  );
  return Object.assign(seen, { turn, fault });
}
