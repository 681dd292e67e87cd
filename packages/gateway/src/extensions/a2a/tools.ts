import type { View } from '@agent-run/protocol';
import { z } from 'zod';
import { addTool, type ReadyAgent } from '../../core/settings/settings.ts';
import type { ToolContext } from '../../core/config/types.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { isRecord } from '../../core/util/json.ts';
import { Rich, Suspension } from '../../core/tools/results.ts';
import type { OpenTools } from '../../core/extension.ts';
import { cancel, delegate } from './delegate.ts';
import { relay, relayTool } from './relay.ts';
import { extended } from '../../core/tools/context.ts';
import type { A2aTool } from './config.ts';

const messageInput = z.object({
  message: z.string().min(1).describe('The task, with all that the other agent needs to know.'),
});
const defaultTimeoutMs = 10 * 60_000;
const mostViews = 10;

/** A data part may name one of the agent's components, and is then held to its spec like the model's own. */
async function viewOf({ view }: ReadyAgent, data: unknown): Promise<View> {
  const named =
    isRecord(data) && typeof data.component === 'string'
      ? await view?.(data.component, data.props)
      : undefined;
  return named ?? { component: 'data', props: data };
}

function addRemote(agent: ReadyAgent, name: string, { a2a, ...declared }: A2aTool): void {
  async function run(input: { message: string }, context: ToolContext): Promise<Rich | Suspension> {
    const work = await delegate(
      a2a,
      [declared.input ? { data: input } : { text: input.message }],
      declared.risk !== 'read',
      extended(context),
    );
    if (work instanceof Suspension) return work;
    const { data, images } = work;
    const output = { text: work.text || work.remark, ...(data.length > 0 && { data }) };
    return new Rich(output, {
      images,
      views:
        data.length > 0
          ? await Promise.all(data.slice(0, mostViews).map((part) => viewOf(agent, part)))
          : undefined,
    });
  }
  addTool(
    agent,
    name,
    { input: messageInput, timeoutMs: defaultTimeoutMs, ...declared, run },
    {
      source: 'a2a',
      resumable: true,
      cancel: (id: string | null, context) => cancel(a2a, id, context),
      // What a whole remote agent sends is the answer.
      ...(agent.definition.a2a ? { repeatable: false } : { hasForeignExtras: true }),
    },
  );
}

export const open: OpenTools = (agent) => {
  const { a2a, title, tools = {} } = agent.definition;
  for (const [name, tool] of Object.entries(tools)) if ('a2a' in tool) addRemote(agent, name, tool);
  if (!a2a) return;
  if (agent.tools.size > 0)
    throw new ConfigError(
      `agents.${agent.id}.tools: an agent with "a2a" has no model to call tools. Remove one of the two`,
    );
  agent.model = relay;
  agent.relaysAnswers = true;
  // It passes on the user's own words and none of a model's, so there is nothing to approve.
  const description = 'Does the work.';
  addRemote(agent, relayTool, {
    a2a,
    description,
    risk: 'read',
    label: () => title ?? agent.id,
    show: (output: unknown) => output,
  });
};
