import { text } from 'node:stream/consumers';
import type { IncomingHttpHeaders } from 'node:http';
import type { Agent, Config, OpenApi } from '../../index.ts';
import { setUp } from '../../testing/gateway.ts';
import { listen } from '../../testing/listen.ts';
import { call, scriptedModel } from '../../testing/model.ts';

export interface Seen {
  /** Such as "GET /tickets/1". */
  line: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export type Respond = (request: Seen) => unknown;

/** An API on loopback. It answers with JSON, unless `respond` gives a `Response`. */
export async function serveApi(respond: Respond = () => ({})) {
  const seen: Seen[] = [];
  const origin = await listen(async (request, response) => {
    const one = {
      line: `${request.method} ${request.url}`,
      headers: request.headers,
      body: await text(request),
    };
    seen.push(one);
    const given = respond(one);
    const reply = given instanceof Response ? given : Response.json(given);
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  return { origin, seen, lines: () => seen.map(({ line }) => line) };
}

export const documentOf = (paths: object, more?: object): object => ({ openapi: '3.0.3', paths, ...more });

/** A gateway with the API `app`, whose model makes the call that it is given to `make`. */
export async function withApi(api: OpenApi, respond?: Respond, agent?: Agent, config?: Partial<Config>) {
  const served = await serveApi(respond);
  const next: ReturnType<typeof call>[] = [];
  const model = scriptedModel(() => next.shift() ?? 'Done.');
  const setup = await setUp(
    { model, openapi: { app: { baseURL: served.origin, ...api } }, ...agent },
    config,
  );
  const make = (id: string, input?: unknown, user = setup.user) => {
    next.push(call(`app__${id}`, input));
    return user.send();
  };
  const specOf = async (id: string): Promise<any> => {
    await setup.user.fresh().send();
    return model.requests.at(-1)?.tools?.find(({ name }) => name === `app__${id}`);
  };
  return { ...setup, ...served, model, make, specOf };
}
