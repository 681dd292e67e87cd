import { text } from 'node:stream/consumers';
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { HandoverList } from '@agent-run/protocol';
import { Webhook } from 'standardwebhooks';
import { vi } from 'vitest';
import type { Agent, Config } from '../../core/config/types.ts';
import { setUp } from '../../testing/gateway.ts';
import { listen } from '../../testing/listen.ts';
import { call, scriptedModel } from '../../testing/model.ts';

export const webhookSecret = `whsec_${Buffer.from('a key that only tests use, 0123').toString('base64')}`;
export const asked = { question: 'Do you ship to Iceland?', contact: 'ada@example.com' };

export interface Received {
  headers: IncomingHttpHeaders;
  body: string;
}

/** What Standard Webhooks' own library makes of a request. It throws if the signature is wrong. */
export const verified = ({ body, headers }: Received, secret = webhookSecret): any =>
  new Webhook(secret).verify(body, headers as Record<string, string>);

export async function receiver(reply: (response: ServerResponse, n: number) => unknown = (r) => r.end()) {
  const requests: Received[] = [];
  const origin = await listen((request, response) => {
    void text(request).then((body) => reply(response, requests.push({ headers: request.headers, body })));
  });
  const nth = (n: number): Promise<Received> => eventually(() => requests[n - 1]);
  return { url: `${origin}/hooks/PRIVATE-path`, requests, nth };
}

export const eventually = <Value>(look: () => Value | Promise<Value>) =>
  vi.waitUntil(look, { timeout: 10_000, interval: 20 });

/** A public agent whose model hands over whenever it is written to, unless it is greeted. */
export async function helpDesk(
  agent: Partial<Agent>,
  config: Partial<Config> = {},
  proposed: object = asked,
) {
  const model = scriptedModel(({ prompt }) => {
    const last = prompt.at(-1);
    if (last?.role !== 'user') return 'Thank you.';
    return JSON.stringify(last).includes('Hello') ? 'Hello there.' : call('hand_over', proposed);
  });
  const setup = await setUp({ model, access: 'public', ...agent }, config);
  const operator = await setup.as({ user: 'olga', roles: ['operator'] });
  const list = async (query = '', staff = operator): Promise<HandoverList> =>
    (await staff.request('GET', `/v1/admin/handovers${query}`)).body as HandoverList;
  async function handOver(input?: object) {
    const visitor = await setup.visitor();
    await visitor.send('A person, please');
    await visitor.approve({ input });
    return visitor;
  }
  return { ...setup, model, operator, list, handOver };
}
