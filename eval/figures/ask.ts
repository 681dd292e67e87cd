import { randomUUID } from 'node:crypto';
import type { RunSnapshot, ThreadSnapshot } from '@agent-run/protocol';
import { createGateway, signToken, z, type Agent, type Config } from '../../packages/gateway/src/index.ts';

export interface Question {
  question: string;
  /** The agent's one tool, and what it returns. */
  tool: string;
  output: unknown;
}

/** Puts a question to a gateway of its own, and gives the run once it has ended or asks back. */
export async function runOf(
  { question, tool, output }: Question,
  model: Agent['model'],
  limits?: Config['limits'],
): Promise<RunSnapshot> {
  const secret = randomUUID();
  const tools = {
    [tool]: { description: 'Looks it up.', risk: 'read', input: z.object({}), run: () => output },
  } as const;
  const gateway = createGateway({ db: ':memory:', secret, agents: { main: { model, tools } }, limits });
  const headers = {
    Authorization: `Bearer ${await signToken({ user: 'reader', secret })}`,
    'Content-Type': 'application/json',
  };
  const thread = `/v1/threads/${randomUUID()}`;
  const body = JSON.stringify({ id: '1', type: 'send', agent: 'main', text: question });
  await gateway.request(`${thread}/commands`, { method: 'POST', headers, body });
  let run: RunSnapshot;
  do {
    await (await gateway.request(`${thread}/events`, { headers })).text();
    run = ((await (await gateway.request(thread, { headers })).json()) as ThreadSnapshot).runs[0]!;
  } while (!run.ended && run.questions.length === 0);
  await gateway.close();
  return run;
}
