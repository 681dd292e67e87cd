// The gateway in front of agents that are built with others' frameworks.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { answerOf, changesOf, openApprovals, openQuestions, trustOf } from '@agent-run/protocol';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { Client, lastingDatabase, setUp, states } from '../../packages/gateway/src/testing/gateway.ts';
import { serveApp } from '../../packages/gateway/src/testing/listen.ts';
import { freePort } from '../../scripts/lib/loopback.ts';
import { ensureProgram, python } from '../../scripts/lib/programs.ts';
import { aiSdkRoute } from './support/backends/ai-sdk-route.ts';
import { cached, run as install } from './support/weights/install.ts';

const packages = [
  'ag-ui-langgraph==0.0.47',
  'langgraph==1.3.6',
  'langchain==1.7.1',
  'pydantic-ai-slim[ag-ui]==2.85.0',
  'fastapi==0.170.9',
  'uvicorn==0.58.0',
];
let origin, sdk;

beforeAll(async () => {
  const venv = await cached('agents-langgraph-1.3.6-pydantic-2.85.0', async (folder) => {
    const program = ensureProgram({ ...python, apt: 'python3-venv', check: ['-c', 'import ensurepip'] });
    await install(program, ['-m', 'venv', folder]);
    await install(join(folder, 'bin/pip'), ['install', '--no-compile', ...packages]);
  });
  sdk = await cached('ai-7.1.21', (folder) =>
    install('npm', ['install', '--ignore-scripts', '--prefix', folder, 'ai@7.1.21']),
  );
  const port = await freePort();
  const script = join(import.meta.dirname, 'support/backends/agents.py');
  const server = spawn(join(venv, 'bin/python'), [script, `${port}`], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  origin = `http://127.0.0.1:${port}`;
  await vi
    .waitFor(() => doneAt(origin), { timeout: 120_000, interval: 250 })
    .catch((error) => {
      server.kill();
      throw error;
    });
  return () => void server.kill();
});

/** The refunds that a backend has made since it was last asked. */
const doneAt = async (url) => (await (await fetch(`${url}/done`, { method: 'POST' })).json()).toSorted();

const agui = (path) => async () => ({ at: origin, agent: { agui: { url: origin + path } } });

async function uiStream() {
  const at = await serveApp(aiSdkRoute(sdk));
  return { at, agent: { uiStream: { url: `${at}/chat` } } };
}

describe.each([
  ['LangGraph', agui('/langgraph'), true],
  ['LangGraph with interrupt outcomes', agui('/langgraph-outcome'), true],
  ['LangGraph on a model that does not stream', agui('/unstreamed'), true],
  ['Pydantic AI', agui('/pydantic'), true],
  ['the AI SDK', uiStream, false],
])('%s', (_, start, takesEdits) => {
  it('shows its calls, waits for an approval across a restart, and has its answer checked', async () => {
    const { at, agent } = await start();
    const db = await lastingDatabase();
    const first = await setUp(agent, { db });
    const asking = await first.user.send('Refund A');
    expect(states(asking)).toEqual(['get_order done', expect.stringMatching(/^refund (?!done|running)/)]);
    expect(asking.steps[0].output).toEqual({ order: 'A', total: 1249.5 });
    expect(openApprovals(asking)).toMatchObject([{ input: { order: 'A', amount: 20 } }]);
    expect(await doneAt(at)).toEqual([]);
    await first.gateway.close();

    const user = new Client((await setUp(agent, { db })).gateway, first.user.token, first.user.thread);
    const run = await user.approve();
    expect(await doneAt(at)).toEqual([['A', 20]]);
    expect(states(run)).toEqual(['get_order done', 'refund done']);
    expect(changesOf(run)).toMatchObject([{ tool: 'refund', state: 'done' }]);
    expect(answerOf(run).text).toBe('The order came to $1,249.50.');
    expect(run.checked.proofs).toHaveLength(1);
    expect(trustOf(run)).toBe('final');
    expect(answerOf(await user.send('Thanks')).text).toBe('You said: Refund A | Thanks');
    expect(await doneAt(at)).toEqual([]);
  });

  it('runs only what was approved, as it was edited', async () => {
    const { at, agent } = await start();
    const { user } = await setUp(agent);
    const [a, b] = openApprovals(await user.send('Refund A B'));
    await user.do({ type: 'reject', approval: a.id, reason: 'Not that one.' });
    const edit = await user.command({ type: 'approve', approval: b.id, input: { order: 'B', amount: 5 } });
    expect(edit.status).toBe(takesEdits ? 202 : 422);
    const run = await (takesEdits ? user.settled() : user.approve());
    expect(await doneAt(at)).toEqual([['B', takesEdits ? 5 : 20]]);
    expect(states(run)).toEqual(['get_order done', 'refund rejected', 'refund done']);
    expect(run.ended.reason).toBe('completed');
    expect(answerOf(await user.send('Thanks')).text).toBe('You said: Refund A B | Thanks');
  });

  it.each([false, true])('takes a message in place of a decision (stopped first: %s)', async (stop) => {
    const { at, agent } = await start();
    const { user } = await setUp(agent);
    await user.send('Refund A');
    if (stop) await user.do({ type: 'stop' });
    expect(answerOf(await user.send('Wait')).text).toBe('You said: Refund A | Wait');
    expect(answerOf(await user.send('Bye')).text).toBe('You said: Refund A | Wait | Bye');
    expect(await doneAt(at)).toEqual([]);
  });
});

it.each([
  ['approve', 'refund done', [['A', 20]]],
  ['reject', 'refund rejected', []],
])('an interrupt inside a LangGraph tool is the approval of that call: %s', async (type, state, done) => {
  const { user } = await setUp({ agui: { url: `${origin}/in-tool` } });
  const [{ id: approval }] = openApprovals(await user.send('Refund A'));
  const run = await user.do({ type, approval });
  expect(states(run)).toEqual(['get_order done', state]);
  expect(answerOf(run).text).toBe('The order came to $1,249.50.');
  expect(await doneAt(origin)).toEqual(done);
});

describe.each(['', '-outcome'])("a graph's own interrupts%s", (suffix) => {
  it.each([
    ['/one', ['approve'], ['A']],
    ['/one', ['reject'], []],
    ['/two', ['reject', 'approve'], ['B']],
  ])('%s: %j', async (path, verdicts, refunded) => {
    const { user } = await setUp((await agui(path + suffix)()).agent);
    let run = await user.send();
    const approvals = openApprovals(run).toSorted((a, b) => a.input.order.localeCompare(b.input.order));
    expect(run.steps.map(({ description }) => description)).toContain('Refund A?');
    for (const [index, type] of verdicts.entries())
      run = await user.do({ type, approval: approvals[index].id });
    expect(await doneAt(origin)).toEqual(refunded.map((order) => [order, 20]));
    expect(changesOf(run)).toHaveLength(refunded.length);
    expect(openQuestions(run)).toMatchObject([{ prompt: 'Why?' }]);
    expect(answerOf(await user.send('42')).text).toBe("Noted: '42'");
  });
});
