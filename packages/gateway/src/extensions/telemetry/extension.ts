import { z } from 'zod';
import { fields } from '../../core/config/fields.ts';
import type { Extension } from '../../core/extension.ts';
import { isTracing } from '../../shared/tracing.ts';

const telemetryConfig = fields({
  /** Puts instructions, messages and tools' inputs and outputs into the spans. Default: `false`. */
  content: z.boolean().optional(),
});
export type TelemetryConfig = z.input<typeof telemetryConfig>;

declare module '../../core/config/types.ts' {
  interface Config {
    /** Settings of OpenTelemetry traces. */
    telemetry?: TelemetryConfig;
  }
}

/** OpenTelemetry spans, in a process that has registered an SDK. */
export const telemetry: Extension = {
  config: { gateway: { telemetry: telemetryConfig } },
  observe: {
    worker: () => (isTracing() ? import('./spans.ts').then(({ Tracing }) => new Tracing()) : undefined),
    callerOf: (headers) =>
      isTracing() ? import('./propagation.ts').then(({ callerOf }) => callerOf(headers)) : undefined,
  },
};
