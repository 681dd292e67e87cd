import { addTool, type Settings } from '../../core/settings/settings.ts';
import type { LookupContext, Tool } from '../../core/config/types.ts';
import { ConfigError, FaultError } from '../../core/util/errors.ts';
import { digest, isRecord, toJson } from '../../core/util/json.ts';
import { faultOf, neverConnected } from '../../core/tools/faults.ts';
import type { OpenTools } from '../../core/extension.ts';
import { signClaims } from '../../core/identity/tokens.ts';
import { outputOf } from '../../shared/http/reply.ts';
import { fieldsIn, fillUrl, withQuery } from '../../shared/http/url.ts';
import { extended } from '../../core/tools/context.ts';
import type { HttpTool } from './config.ts';

const identitySeconds = 60;

interface Request {
  url: URL;
  method: string;
  body?: unknown;
  idempotencyKey?: string;
}

function toolOf(
  name: string,
  { http, ...declared }: HttpTool,
  secret: string,
  { limits, log }: Settings,
): Tool {
  async function call(
    { url, method, body, idempotencyKey }: Request,
    { user, signal }: LookupContext,
  ): Promise<unknown> {
    // Its audience is the backend, so it is of no use at the gateway or at another backend.
    const claims = {
      sub: user.id,
      aud: url.origin,
      iss: 'agent-run',
      site: user.site,
      roles: user.roles,
      visitor: user.visitor,
      tool: name,
    };
    const headers = new Headers({ Accept: 'application/json', ...http.headers });
    headers.set('Agent-Run-Identity', await signClaims(claims, secret, identitySeconds));
    if (idempotencyKey) headers.set('Idempotency-Key', idempotencyKey);
    if (body !== undefined) headers.set('Content-Type', 'application/json');
    try {
      const response = await fetch(url, {
        method,
        headers,
        signal,
        redirect: 'manual',
        body: body === undefined ? undefined : toJson(body),
      });
      const patienceMs = declared.risk === 'read' ? (declared.timeoutMs ?? limits.toolMs) : -1;
      return await outputOf(response, limits.outputBytes, patienceMs);
    } catch (error) {
      // A write that never left is known not to have happened. A read is left to be tried again.
      const known =
        declared.risk !== 'read' && !declared.idempotent && neverConnected(error)
          ? new FaultError(faultOf(error), { cause: error })
          : error;
      if (known instanceof FaultError)
        log('warn', 'An HTTP tool was not carried out.', {
          tool: name,
          origin: url.origin,
          error: known.cause,
        });
      throw known;
    }
  }

  const { url: template, method = 'POST', preview, undo } = http;
  const inQuery = method === 'GET' || method === 'DELETE';
  return {
    ...declared,
    run(input, context) {
      const url = fillUrl(template, input);
      const request = inQuery ? { url: withQuery(url, template, input) } : { url, body: input };
      return call({ ...request, method, idempotencyKey: context.idempotencyKey }, context);
    },
    preview(input, context) {
      // Nobody is asked to approve a call that cannot be made.
      fillUrl(template, input);
      return preview
        ? call({ url: fillUrl(preview, input), method: 'POST', body: input }, context)
        : declared.preview?.(input, context);
    },
    undo: undo
      ? {
          kind: undo.kind,
          label: undo.label,
          run({ input, output }, context) {
            const url = fillUrl(undo.url, { ...input, ...(isRecord(output) && output) });
            const { thread, step } = extended(context);
            return call(
              {
                url,
                method: 'POST',
                body: { input, output },
                idempotencyKey: digest([thread, step, 'undo']),
              },
              context,
            );
          },
        }
      : declared.undo,
  };
}

export const open: OpenTools = (agent, { settings }) => {
  for (const [name, tool] of Object.entries(agent.definition.tools ?? {})) {
    if (!('http' in tool)) continue;
    const path = `agents.${agent.id}.tools.${name}.http`;
    const secret = tool.http.secret ?? settings.defaultSite.secrets[0];
    if (!secret)
      throw new ConfigError(
        `${path}.secret: is needed to sign the user's identity. Set it, or AGENT_RUN_SECRET`,
      );
    const { required } = addTool(agent, name, toolOf(name, tool, secret, settings), { source: 'http' }).schema
      .json;
    for (const key of ['url', 'preview'] as const) {
      const stray = fieldsIn(tool.http[key] ?? '').find(
        (field) => !Array.isArray(required) || !required.includes(field),
      );
      if (stray)
        throw new ConfigError(
          `${path}.${key}: {${stray}} is not a required field of the input. Add it to the schema's "required"`,
        );
    }
  }
};
