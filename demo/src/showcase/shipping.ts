// An agent whose tools are declared and not written: one is an HTTP API, and the other a remote agent.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import { getRequestListener } from '@hono/node-server';
import type { Agent } from 'agent-run/gateway';
import type { Hono } from 'hono';
import { createRuleModel } from '../model/model.ts';
import { findQuantity } from '../model/reading/quantity.ts';
import { latestExchange, type Call, type SettledCall } from '../model/transcript.ts';

function report({ tool, outcome }: SettledCall): string {
  if (outcome.state === 'failed') return `That did not work. ${outcome.reason}`;
  if (outcome.state !== 'done') return 'That was not approved, so nothing was done.';
  const output = outcome.output as Record<string, any>;
  if (tool === 'book_pickup')
    return `Pickup **${output.booking}** is booked for $${output.price}.${outcome.cite}`;
  const [cheapest] = (output.data[0].quotes as { service: string; price: number }[]).toSorted(
    (a, b) => a.price - b.price,
  );
  return `${cheapest?.service} is the cheapest, at $${cheapest?.price} a parcel.${outcome.cite}`;
}

function respond(prompt: LanguageModelV4Prompt, mayCall: boolean): Call[] | string {
  const { text, last } = latestExchange(prompt);
  if (last) return report(last);
  const parcels = /\d\s+parcels?/i.test(text) && findQuantity(text.toLowerCase());
  if (mayCall && parcels) return [{ tool: 'book_pickup', input: { parcels } }];
  if (mayCall && /ship|send|cost|route/i.test(text))
    return [{ tool: 'plan_route', input: { message: text } }];
  return 'I did not understand that. Ask what shipping to a city costs, or say “Book a pickup for 12 parcels”.';
}

/** Starts the partners' server on loopback. Its code loads on the first request, so that the demo starts as quickly. */
export async function startShipping(
  secret: string,
  model?: string,
): Promise<{ agent: Agent; close(): void }> {
  let partners: Promise<Hono> | undefined;
  const server = createServer(
    getRequestListener(async (request) => {
      partners ??= import('./partners.ts').then(({ createPartners }) => createPartners(origin, secret));
      return (await partners).fetch(request);
    }),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const origin: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const agent: Agent = {
    title: 'Dispatcher',
    instructions: 'You arrange shipping for Copperline, a shop that sells coffee gear.',
    model: model ?? createRuleModel({ respond }),
    tools: {
      plan_route: {
        description: "Asks the courier's own agent what shipping to a city costs.",
        label: "Ask the courier's agent",
        // The partner is part of this process, so no text leaves it. A real one would be a write.
        risk: 'read',
        a2a: { url: origin },
      },
      book_pickup: {
        description: 'Books a van.',
        input: {
          type: 'object',
          properties: { parcels: { type: 'integer', minimum: 1 } },
          required: ['parcels'],
        },
        label: 'Book a pickup for {parcels} parcels',
        idempotent: true,
        http: {
          url: `${origin}/pickups`,
          preview: `${origin}/pickups/quote`,
          undo: { kind: 'restore', url: `${origin}/pickups/{booking}/cancel` },
        },
      },
    },
  };
  return { agent, close: () => server.close().closeAllConnections() };
}
