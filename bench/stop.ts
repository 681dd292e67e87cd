// npm run bench -- stop: the time from a Stop sent to one instance until the tool on another is told to abort.
import { once } from 'node:events';
import { createGateway, signToken, z, type Tool } from '../packages/gateway/src/index.ts';
import { call, scriptedModel } from '../packages/gateway/src/testing/model.ts';
import { spread } from './figures.ts';
import { openStores } from './server/stores.ts';

const secret = 'a-secret-that-only-this-benchmark-uses';
let entered = Promise.withResolvers<AbortSignal>();
const wait: Tool = {
  description: 'Waits.',
  input: z.object({}),
  risk: 'read',
  run: (_input, { signal }) => (entered.resolve(signal), once(signal, 'abort')),
};
await using stores = await openStores('postgres');
const db = await stores.create();
const agents = { main: { model: scriptedModel(call('wait')), tools: { wait } } };
const gateways = [0, 1].map(() =>
  createGateway({ secret, agents, log() {}, db, limits: { runsPerMinute: 1000 } }),
);
const headers = { Authorization: `Bearer ${await signToken({ user: 'u1', secret })}` };

const times: number[] = [];
for (let trial = 0; trial < 100; trial++) {
  const path = `/v1/threads/${crypto.randomUUID()}/commands`;
  const tell = async (instance: number, command: object): Promise<unknown> =>
    gateways[instance]?.request(path, {
      method: 'POST',
      headers,
      body: JSON.stringify({ id: `c${instance}`, ...command }),
    });
  entered = Promise.withResolvers();
  await tell(0, { type: 'send', agent: 'main', text: 'Go' });
  const aborted = once(await entered.promise, 'abort');
  const began = performance.now();
  await Promise.all([tell(1, { type: 'stop' }), aborted]);
  times.push(performance.now() - began);
}
console.log(`${times.length} stops, ms: ${spread(times)}`);
await Promise.all(gateways.map((gateway) => gateway.close()));
