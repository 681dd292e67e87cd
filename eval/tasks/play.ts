import { randomUUID } from 'node:crypto';
import { createGateway, signToken, ToolError, type Agent, type Config, type Tool } from 'agent-run/gateway';
import { openApprovals, type Intent, type Run } from 'agent-run/protocol';
import { createAgents } from '../../demo/src/agents.ts';
import { openShop } from '../../demo/src/shop/shop.ts';
import { changeConditions } from '../../demo/src/tools/conditions.ts';
import { refundApprover } from '../../demo/src/tools/refund.ts';
import { judge } from './judge.ts';
import { nextMove, type Script } from './person.ts';
import type { Task } from './task.ts';

export interface Played {
  /** Empty if the model finished the task. */
  faults: string[];
  runs: Run[];
}

/** A model that asks and asks would keep the person busy for ever. */
const mostMoves = 30;

/** The gateway tells the model the date in UTC, and the shop must agree with it. */
const today = (): string => new Date().toISOString().slice(0, 10);

/** Plays a task on a shop and a gateway of its own, through the HTTP API. */
export async function play(
  { outcome, ...task }: Task,
  model: Agent['model'],
  settings: Pick<Config, 'limits' | 'log'> = {},
): Promise<Played> {
  const script: Script = structuredClone(task);
  const day = today();
  const shop = openShop(':memory:', () => day);
  changeConditions(shop, { failureRate: 0, latencyMs: 0 });

  let failed = false;
  let recovered = false;
  const eventful = (name: string, tool: Tool): Tool => ({
    ...tool,
    async run(input, context) {
      const { during } = script;
      if (during?.tool === name) {
        script.during = undefined;
        await post(user, { type: 'send', text: during.say });
      }
      if (script.down !== name || recovered) return tool.run(input, context);
      failed = true;
      throw new ToolError('The database did not answer.');
    },
  });
  const id = task.agent ?? 'assistant';
  const agent = createAgents(shop, model)[id];
  const tools = Object.entries(agent.tools!).map(([name, tool]) => [name, eventful(name, tool as Tool)]);

  const secret = randomUUID();
  const user = await signToken({ user: 'person', secret });
  const staff = await signToken({ user: 'staff', roles: [refundApprover], secret });
  const agents = { [id]: { ...agent, tools: Object.fromEntries(tools) } };
  const gateway = createGateway({ ...settings, db: ':memory:', secret, agents });
  const thread = `http://localhost/v1/threads/${randomUUID()}`;

  async function request(token: string, path: string, init?: RequestInit): Promise<string> {
    const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
    const response = await gateway.fetch(new Request(thread + path, { ...init, headers }));
    if (!response.ok) throw new Refused(await response.text());
    return response.text();
  }
  const post = (token: string, intent: Intent): Promise<string> =>
    request(token, '/commands', { method: 'POST', body: JSON.stringify({ id: randomUUID(), ...intent }) });

  let runs: Run[] = [];
  try {
    await gateway.ready;
    for (let moves = 0; moves < mostMoves; moves++) {
      const run = runs.at(-1);
      recovered ||= !!run?.ended;
      const move = nextMove(run, script);
      if (!move) {
        const missed = [script.review, script.approval, script.during, !failed && script.down].filter(
          Boolean,
        );
        const faults = missed.map((moment) => `it never came to ${JSON.stringify(moment)}`);
        return { faults: [...faults, ...judge(shop, run!, outcome)], runs };
      }
      await post('approval' in move && openApprovals(run!)[0]?.approver ? staff : user, move);
      // The stream ends when the run has ended or waits for someone.
      await request(user, '/events');
      ({ runs } = JSON.parse(await request(user, '')));
    }
    return { faults: [`it was not over after ${mostMoves} moves of the person`], runs };
  } catch (error) {
    if (error instanceof Refused)
      return { faults: [`the person's move was refused: ${error.message}`], runs };
    throw error;
  } finally {
    await gateway.close();
    shop.close();
  }
}

/** Such as Undo, where the model has changed nothing. */
class Refused extends Error {}
