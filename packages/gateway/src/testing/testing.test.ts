import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, scriptedModel, testGateway } from 'agent-run/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { tempFolder } from './folder.ts';
import { spyTool } from './gateway.ts';
import { listen } from './listen.ts';

async function open(config, ...replies) {
  const model = scriptedModel(...replies);
  const gateway = await testGateway(config, { model });
  onTestFinished(() => gateway.close());
  return Object.assign(gateway, { model });
}

it("needs none of the config's keys, store or sign-in, and leaves no file", async () => {
  const folder = tempFolder();
  const authenticate = vi.fn();
  const instructions = ({ id, roles, claims }) => `For ${id}, ${roles}, of ${claims.tenant}.`;
  const whoami = spyTool({ risk: 'read', run: (_, { credential }) => credential.length });
  const agents = { shop: { model: 'anthropic:any', instructions, tools: { whoami } } };
  const gateway = await open({ agents, authenticate, db: `${folder}/real.db` }, call('whoami'), 'Hello.');
  const user = { id: 'ann', roles: ['admin'], claims: { tenant: 'acme' }, credential: 'her-own-token' };

  const run = await gateway.chat({ user }).send('Hi');
  expect(run).toMatchObject({ answer: 'Hello.', steps: [{ output: 13 }] });
  expect(gateway.model.requests[0].prompt[0].content).toContain('For ann, admin, of acme.');
  expect(authenticate).not.toHaveBeenCalled();
  expect(readdirSync(folder)).toEqual([]);
});

it('searches knowledge without the key of an embedding model', async () => {
  const folder = tempFolder({
    'returns.md': '# Returns\n\nReturns are taken for thirty days after the order.',
  });
  const knowledge = { folder, baseURL: 'https://shop.example' };
  const shop = { model: 'openai:any', embeddingModel: 'openai:any', knowledge };
  const gateway = await open({ agents: { shop } }, call('search_knowledge', { query: 'returns' }), 'Yes.');
  await gateway.chat().send('Can I return it?');
  expect(gateway.model.heard()[1]).toContain('thirty days');
});

it('lets staff decide, and sends no webhook', async () => {
  const receiver = vi.fn((_, response) => response.end());
  const refund = spyTool({ approver: 'finance' });
  const shop = { model: 'openai:any', tools: { refund }, approvalWebhook: { url: await listen(receiver) } };
  const gateway = await open(
    { agents: { shop }, consoleUrl: 'https://a.example/console' },
    call('refund'),
    'Paid.',
  );
  const chat = gateway.chat();
  await chat.send('Refund me');

  await expect(chat.approve()).rejects.toMatchObject({ name: 'RefusedError' });
  await sleep(100);
  const run = await chat.approve({ by: gateway.chat({ user: { id: 'cfo', roles: ['finance'] } }) });
  expect([run.answer, refund.inputs]).toEqual(['Paid.', [{}]]);
  expect(receiver).not.toHaveBeenCalled();
});

it('replies and rejects, and says why nothing is open', async () => {
  const shop = { model: 'openai:any', tools: { refund: spyTool() } };
  const gateway = await open(
    { agents: { shop } },
    call('ask', { question: 'Which?' }),
    call('refund'),
    'No.',
  );
  const chat = gateway.chat();
  await chat.send('Refund');
  await chat.reply('The first');
  await chat.reject({ reason: 'Too late' });
  expect(gateway.model.heard().join()).toMatch(/The first.*Too late/s);
  await expect(chat.approve()).rejects.toThrow(
    'No approval is open. The run is "partial". Its steps: refund (skipped).',
  );
});
