import { afterEach, describe, expect, inject, it, vi } from 'vitest';
import { derivedWebhookSecret } from './secret.ts';
import { lastingDatabase, secret, setUp, spyTool } from '../../testing/gateway.ts';
import { call, scriptedModel } from '../../testing/model.ts';
import { asked, eventually, helpDesk, receiver, verified, webhookSecret } from './testing.ts';

const consoleUrl = 'https://agent.example/console';
const inbox = `${consoleUrl}#view=inbox`;

afterEach(() => vi.useRealTimers());
const skip = (ms) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true });

const deliveryOnce = (list, holds) =>
  eventually(async () => {
    const { delivery } = (await list()).handovers[0];
    return holds(delivery) && delivery;
  });

describe("a hand-over's webhook", () => {
  it('is signed with each secret, and holds what was approved and no more', async () => {
    const { url, nth } = await receiver();
    const older = `whsec_${'A'.repeat(32)}`;
    const handover = { url, secret: [webhookSecret, older], headers: { 'x-key': 'k' } };
    const { handOver, list } = await helpDesk({ handover }, { consoleUrl });
    await handOver({ ...asked, question: 'アイスランドへ送れますか？', conversation: true });
    const request = await nth(1);
    const { id } = (await list()).handovers[0];
    expect(request.headers).toMatchObject({ 'webhook-id': id, 'x-key': 'k' });
    expect(verified(request)).toEqual({
      type: 'handover.created',
      timestamp: expect.stringMatching(/^\d{4}-.+Z$/),
      data: {
        id,
        site: 'default',
        agent: 'main',
        question: 'アイスランドへ送れますか？',
        contact: asked.contact,
        conversation: [{ role: 'user', text: 'A person, please' }],
        inbox,
      },
    });
    expect(verified(request, older).data.id).toBe(id);
    await deliveryOnce(list, ({ state }) => state === 'delivered');
  });

  it('goes on after a restart under the same id, with a secret that signs no token', async () => {
    const db = await lastingDatabase();
    const { url, nth, requests } = await receiver((response, n) =>
      response.writeHead(n === 1 ? 503 : 204, { 'retry-after': '600' }).end(),
    );
    const first = await helpDesk({ handover: { url } }, { db });
    await first.handOver();
    const failed = await deliveryOnce(first.list, ({ cause }) => cause);
    expect(failed).toMatchObject({ state: 'pending', attempts: 1, cause: 'The receiver answered 503.' });
    expect(failed.nextAt - Date.now()).toBeGreaterThan(590_000);
    expect(JSON.stringify(first.logs)).not.toMatch(/PRIVATE|ada@/);
    await first.gateway.close();

    skip(601_000);
    const { list } = await helpDesk({ handover: { url } }, { db });
    const again = await nth(2);
    expect([again.body, again.headers['webhook-id']]).toEqual([
      requests[0].body,
      requests[0].headers['webhook-id'],
    ]);
    expect(verified(again, derivedWebhookSecret(secret, url)).data).not.toHaveProperty('conversation');
    expect(() => verified(again, derivedWebhookSecret(secret, `${url}2`))).toThrow('No matching signature');
    expect(await deliveryOnce(list, ({ state }) => state === 'delivered')).toEqual({
      state: 'delivered',
      attempts: 2,
    });
  });

  it('waits longer after each failure, follows no redirect, and stops at a 410 until it is asked', async () => {
    const elsewhere = await receiver();
    const { url } = await receiver((response, n) =>
      n === 2
        ? response.destroy()
        : response.writeHead([307, 0, 410, 200][n - 1], { location: elsewhere.url }).end(),
    );
    const { handOver, list, operator } = await helpDesk({ handover: { url } });
    await handOver();
    const first = await deliveryOnce(list, ({ cause }) => cause?.includes('307'));
    expect(first.nextAt - Date.now()).toBeLessThanOrEqual(10_000);
    const now = `/v1/admin/handovers/${(await list()).handovers[0].id}/delivery`;
    await operator.request('POST', now);
    const asked2 = Date.now();
    const second = await deliveryOnce(list, ({ cause }) => cause.includes('could not be reached'));
    expect(second.nextAt - asked2).toBeGreaterThanOrEqual(10_000);
    skip(21_000);
    expect(await deliveryOnce(list, ({ state }) => state === 'refused')).not.toHaveProperty('nextAt');
    await operator.request('POST', now);
    await deliveryOnce(list, ({ state }) => state === 'delivered');
    expect(elsewhere.requests).toEqual([]);
  });

  it('holds up no shutdown, and is not lost to one', async () => {
    const db = await lastingDatabase();
    const { url, nth } = await receiver((response, n) => n > 1 && response.end());
    const { handOver, gateway } = await helpDesk({ handover: { url, secret: webhookSecret } }, { db });
    await handOver();
    await nth(1);
    await gateway.close();
    skip(11_000);
    await helpDesk({ handover: { url, secret: webhookSecret } }, { db });
    expect(verified(await nth(2)).data).toMatchObject(asked);
  });

  it('is not sent again once its visitor is erased', async () => {
    const { url, nth, requests } = await receiver((response) => response.writeHead(500).end());
    const { handOver, list } = await helpDesk({ handover: { url } });
    const erased = await handOver({ ...asked, question: 'Erased' });
    await deliveryOnce(list, ({ cause }) => cause);
    await erased.request('DELETE', '/v1/me');
    skip(11_000);
    await handOver();
    await nth(2);
    await deliveryOnce(list, ({ cause }) => cause);
    expect(requests.map(({ body }) => JSON.parse(body).data.question)).toEqual(['Erased', asked.question]);
  });

  it.runIf(inject('postgres'))('is sent once by several instances that all look for it', async () => {
    const db = await lastingDatabase();
    const { url, requests } = await receiver((response) => setTimeout(() => response.end(), 300));
    const agent = { handover: { url, visitors: { perAddress: 24 } } };
    const desks = await Promise.all([1, 2, 3].map(() => helpDesk(agent, { db })));
    await Promise.all(Array.from({ length: 24 }, (_, n) => desks[n % 3].handOver()));
    await eventually(async () =>
      (await desks[0].list('?limit=24')).handovers.every(({ delivery }) => delivery.state === 'delivered'),
    );
    expect(requests).toHaveLength(24);
    expect(new Set(requests.map(({ headers }) => headers['webhook-id'])).size).toBe(24);
  });
});

describe("an approval's webhook", () => {
  async function desk(url, db) {
    const tools = { refund: spyTool({ approver: 'finance', label: 'Refund {order}' }) };
    const model = scriptedModel(({ prompt }) =>
      prompt.length > 2 ? 'Done.' : call('refund', { order: 'PRIVATE' }),
    );
    const setup = await setUp(
      { model, tools, approvalWebhook: { url, secret: webhookSecret } },
      { consoleUrl, db },
    );
    const staff = await setup.as({ user: 'fay', roles: ['finance'] });
    const waiting = async () => (await staff.request('GET', '/v1/admin/approvals')).body.approvals;
    return { ...setup, waiting };
  }

  it('is stored with the request, says little, and is dropped once nothing waits', async () => {
    const db = await lastingDatabase();
    const { url, nth, requests } = await receiver();
    const down = await receiver((response) => response.writeHead(500).end());
    const first = await desk(down.url, db);
    const [kept, withdrawn] = [first.user, first.user.fresh()];
    const [{ id }] = (await kept.send()).approvals;
    await withdrawn.do({ type: 'withdraw', approval: (await withdrawn.send()).approvals[0].id });
    expect(await first.waiting()).toMatchObject([{ delivery: { state: 'pending' } }]);
    await first.gateway.close();

    skip(11_000);
    const { waiting } = await desk(url, db);
    expect(verified(await nth(1))).toEqual({
      type: 'approval.requested',
      timestamp: expect.any(String),
      data: {
        id,
        site: 'default',
        agent: 'main',
        tool: 'refund',
        role: 'finance',
        expiresAt: expect.any(String),
        inbox,
      },
    });
    await eventually(async () => (await waiting())[0].delivery.state === 'delivered');
    expect(requests).toHaveLength(1);
  });
});

const url = 'https://desk.example/hook';
const base64 = (text) => Buffer.from(text).toString('base64');

it.each([
  [{ handover: { url, secret: `whsec_${base64(secret)}` } }, {}, /handover\.secret: also signs tokens/],
  [{ handover: { url, secret: webhookSecret } }, { secret: webhookSecret.slice(6) }, /also signs tokens/],
  [{ handover: { url } }, { secret: undefined }, /handover\.secret: is missing/],
  [{ handover: { url, secret: 'hunter2' } }, {}, /handover\.secret\.0: must be "whsec_"/],
  [{ handover: { url: undefined, secret: webhookSecret } }, {}, /handover\.url: is missing/],
  [{ handover: { uri: url } }, {}, /handover\.uri: is not a setting/],
  [{ approvalWebhook: { url } }, {}, /^consoleUrl: is missing/],
])('refuses to start with %j', async (agent, config, message) => {
  await expect(helpDesk(agent, config)).rejects.toThrow(message);
});
