import { trace } from '@opentelemetry/api';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { expect, it, onTestFinished, vi } from 'vitest';
import { exit } from './exit.ts';

it.each([0, 1])(
  'sends the spans that wait before the process ends, which a failure (%i) does not change',
  async (code) => {
    const order = [];
    const exporter = {
      export(spans, done) {
        setTimeout(() => (order.push(spans[0].name), done({ code })), 20);
      },
      shutdown: async () => {},
    };
    const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
    trace.setGlobalTracerProvider(provider);
    const ending = vi.spyOn(process, 'exit').mockImplementation((given) => order.push(given));
    onTestFinished(() => (trace.disable(), ending.mockRestore()));
    trace.getTracer('test').startSpan('last').end();
    await exit(3);
    expect(order).toEqual(['last', 3]);
  },
);
