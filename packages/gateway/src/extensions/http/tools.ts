import type { OpenTools } from '../../core/extension.ts';
import { addTool } from '../../core/settings/settings.ts';
import { toSchema } from '../../core/tools/schema.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { isRecord } from '../../core/util/json.ts';
import { jsonBody, type Request } from '../../shared/http/request.ts';
import {
  changedFields,
  checkRestorable,
  httpTool,
  valuesBefore,
  type Requests,
} from '../../shared/http/tool.ts';
import { fieldsIn, fillUrl, withQuery } from '../../shared/http/url.ts';
import type { HttpConfig, HttpTool } from './config.ts';

type Address = Pick<HttpConfig, 'url' | 'method'>;

const hasBody = (method?: string): boolean => method !== 'GET' && method !== 'DELETE';

/** `values` fill the URL, and `rest` is the query or the body. */
function requestTo({ url: template, method = 'POST' }: Address, values: unknown, rest?: unknown): Request {
  const url = fillUrl(template, values);
  return hasBody(method)
    ? { method, url, ...jsonBody(rest) }
    : { method, url: withQuery(url, template, rest) };
}

function undoOf({ http, input: schema }: HttpTool, path: string): Requests['undo'] {
  const { undo } = http;
  if (!undo) return undefined;
  const { url = http.url, method = undo.url ? 'POST' : http.method } = undo;
  if (undo.url || undo.input) {
    return {
      ...undo,
      needsBefore: !!undo.input,
      needs: (input) => fieldsIn(undo.url ?? '').filter((field) => input[field] === undefined),
      request({ input, output, before }) {
        const own = undo.input?.({ input, output, before });
        const values = Object.assign({}, ...[input, undo.url && output, own].filter(isRecord)) as unknown;
        return requestTo({ url, method }, values, own ?? (hasBody(method) ? { input, output } : {}));
      },
    };
  }
  if (!http.preview)
    throw new ConfigError(
      `${path}.undo: needs a "url", or else a "preview" that gives the values to put back`,
    );
  const inputSchema = toSchema(schema);
  const changed = (input: object, before: unknown): string[] =>
    changedFields(method, input, inputSchema.json, before).filter((field) => !fieldsIn(url).includes(field));
  return {
    ...undo,
    needsBefore: true,
    restore: {
      sent: (input) => input,
      fields: changed,
      check: (input, before) =>
        checkRestorable(changed(input, before), before, inputSchema, (old) => ({ ...input, ...old })),
    },
    request({ input, before }) {
      const old = { ...input, ...valuesBefore(changed(input, before), before) };
      return requestTo({ url, method }, old, old);
    },
  };
}

export const open: OpenTools = (agent, { settings }) => {
  for (const [name, tool] of Object.entries(agent.definition.tools ?? {})) {
    if (!('http' in tool)) continue;
    const { http, ...declared } = tool;
    const path = `agents.${agent.id}.tools.${name}.http`;
    const secret = http.secret ?? settings.defaultSite.secrets[0];
    if (!secret)
      throw new ConfigError(
        `${path}.secret: is needed to sign the user's identity. Set it, or AGENT_RUN_SECRET`,
      );
    const preview = typeof http.preview === 'string' ? { url: http.preview } : http.preview;
    const kept = http.pick && [...http.pick, ...fieldsIn(http.undo?.url ?? '')];
    const definition = httpTool(
      declared,
      { tool: name, headers: http.headers, secret, settings },
      {
        request: (input) => requestTo(http, input, input),
        pick: kept,
        preview: preview && {
          pick: preview.pick,
          // A GET reads the record as it is, and the new values in its query could act as filters.
          request: (input) => requestTo(preview, input, preview.method === 'GET' ? {} : input),
        },
        undo: undoOf(tool, path),
      },
    );
    const { required } = addTool(agent, name, definition, { source: 'http' }).schema.json;
    for (const [key, template] of Object.entries({ url: http.url, preview: preview?.url ?? '' })) {
      const stray = fieldsIn(template).find((field) => !Array.isArray(required) || !required.includes(field));
      if (stray)
        throw new ConfigError(
          `${path}.${key}: {${stray}} is not a required field of the input. Add it to the schema's "required"`,
        );
    }
  }
};
