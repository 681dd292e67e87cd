import type { RunSnapshot } from '@agent-run/protocol';
import type { Agent, Config } from '../../../index.ts';
import { setUp, type Client, type Setup } from '../../../testing/gateway.ts';
import { call, scriptedModel } from '../../../testing/model.ts';

/** An agent whose model makes the call that the user spells out with `order`, and then answers. */
export async function obedient(agent: Agent, config?: Partial<Config>) {
  const model = scriptedModel(({ prompt }) => {
    const last = prompt.at(-1);
    const text =
      last?.role === 'user' ? last.content.map((part) => ('text' in part ? part.text : '')).join('\n') : '';
    const [, tool, input] = /^Call (\S+) (.*)$/m.exec(text) ?? [];
    return tool ? call(tool, input) : 'Done.';
  });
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

export const order = (tool: string, input: unknown = {}): string => `Call ${tool} ${JSON.stringify(input)}`;

export const stepOf = async (run: Promise<RunSnapshot>) => (await run).steps[0];
