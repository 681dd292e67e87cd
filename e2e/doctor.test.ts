import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { tempFolder } from '../packages/gateway/src/testing/folder.ts';
import { chat, refuse, serve, sse } from '../packages/gateway/src/testing/model-api.ts';
import { runCli } from './support/cli.ts';

const calling = (...names) =>
  sse([
    chat(
      { tool_calls: names.map((name, index) => ({ index, id: name, function: { name, arguments: '{}' } })) },
      'tool_calls',
    ),
  ]);

async function doctor(model, ...flags) {
  const tools = `{ refund: { description: 'Refunds.', input: { type: 'object' }, run: () => process.exit(9) } }`;
  const agents = `{ shop: { model: ${JSON.stringify(model)}, access: 'public', tools: ${tools} } }`;
  const cwd = tempFolder({ 'agent-run.config.mjs': `export default { agents: ${agents} }` });
  const exit = await runCli(['doctor', ...flags], { cwd });
  expect(readdirSync(cwd)).toEqual(['agent-run.config.mjs']);
  return exit;
}

it("makes one round trip with a tool, and runs none of the agent's", async () => {
  const server = await serve(calling('get_door_code', 'refund'), (response) =>
    sse([chat({ content: server.requests[1].body.messages.at(-2).content }, 'stop')])(response),
  );
  const { code, stdout, stderr } = await doctor({ ...server.as(), contextTokens: 4096 });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(
    /ok +It replies[^]*ok +It calls a tool[^]*ok +It answers from[^]*note +Its window is 4,096/,
  );
  expect(server.requests.map(({ body }) => body.tools.length)).toEqual([2, 2]);
});

it('tries each model of a list, and gives the cause and the fix for each that fails', async () => {
  const refusing = await serve(refuse(401, { error: { message: 'Wrong key: test-key-123' } }));
  const talking = await serve(sse([chat({ content: 'I cannot.' }, 'stop')]));
  const { code, stdout } = await doctor([refusing.as(), talking.as()]);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /model\[0\].*\n +failed +model_key_refused: HTTP 401: Wrong key: \[key\]\n +Fix: The key in apiKey/,
  );
  expect(stdout).toMatch(/model\[1\][^]*failed +It did not call the tool[^]*2 of the models did not work/);
});

it('names a wrong field or agent before it calls any model', async () => {
  expect(await doctor('anthropic:m')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Set ANTHROPIC_API_KEY'),
  });
  expect(await doctor('ollama:unused', '--agent', 'shoq')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('are shop'),
  });
});
