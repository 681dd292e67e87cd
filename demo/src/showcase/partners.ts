// Two services that stand for other companies' servers: a courier's HTTP API, and an agent that speaks A2A.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
  type AgentExecutor,
  type ExecutionEventBus,
} from '@a2a-js/sdk/server';
import { Hono } from 'hono';
import { verify } from 'hono/jwt';
import { streamSSE } from 'hono/streaming';

const kilometres: Record<string, number> = {
  amsterdam: 60,
  berlin: 610,
  london: 320,
  madrid: 1420,
  paris: 370,
  seoul: 8600,
};
const services = [
  { service: 'Economy', base: 6, perKm: 0.004, kmPerDay: 300 },
  { service: 'Standard', base: 9, perKm: 0.007, kmPerDay: 900 },
  { service: 'Express', base: 18, perKm: 0.012, kmPerDay: 4500 },
];

function say(bus: ExecutionEventBus, taskId: string, contextId: string, state: string, text?: string): void {
  const message = text && { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] };
  bus.publish(
    AgentEvent.statusUpdate(
      TaskStatusUpdateEvent.fromJSON({
        taskId,
        contextId,
        status: { state: `TASK_STATE_${state}`, message },
      }),
    ),
  );
}

const planner: AgentExecutor = {
  async execute({ taskId, contextId, task, userMessage }, bus) {
    bus.publish(
      AgentEvent.task(
        task ?? Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } }),
      ),
    );
    const asked = JSON.stringify(userMessage.parts).toLowerCase();
    const [city, km] = Object.entries(kilometres).find(([name]) => asked.includes(name)) ?? [];
    if (!city || !km)
      return say(
        bus,
        taskId,
        contextId,
        'INPUT_REQUIRED',
        'To which city? We serve Amsterdam, Berlin, London, Madrid, Paris and Seoul.',
      );

    say(bus, taskId, contextId, 'WORKING', 'Comparing services');
    const add = (artifactId: string, part: object, append = false): void =>
      bus.publish(
        AgentEvent.artifactUpdate(
          TaskArtifactUpdateEvent.fromJSON({
            taskId,
            contextId,
            append,
            artifact: { artifactId, parts: [part] },
          }),
        ),
      );
    const quotes = services.map(({ service, base, perKm, kmPerDay }) => ({
      service,
      price: Math.round(base + perKm * km),
      days: Math.ceil(km / kmPerDay),
    }));
    for (const [index, { service, price }] of quotes.entries()) {
      await sleep(400);
      add('notes', { text: `- ${service} costs $${price} a parcel.\n` }, index > 0);
    }
    add('quotes', { data: { quotes } });
    say(bus, taskId, contextId, 'COMPLETED');
  },
  cancelTask: async (taskId, bus) => say(bus, taskId, '', 'CANCELED'),
};

export function createPartners(origin: string, secret: string): Hono {
  const card = AgentCard.fromJSON({
    name: 'Route planner',
    capabilities: { streaming: true },
    supportedInterfaces: [{ url: `${origin}/a2a`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  });
  const rpc = new JsonRpcTransportHandler(new DefaultRequestHandler(card, new InMemoryTaskStore(), planner));
  const pickups = new Map<string, { booking: string; parcels: number; price: number }>();
  const priceOf = (parcels: number): number => 5 + 2 * parcels;

  return new Hono()
    .get('/.well-known/agent-card.json', (c) => c.json(AgentCard.toJSON(card) as object))
    .post('/a2a', async (c) => {
      const reply = await rpc.handle(await c.req.text(), new ServerCallContext({ requestedVersion: '1.0' }));
      if (!(Symbol.asyncIterator in reply)) return c.json(reply as object);
      return streamSSE(c, async (stream) => {
        for await (const event of reply) await stream.writeSSE({ data: JSON.stringify(event) });
      });
    })
    .use('/pickups/*', async (c, next) => {
      const identity = await verify(c.req.header('Agent-Run-Identity') ?? '', secret, {
        alg: 'HS256',
        aud: origin,
      }).catch(() => undefined);
      return identity ? next() : c.json({ message: 'The request is not from the gateway.' }, 401);
    })
    .post('/pickups/quote', async (c) => {
      const { parcels } = await c.req.json<{ parcels: number }>();
      return parcels > 50
        ? c.json({ message: 'A van takes 50 parcels at most.' }, 422)
        : c.json({ price: `$${priceOf(parcels)}`, day: 'The next working day' });
    })
    .post('/pickups', async (c) => {
      const { parcels } = await c.req.json<{ parcels: number }>();
      const key = c.req.header('Idempotency-Key') ?? randomUUID();
      pickups.set(
        key,
        pickups.get(key) ?? {
          booking: `P-${randomUUID().slice(0, 6).toUpperCase()}`,
          parcels,
          price: priceOf(parcels),
        },
      );
      return c.json(pickups.get(key));
    })
    .post('/pickups/:booking/cancel', (c) => {
      const [key] = [...pickups].find(([, { booking }]) => booking === c.req.param('booking')) ?? [];
      return key && pickups.delete(key)
        ? c.json({})
        : c.json({ message: 'The courier has no such booking any more.' }, 404);
    });
}
