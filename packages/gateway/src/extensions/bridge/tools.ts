import { setTimeout as sleep } from 'node:timers/promises';
import { longestTimer } from '../../core/config/fields.ts';
import type { Limits } from '../../core/config/limits.ts';
import type { Image, ToolContext } from '../../core/config/types.ts';
import { ownerId } from '../../core/identity/tokens.ts';
import { isRecord } from '../../core/util/json.ts';
import { DeadlineError } from '../../core/util/deadline.ts';
import { Rich } from '../../core/tools/results.ts';
import type { Schema } from '../../core/tools/schema.ts';
import { readyTool, type ReadyTool } from '../../core/tools/tool.ts';
import { cutOff } from '../../shared/mcp/faults.ts';
import { defaultLabel } from '../../shared/mcp/labels.ts';
import type { OpenTools } from '../../core/extension.ts';
import { answer, goneAfterMs, type LentTool } from './contract.ts';
import { lentName, readBridge, type Bridge } from './registry.ts';
import { extended, type Client, type ExtensionContext } from '../../core/tools/context.ts';

const client: Client = {
  from: 'bridge',
  hasOwnToken: true,
  gone: {
    kind: 'network',
    code: 'bridge_gone',
    message: 'Your computer is not connected. Start "agent-run bridge" and try again.',
  },
};

/** A person may take minutes to answer, so it is the bridge's silence, and not the clock, that ends a lost call. */
async function untilGone(
  { limits, read, user }: ExtensionContext,
  id: string,
  signal: AbortSignal,
): Promise<never> {
  // By then a call that nobody claimed has failed as not run.
  await sleep(Math.min(longestTimer, limits.claimMs + 1000), undefined, { signal });
  for (let misses = 0; ; await sleep(1000, undefined, { signal })) {
    let reads = 0;
    const bridge = await read((db) => (reads++, readBridge(db, user)));
    // After an outage of the store, the bridge needs a moment to be seen again.
    if (reads > 1) misses = -goneAfterMs / 1000;
    else if (bridge?.id !== id || (!bridge.connected && ++misses > 0)) throw cutOff();
  }
}

/** Images come as uploads, since a command is too small for them. The step keeps its own copies. */
async function takeImages({ read, user }: ExtensionContext, ids: string[]): Promise<Image[]> {
  if (ids.length === 0) return [];
  const rows = await read((db) =>
    db
      .deleteFrom('files')
      .where((where) => where.and({ site: user.site, user_id: ownerId(user) }))
      .where('id', 'in', ids)
      .where('thread', 'is', null)
      .returning(['id', 'type', 'data'])
      .execute(),
  );
  return ids.flatMap((id) =>
    rows.filter((row) => row.id === id).map(({ type, data }) => ({ data, mediaType: type })),
  );
}

function lentTool(tool: LentTool, bridge: Bridge, limits: Limits): ReadyTool {
  async function run(_input: unknown, given: ToolContext): Promise<Rich> {
    const context = extended(given);
    const over = new AbortController();
    const gone = untilGone(context, bridge.id, AbortSignal.any([context.signal, over.signal]));
    const reply = answer.parse(
      await Promise.race([context.runOnClient(client), gone]).finally(() => over.abort()),
    );
    if ('cut' in reply)
      throw reply.cut === 'timeout' ? new DeadlineError('The bridge gave the call up.') : cutOff();
    return new Rich(reply.output, { images: await takeImages(context, reply.images) });
  }
  // A user's own schema is never run here, where one pattern could hold up everyone. Their server checks the input.
  const schema: Schema = {
    json: tool.input,
    parse: async (value) => (isRecord(value) ? { value } : { problem: 'It must be an object.' }),
  };
  const definition = {
    description: `On the user's own computer. ${tool.description}`,
    risk: tool.risk,
    label: (input: unknown) =>
      defaultLabel({ name: tool.name.replace(/^.*?__/, ''), title: tool.title }, input),
    // The bridge times the person, its server's start and the call, and answers when any of them runs out.
    timeoutMs: Math.min(longestTimer, limits.askMs + 3 * bridge.timeoutMs + 2 * goneAfterMs),
    retries: 0,
    run,
  };
  return {
    ...readyTool(lentName(tool.name), definition, {
      source: 'bridge',
      repeatable: false,
      catalogue: { name: 'bridge' },
    }),
    schema,
  };
}

export const open: OpenTools = (agent, host) => {
  agent.listing = { ...agent.listing, bridge: true };
  return {
    async toolsOf(user) {
      const bridge = user.visitor ? undefined : await host.retryOnOutage(() => readBridge(host.db, user));
      return bridge?.connected
        ? bridge.tools.map((tool) => lentTool(tool, bridge, host.settings.limits))
        : [];
    },
  };
};
