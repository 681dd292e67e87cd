import type { Fault } from '@agent-run/protocol';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { BackendRequest } from './types.ts';
import { extended } from '../../core/tools/context.ts';
import { neverConnected, toolUnauthorized } from '../../shared/faults.ts';
import { FaultError } from '../../core/util/errors.ts';
import { keyHider, headersFor } from '../../shared/headers.ts';
import { head } from '../../core/util/json.ts';
import type { BackendConfig } from './config.ts';

const unreachable: Fault = {
  kind: 'network',
  code: 'backend_unreachable',
  message: 'The assistant could not be reached. Try again in a moment.',
};

/** LangGraph wraps each token in a kilobyte or two, and repeats its whole state after each node. */
const wrapping = 8;

/** A redirect or a 4xx comes before any work. After a 5xx, which a proxy may have made, nobody knows. */
async function refusalOf({ status, headers, body }: Response): Promise<Error> {
  const first = status >= 400 && (await body?.getReader().read())?.value;
  const said = first ? head(new TextDecoder().decode(first), 500) : '';
  const cause = new Error(
    `The backend answered ${status} with "${headers.get('Content-Type')}", and not with an event stream. ${said}`,
  );
  if (status < 300 || status >= 500 || status === 408) return cause;
  return new FaultError(status === 401 || status === 403 ? toolUnauthorized : unreachable, { cause });
}

/** Makes the request, once, and gives the JSON of each server-sent event. */
export async function* post(
  config: BackendConfig,
  json: object,
  { caller, limits }: BackendRequest,
): AsyncGenerator {
  const headers = new Headers(await headersFor(config.headers, caller));
  headers.set('Content-Type', 'application/json');
  headers.set('Accept', 'text/event-stream');
  const hideKeys = keyHider(headers);
  const over = new AbortController();
  const silence = setTimeout(
    () => over.abort(new Error('The backend was silent for longer than limits.idleMs.')),
    limits.idleMs,
  );
  try {
    const response = await fetch(config.url, {
      method: 'POST',
      headers,
      body: JSON.stringify(json),
      redirect: 'manual',
      signal: AbortSignal.any([caller.signal, over.signal]),
    }).catch((cause: unknown) => {
      throw neverConnected(cause) ? new FaultError(unreachable, { cause }) : cause;
    });
    if (!response.ok || !response.body || !/event-stream/i.test(response.headers.get('Content-Type') ?? ''))
      throw await refusalOf(response);

    let room = wrapping * limits.outputBytes;
    const watch = new TransformStream<string, string>({
      transform(chunk, controller) {
        silence.refresh();
        if ((room -= chunk.length) < 0)
          throw new Error('The backend sent more than limits.outputBytes allows.');
        controller.enqueue(chunk);
      },
    });
    const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(watch);
    for await (const { data } of text.pipeThrough(new EventSourceParserStream())) {
      if (data === '[DONE]') yield { type: 'done' };
      else if (data) yield extended(caller).hide(hideKeys(JSON.parse(data)));
    }
  } catch (error) {
    throw hideKeys(error);
  } finally {
    clearTimeout(silence);
    over.abort();
  }
}
