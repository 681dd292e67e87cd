/** The API's proxy, and behind it the SDK's provider. */
interface Registered {
  getDelegate?(): { forceFlush?(): Promise<void> };
}

/** Nothing, unless an OpenTelemetry SDK is registered. Every copy of the API keeps it here, so asking loads nothing. */
export const tracerProvider = (): Registered | undefined =>
  (Reflect.get(globalThis, Symbol.for('opentelemetry.js.api.1')) as { trace?: Registered } | undefined)
    ?.trace;

export const isTracing = (): boolean => !!tracerProvider();
