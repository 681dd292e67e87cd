// The built gateway in a process of its own, with a database file, and with puppets for its model and tools.
import { randomUUID } from 'node:crypto';
import { signToken, type Limits } from 'agent-run/gateway';
import type { Intent, RunSnapshot, ThreadSnapshot } from 'agent-run/protocol';
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { tempFolder, writeFiles } from '../../packages/gateway/src/testing/folder.ts';
import { secret } from '../../packages/gateway/src/testing/gateway.ts';
import { freePort } from '../../scripts/lib/loopback.ts';
import { type CliOptions, serveCli } from './cli.ts';
import { servePuppets } from './puppets.ts';

/** No wait ends by itself, so a run that moves on was moved by the test. */
const patient = { firstTokenMs: 600_000, idleMs: 600_000, toolMs: 600_000, drainMs: 0 };

const config = (puppets: string, limits: Partial<Limits>): string => `
const tool = (name, risk, heedsSignal = true) => ({
  description: name,
  input: { type: 'object' },
  risk,
  async run(input, { signal }) {
    const body = JSON.stringify({ name, input });
    return (await fetch('${puppets}/tool', { method: 'POST', body, signal: heedsSignal ? signal : null })).json();
  },
});
const weigh = () => {
  gc();
  gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
};
export default {
  secret: '${secret}',
  limits: ${JSON.stringify({ ...patient, ...limits })},
  agents: {
    main: {
      model: { provider: 'anthropic', model: 'puppet', apiKey: 'none', baseURL: '${puppets}' },
      tools: {
        look: tool('look', 'read'),
        pay: tool('pay', 'write'),
        stubborn: tool('stubborn', 'write', false),
        weigh: { description: "The process's memory", risk: 'read', run: weigh },
      },
    },
  },
};`;

export const part = (within: Page | Locator, name: string): Locator => within.locator(`[part~=${name}]`);

export const reaches = (page: Page, status: string): Promise<void> =>
  page.locator(`agent-run[status=${status}]`).waitFor();

export async function setStage({
  limits = {},
  program,
}: { limits?: Partial<Limits> } & Pick<CliOptions, 'program'> = {}) {
  const { url: puppets, turns, tools } = await servePuppets();
  const cwd = tempFolder({ 'agent-run.config.mjs': config(puppets, limits), 'public/favicon.ico': '' });
  const token = await signToken({ user: 'u1', secret });
  let served = await serveCli(['serve', '--port', String(await freePort())], { cwd, program });
  const { url } = served;
  const thread = randomUUID();

  const request = (path: string, init: RequestInit = {}): Promise<Response> =>
    fetch(`${url}/v1/threads/${path}`, { ...init, headers: { Authorization: `Bearer ${token}` } });

  async function run(id = thread): Promise<RunSnapshot> {
    return ((await (await request(`${id}?limit=1`)).json()) as ThreadSnapshot).runs[0] as RunSnapshot;
  }

  return {
    url,
    cwd,
    token,
    thread,
    turns,
    tools,
    request,
    run,

    async tell(intent: Intent, id = thread): Promise<void> {
      const body = JSON.stringify({ id: randomUUID(), agent: 'main', ...intent });
      expect((await request(`${id}/commands`, { method: 'POST', body })).status).toBe(202);
    },

    /** The latest run, once nothing is at work. */
    async settled(id = thread): Promise<RunSnapshot> {
      await (await request(`${id}/events`)).arrayBuffer();
      return run(id);
    },

    stop: (signal: NodeJS.Signals) => served.stop(signal),

    /** On the same port and the same file. */
    async start(): Promise<void> {
      served = await serveCli(['serve', '--port', new URL(url).port], { cwd, program });
    },

    /** Opens a page with one widget for each string of attributes. `via` is a proxy in front of the gateway. */
    async show(page: Page, { via = url, widgets = [`thread="${thread}"`] } = {}): Promise<Page> {
      const name = `${randomUUID()}.html`;
      const tags = widgets.map((more) => `<agent-run agent="main" token="${token}" ${more}></agent-run>`);
      writeFiles(cwd, {
        [`public/${name}`]: `<!doctype html><script src="agent-run.js"></script>${tags.join('')}`,
      });
      await page.goto(`${via}/${name}`);
      return page;
    },
  };
}
