import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { canRetry, type Intent } from '@agent-run/protocol';
import { RefusedError, type Chat } from '../chat.ts';
import { judge, type SeenCall } from './judge.ts';
import { nextMove, toolOf, type Pending } from './person.ts';
import type { Ending, Sandbox } from './sandbox.ts';
import type { Case, Turn } from './schema.ts';
import { requester, type Script } from './stubs.ts';

/** One attempt at a case. */
export interface Played extends Ending {
  /** Empty if it passed. */
  faults: string[];
  turns: { say?: string; calls: SeenCall[]; answer: string; trust?: string }[];
}

/** A model that asks and asks would keep the person busy for ever. */
const mostMoves = 100;

async function opening(chat: Chat, turn: Turn, tools: string[]): Promise<Intent> {
  const { say, press, context, page, attach = [] } = turn;
  if (press === 'undo') return { type: 'undo' };
  if (!say) return { type: 'retry', step: (await chat.run()).steps.find(canRetry)?.id };
  const files = await Promise.all(
    attach.map(async (file) => chat.upload(basename(file), await readFile(file))),
  );
  return { type: 'send', agent: chat.agent, text: say, context, page, tools, files };
}

export async function play(sandbox: Sandbox, given: Case): Promise<Played> {
  const script: Script = { live: given.live, used: new Set(), ran: new Set(), onStart: async () => {} };
  const thread = await sandbox.open(given, script);
  const { chat } = thread;
  const turns: Played['turns'] = [];

  async function playTurn(turn: Turn): Promise<string[]> {
    const { review, approvals, reply, during } = turn;
    const pending: Pending = structuredClone({ review, approvals, reply, during });
    script.results = turn.results;
    script.onStart = async (tool) => {
      if (pending.during?.tool !== tool) return;
      const text = pending.during.say;
      pending.during = undefined;
      await chat.tell({ type: 'send', text });
    };
    const asked: SeenCall[] = [];
    let run = await chat.do(await opening(chat, turn, thread.pageTools));
    for (let moves = 0, move; (move = nextMove(run, pending)); moves++) {
      if (moves === mostMoves) return [`It was not over after ${mostMoves} moves of the person.`];
      const approval = run.approvals.find(({ decision }) => !decision);
      if (approval) asked.push({ tool: toolOf(run, approval), input: approval.input });
      run = await chat.do(move.intent, move.role ? thread.staff(move.role) : chat);
    }
    const calls = await thread.newCalls();
    turns.push({ say: turn.say, calls, answer: run.answer, trust: run.trust });
    return judge(turn, { run, calls, approvals: asked, missed: pending });
  }

  let faults: string[] = [];
  for (const [index, turn] of given.turns.entries()) {
    faults = await requester.run(script, playTurn, turn).catch((error: unknown) => {
      if (error instanceof RefusedError) return [`The gateway refused the person's move: ${error.message}`];
      throw error;
    });
    if (given.turns.length > 1) faults = faults.map((fault) => `Turn ${index + 1}: ${fault}`);
    // The later turns build on this one, and would cost money for nothing.
    if (faults.length > 0) break;
  }
  return { faults, turns, ...(await thread.close()) };
}
