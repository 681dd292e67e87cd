/** Whether an OpenTelemetry SDK is registered. Every copy of the API keeps it here, so asking loads nothing. */
export const isTracing = (): boolean =>
  !!(Reflect.get(globalThis, Symbol.for('opentelemetry.js.api.1')) as { trace?: unknown } | undefined)?.trace;
