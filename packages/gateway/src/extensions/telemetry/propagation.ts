// How a trace comes in with a request, is kept while a run waits, and goes out with a tool's requests.
import { subscribe } from 'node:diagnostics_channel';
import {
  context,
  createContextKey,
  isSpanContextValid,
  propagation,
  ROOT_CONTEXT,
  trace,
  type Context,
  type SpanContext,
} from '@opentelemetry/api';

type Carrier = Record<string, string>;

/** Only the span: baggage is the caller's own text, which is neither stored nor passed on. */
export function carrierOf(span: SpanContext): Carrier {
  const carrier: Carrier = {};
  propagation.inject(trace.setSpanContext(ROOT_CONTEXT, span), carrier);
  return carrier;
}

export const spanIn = (carrier: Carrier = {}): SpanContext | undefined =>
  trace.getSpanContext(propagation.extract(ROOT_CONTEXT, carrier));

/** Where the host traces its HTTP server, the request has a span of its own under the one that its headers name. */
export function callerOf(headers: Headers): Carrier | undefined {
  const [named, active] = [spanIn(Object.fromEntries(headers)), trace.getSpanContext(context.active())];
  const span = named && named.traceId !== active?.traceId ? named : active;
  return span && isSpanContextValid(span) ? carrierOf(span) : undefined;
}

const outgoing = createContextKey('agent-run: requests carry the trace');

/** Each `fetch` that is made in this context carries its trace. */
export const withOutgoing = (given: Context): Context => given.setValue(outgoing, true);

interface UndiciRequest {
  /** Names and values, in turn. */
  headers: unknown[];
  addHeader(name: string, value: string): unknown;
}

// Here and not where each kind of tool builds its headers, because an SDK's instrumentation of `fetch` adds the same
// ones without looking, and a doubled `traceparent` is void. It has subscribed earlier, so its headers are there by now.
subscribe('undici:request:create', (message) => {
  const active = context.active();
  const span = active.getValue(outgoing) ? trace.getSpanContext(active) : undefined;
  if (!span) return;
  const { request } = message as { request: UndiciRequest };
  const headers = Object.entries(carrierOf(span));
  const names = request.headers
    .filter((_, index) => index % 2 === 0)
    .map((name) => String(name).toLowerCase());
  if (headers.some(([name]) => names.includes(name))) return;
  for (const [name, value] of headers) request.addHeader(name, value);
});
