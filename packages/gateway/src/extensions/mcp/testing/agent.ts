import type { RunSnapshot } from '@agent-run/protocol';
import type { Agent, Config } from '../../../index.ts';
import { setUp, type Client, type Setup } from '../../../testing/gateway.ts';
import { obedientModel } from '../../../testing/obedient.ts';

export { order } from '../../../testing/obedient.ts';

/** An agent with the `obedientModel`. */
export async function obedient(agent: Agent, config?: Partial<Config>) {
  const model = obedientModel();
  const setup: Setup = await setUp(
    { model, ...agent },
    { ...config, limits: { runsPerMinute: 10_000, ...config?.limits } },
  );
  /** The names of the tools that this user's model is given just now, less the built-in ones. */
  const offered = async (user: Client = setup.user): Promise<string[]> => {
    await user.fresh().send('Hello');
    return (model.requests.at(-1)?.tools ?? [])
      .map(({ name }) => name)
      .filter((name) => !/^(plan|ask|compute)$/.test(name));
  };
  return { ...setup, model, offered };
}

export const stepOf = async (run: Promise<RunSnapshot>) => (await run).steps[0];
