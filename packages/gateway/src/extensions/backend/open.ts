import type { JsonSchema } from '@agent-run/protocol';
import type { OpenTools, Runner } from '../../core/extension.ts';
import type { Backend } from './types.ts';
import { readyTool } from '../../core/tools/tool.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { isRecord } from '../../core/util/json.ts';
import type { BackendConfig } from './config.ts';
import { post } from './post.ts';
import type { Protocol } from './protocol.ts';
import { runBackendTurn } from './turn/turn.ts';

/** Neither protocol sends a tool's schema, so the form for an edit follows the input's own shape. */
function schemaOf(input: unknown): JsonSchema {
  const fields = Object.entries(isRecord(input) ? input : {});
  const required = fields.flatMap(([name, value]) => (value === null || value === '' ? [] : name));
  const properties = fields.map(([name, value]) => [
    name,
    typeof value === 'object' ? {} : { type: typeof value },
  ]);
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

function backendOf(config: BackendConfig, protocol: Protocol): Backend {
  const described = new Map(Object.entries(config.tools ?? {}));
  return {
    takesBoth: protocol.takesBoth,
    toolOf({ name, input }, needsApproval) {
      const own = described.get(name);
      const risk = needsApproval ? 'write' : (own?.risk ?? 'read');
      const tool = { ...own, risk, description: name, input: schemaOf(input), run() {} } as const;
      return readyTool(name, tool, { source: 'backend' });
    },
    exchange: (request) => protocol.read(post(config, protocol.bodyOf(request), request), request),
  };
}

export const open: OpenTools = async (agent) => {
  const { agui, uiStream, instructions, review } = agent.definition;
  const [unused] =
    Object.entries({ tools: agent.tools.size + agent.toolSources.length, instructions, review }).find(
      ([, value]) => value,
    ) ?? [];
  if (unused) {
    throw new ConfigError(
      `agents.${agent.id}.${unused}: has no effect with "${agui ? 'agui' : 'uiStream'}", since that backend runs the model and its tools. Remove it`,
    );
  }
  const { protocol } = await (agui ? import('./agui/index.ts') : import('./ui-stream/index.ts'));
  const config = (agui ?? uiStream) as BackendConfig;
  const backend = backendOf(config, protocol);
  agent.runner = {
    takeTurn: (context) => runBackendTurn(context, backend),
    toolOf: ({ tool: name, input }) => backend.toolOf({ name, input }, true),
  } satisfies Runner;
  return { needsCredential: typeof config.headers === 'function' };
};
