import type { OpenTools } from '../../core/extension.ts';
import { addTool, type ReadyAgent, type Settings } from '../../core/settings/settings.ts';
import { InputError } from '../../core/tools/results.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { httpTool } from '../../shared/http/tool.ts';
import { qualifiedName } from '../../shared/mcp/names.ts';
import { addressOf, readDocument, serverIn } from './document.ts';
import type { Node } from './node.ts';
import type { OpenApi } from './config.ts';
import { previewOf, undoOf, type Api } from './links.ts';
import { withLongIntegers } from './long-integers.ts';
import { entriesOf, operationOf, rivalFor, Unsupported, type Entry } from './operations.ts';
import { requestOf } from './request.ts';
import { descriptionOf, labelFor } from './wording.ts';

/** GitHub's "issues/update" reads as `issues_update`. */
const plainId = (id: string): string => id.replace(/[/. ]/g, '_');

function reasonOf(error: unknown): string {
  const { message, cause } = error as Error;
  return cause instanceof Error ? `${message}: ${cause.message}` : message;
}

/** A document that is fetched can change, so it cannot send the users' credentials anywhere but to its own origin. */
function baseOf(config: OpenApi, document: Node, path: string): URL {
  if (config.baseURL) return new URL(config.baseURL);
  const address = addressOf(config);
  const server = serverIn(document.servers, address);
  if (!server) throw new ConfigError(`${path}.baseURL: is needed, since the document names no whole server`);
  if (address && server.origin !== address.origin)
    throw new ConfigError(
      `${path}.baseURL: is needed, since the document's server is not on ${address.origin}. If calls should go there, set it to "${server.href}"`,
    );
  return server;
}

function unknownOperation(id: string, entries: Map<string, Entry>, path: string): ConfigError {
  const words = id.split(/(?=[A-Z])|[\W_]+/).map((word) => word.toLowerCase());
  const likeness = (other: string): number =>
    words.filter((word) => other.toLowerCase().includes(word)).length - other.length / 1000;
  const nearest = [...entries.keys()].toSorted((a, b) => likeness(b) - likeness(a)).slice(0, 3);
  return new ConfigError(
    `${path}: the document has no operation "${id}". The nearest are: ${nearest.join(', ')}`,
  );
}

/** A page of a list would otherwise pass for the whole. */
function withPaging(output: unknown, headers: Headers): unknown {
  if (!Array.isArray(output)) return output;
  const total = Number(headers.get('X-Total-Count') ?? headers.get('X-Total')) || undefined;
  const hasMorePages = /rel="?next\b/.test(headers.get('Link') ?? '');
  return hasMorePages || (total ?? 0) > output.length
    ? { total, hasMorePages: headers.has('Link') ? hasMorePages : undefined, thisPage: output }
    : output;
}

async function openApi(agent: ReadyAgent, settings: Settings, name: string, config: OpenApi): Promise<void> {
  const path = `agents.${agent.id}.openapi.${name}`;
  let document: Node, entries: Map<string, Entry>;
  try {
    document = await readDocument(config);
    entries = entriesOf(document);
    if (entries.size === 0) throw new Error('it has no operations');
  } catch (cause) {
    throw new ConfigError(`${path}.document: cannot be used: ${reasonOf(cause)}`, { cause });
  }
  const base = baseOf(config, document, path);
  const { only, except = [], tools = {}, headers, secret, slashes, timeoutMs } = config;
  for (const [field, ids] of Object.entries({ only: only ?? [], except, tools: Object.keys(tools) })) {
    const stray = ids.find((id) => !entries.has(id));
    if (stray !== undefined) throw unknownOperation(stray, entries, `${path}.${field}`);
  }

  const api: Api = {
    operation(id, at) {
      const entry = entries.get(id);
      if (!entry) throw unknownOperation(id, entries, at);
      try {
        return operationOf(document, entry, config, base);
      } catch (cause) {
        const where = cause instanceof Unsupported ? at : `${path}.document`;
        throw new ConfigError(
          `${where}: "${id}" (${entry.method} ${entry.path}) cannot be used: ${reasonOf(cause)}`,
          { cause },
        );
      }
    },
    settingsOf: (id) => (Object.hasOwn(tools, id) && tools[id]) || {},
    isRead: ({ id, method }) =>
      (api.settingsOf(id).risk ?? (/^(GET|HEAD)$/.test(method) && 'read')) === 'read',
    request(operation, input) {
      const request = requestOf(operation, input, slashes);
      const rival = rivalFor(operation, request.url, entries.values());
      if (rival)
        throw new InputError(`With these values the path is that of another operation, ${rival.path}.`);
      return request;
    },
  };

  const spellings = Map.groupBy(entries.keys(), plainId);

  function add(id: string): void {
    const field = `openapi.${name}.tools.${id}`;
    const at = `${path}.tools.${id}`;
    const operation = api.operation(id, only ? `${path}.only` : at);
    const { pick, preview, undo: _undo, ...own } = api.settingsOf(id);
    const undo = undoOf(api, operation, `${at}.undo`);
    const kept = pick && [...pick, ...(undo?.needs?.({}) ?? [])];
    const tool = qualifiedName(name, spellings.get(plainId(id))?.length === 1 ? plainId(id) : id);
    const definition = httpTool(
      {
        description: descriptionOf(operation),
        label: labelFor(operation),
        timeoutMs,
        ...own,
        risk: api.isRead(operation) ? 'read' : 'write',
        input: operation.input,
        preview: typeof preview === 'function' ? preview : undefined,
      },
      { tool, headers, secret, settings },
      {
        request: (input) => api.request(operation, input),
        pick: kept,
        read: withPaging,
        preview: previewOf(api, operation, `${at}.preview`),
        undo,
      },
    );
    const topics = [operation.node.tags ?? []].flat().map(String);
    const ready = addTool(
      agent,
      tool,
      definition,
      { source: 'http', needsSignIn: !only, catalogue: { name, topics } },
      field,
    );
    ready.schema = withLongIntegers(ready.schema);
  }

  const leftOut: string[] = [];
  for (const id of new Set(only ?? entries.keys())) {
    try {
      if (!except.includes(id)) add(id);
    } catch (error) {
      const isWanted = only || Object.hasOwn(tools, id);
      if (isWanted || !((error as Error).cause instanceof Unsupported)) throw error;
      leftOut.push(id);
    }
  }
  if (leftOut.length > 0)
    settings.log('info', 'Operations that a model cannot call, such as uploads, are left out.', {
      agent: agent.id,
      api: name,
      leftOut,
    });
}

export const open: OpenTools = async (agent, { settings }) => {
  for (const [name, config] of Object.entries(agent.definition.openapi ?? {}))
    await openApi(agent, settings, name, config);
};
