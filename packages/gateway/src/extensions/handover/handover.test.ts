import { readFileSync } from 'node:fs';
import { contactKind, openApprovals, tidyContact } from '@agent-run/protocol';
import { describe, expect, it } from 'vitest';
import { states, tempDatabase } from '../../testing/gateway.ts';
import { asked, eventually, helpDesk, receiver } from './testing.ts';

const conversationOf = async (staff, { id }) =>
  staff.request('GET', `/v1/admin/handovers/${id}/conversation`);

describe('a hand-over', () => {
  it('reaches the inbox only once it is approved, and as it was corrected', async () => {
    const { visitor, list } = await helpDesk({ handover: true });
    const guest = await visitor();
    expect(openApprovals(await guest.send())).toMatchObject([{ input: asked }]);
    expect(await list()).toEqual({ handovers: [], open: 0 });

    const input = { question: ' 배송되나요?\u0000 <b> ', contact: '０１０-1234-5678 ' };
    const sent = { question: '배송되나요?\u0000 <b>', contact: '010-1234-5678' };
    expect((await guest.approve({ input })).steps).toMatchObject([{ state: 'done', input: sent }]);
    const { handovers } = await list();
    expect(handovers).toMatchObject([{ ...sent, hasConversation: false, origin: { thread: guest.thread } }]);
    expect(handovers[0].delivery).toBeUndefined();
  });

  it("never takes the conversation on the model's word", async () => {
    const { handOver, list, model } = await helpDesk({ handover: {} }, {}, { ...asked, conversation: true });
    await handOver();
    expect((await list()).handovers).toMatchObject([{ ...asked, hasConversation: false }]);
    expect(model.heard().at(-1)).toMatch(/ada@example.com.*withConversation\W+false/);
    const { inputSchema } = model.requests[0].tools.find(({ name }) => name === 'hand_over');
    expect(Object.keys(inputSchema.properties)).toEqual(['question', 'contact']);
    expect(inputSchema.required).toEqual(['question']);
  });

  it('takes the conversation that the visitor agrees to, for operators alone and on record', async () => {
    const { visitor, list, operator, as } = await helpDesk({ handover: true });
    const guest = await visitor();
    await guest.send('Hello, my card is 4242');
    await guest.do({ type: 'send', text: 'Hello PRIVATE', edit: true });
    await guest.send('A person, please');
    await guest.approve({ input: { ...asked, conversation: true } });
    await guest.send('Hello again, later');

    const editor = await as({ user: 'ed', roles: ['editor'] });
    const seen = await list('', editor);
    const [handover] = seen.handovers;
    expect(handover).toMatchObject(asked);
    expect(JSON.stringify(seen)).not.toMatch(new RegExp(`PRIVATE|${guest.thread}`));
    expect((await conversationOf(editor, handover)).status).toBe(403);
    expect((await conversationOf(operator, handover)).body.conversation).toEqual([
      { role: 'user', text: 'Hello PRIVATE' },
      { role: 'assistant', text: 'Hello there.' },
      { role: 'user', text: 'A person, please' },
    ]);
    const trail = await operator.request('GET', '/v1/admin/audit');
    expect(trail.body.entries[0]).toMatchObject({ action: 'thread.opened', thread: guest.thread });
    expect(JSON.stringify(trail.body)).not.toContain(asked.contact);
  });

  it('is not sent without a way to reply', async () => {
    const { visitor, list } = await helpDesk({ handover: true }, {}, { ...asked, contact: 'unknown' });
    const guest = await visitor();
    const [{ id, input }] = openApprovals(await guest.send());
    expect(input).toEqual({ question: asked.question });
    const refused = await guest.command({
      type: 'approve',
      approval: id,
      input: { ...asked, contact: 'ada@' },
    });
    expect(refused.body.error.message).toBe('contact: must be an email address or a phone number');
    expect(states(await guest.approve())).toEqual(['hand_over failed']);
    expect((await list()).open).toBe(0);
  });

  it("is held to the visitors' rate, which a new token does not reset", async () => {
    const { handOver, visitor, list } = await helpDesk({ handover: { visitors: { perAddress: 2 } } });
    await handOver();
    await handOver();
    expect((await (await visitor()).send()).steps[0].error.code).toBe('visitor_limit');
    expect((await list()).open).toBe(2);
  });

  it("is paged, marked as done and opened again by its own site's editor only", async () => {
    const blog = {
      secret: 'the-secret-of-the-blog-0123456789',
      agents: ['main'],
      roles: ['editor', 'operator'],
    };
    const { handOver, list, as, operator } = await helpDesk({ handover: true }, { sites: { blog } });
    for (const question of ['1', '2', '3']) await handOver({ ...asked, question });
    const first = await list('?limit=2');
    const all = [...first.handovers, ...(await list(`?cursor=${first.next}`)).handovers];
    expect(all.map(({ question }) => question)).toEqual(['3', '2', '1']);

    const path = `/v1/admin/handovers/${all[0].id}`;
    const stranger = await as({ site: 'blog', secret: blog.secret, roles: blog.roles });
    expect(await list('', stranger)).toEqual({ handovers: [], open: 0 });
    expect((await stranger.request('PATCH', path, { done: true })).status).toBe(404);
    expect((await conversationOf(stranger, all[0])).status).toBe(404);

    const editor = await as({ user: 'ed', roles: ['editor'] });
    for (const staff of [editor, operator]) await staff.request('PATCH', path, { done: true });
    expect(await list('?state=done')).toMatchObject({ open: 2, handovers: [{ done: { by: 'ed' } }] });
    await editor.request('PATCH', path, { done: false });
    expect((await list()).open).toBe(3);
    const { entries } = (await operator.request('GET', '/v1/admin/audit?limit=2')).body;
    expect(entries.map(({ action }) => action)).toEqual(['handover.reopened', 'handover.done']);
  });
});

describe('erasure', () => {
  it("leaves nothing in SQLite's files, of a delivery that is pending either", async () => {
    const db = tempDatabase();
    const { url, nth } = await receiver((response) => response.writeHead(500).end());
    const { handOver, gateway, list } = await helpDesk({ handover: { url } }, { db });
    const guest = await handOver({ ...asked, conversation: true });
    await nth(1);
    await guest.request('DELETE', '/v1/me');
    expect((await list()).open).toBe(0);
    await gateway.close();
    expect(readFileSync(db, 'latin1')).not.toMatch(/ada@example|Iceland|A person, please/);
  });

  it('comes with the end of its thread’s retention', async () => {
    const { handOver, list } = await helpDesk({ handover: true }, { limits: { threadMs: 600 } });
    await handOver();
    expect((await list()).open).toBe(1);
    await eventually(async () => (await list()).open === 0);
  });
});

it.each([
  [' Ada+shop@Example.co.uk\u200e', 'email'],
  ['ａｄａ＠ｅｘａｍｐｌｅ．ｊｐ', 'email'],
  ["o'brien@bücher.example", 'email'],
  ['(+49) 030 / 123‑456', 'phone'],
  ['٠٥٠١٢٣٤٥٦٧', 'phone'],
  ['۰۹۱۲۳۴۵۶۷۸۹', 'phone'],
  ['ada@example', undefined],
  ['ada@example.com?bcc=eve@example.com', undefined],
  ['ada@example.com, eve@example.com', undefined],
  ['ada@example.com\nBcc: eve', undefined],
  ['12345', undefined],
])('reads the contact %j as %s', (typed, kind) => {
  expect(contactKind(tidyContact(typed))).toBe(kind);
});
