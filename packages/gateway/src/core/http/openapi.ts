import { z } from 'zod';
import manifest from '../../../../../package.json' with { type: 'json' };
import { callers, catalogue, type RouteDescription } from './catalogue.ts';
import { jsonSchemaOf } from '../tools/schema.ts';

const json = (schema: z.core.$ZodType): object => ({ 'application/json': { schema: jsonSchemaOf(schema) } });
const refusal = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

function replyOf({ reply, status }: RouteDescription): object | undefined {
  if (status === 204) return undefined;
  if (typeof reply !== 'object') return { [reply ?? 'application/json']: {} };
  return { 'application/x-ndjson': { schema: jsonSchemaOf(reply) }, 'text/event-stream': {} };
}

function operation(path: string, route: RouteDescription): object {
  const { who, summary, query, body, status = 200 } = route;
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query) : {};
  return {
    summary,
    description: [who]
      .flat()
      .map((each) => callers[each])
      .join(' '),
    security: who === 'anyone' ? [] : [{ token: [] }],
    parameters: [
      ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
        name,
        in: 'path',
        required: true,
        schema: { type: 'string' },
      })),
      ...Object.entries(properties).map(([name, schema]) => ({
        name,
        in: 'query',
        required: required.includes(name),
        schema,
      })),
    ],
    requestBody: body && { required: true, content: typeof body === 'string' ? { [body]: {} } : json(body) },
    responses: {
      [status]: { description: 'Done.', content: replyOf(route) },
      default: { $ref: '#/components/responses/refusal' },
    },
  };
}

type AddedRoutes = [key: string, load: () => Promise<RouteDescription>][];

/** The core's routes and the extensions', which this loads. */
export async function allRoutes(added: AddedRoutes): Promise<(readonly [string, RouteDescription])[]> {
  const loaded = await Promise.all(added.map(async ([key, load]) => [key, await load()] as const));
  return [...Object.entries(catalogue), ...loaded];
}

export async function describe(added: AddedRoutes): Promise<object> {
  const paths: Record<string, object> = {};
  for (const [key, route] of await allRoutes(added)) {
    const [method = '', path = ''] = key.split(' ');
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation(path, route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'agent-run gateway', version: manifest.version },
    // Relative, so that it is right under any mount path.
    servers: [{ url: '.' }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { refusal: { description: 'Refused, with the cause and the fix.', content: json(refusal) } },
    },
  };
}
