import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { examplesOf } from '../../scripts/lib/markdown.ts';
import { fromRoot } from '../../scripts/lib/paths.ts';
import { ensureProgram, php, python } from '../../scripts/lib/programs.ts';
import { answer, serveAgents } from '../support/editors.ts';

const secret = 'q83v+/Zm9vYmFyYmF6cXV4cXV1eA==';
const blogSecret = 'the blog’s own secret 비밀';

/** Each `call` prints the recipe's token for the arguments that it is given as JSON. */
const recipes = [
  {
    language: 'js',
    file: 'agent-token.mjs',
    program: () => process.execPath,
    call: [
      '-e',
      "import('./agent-token.mjs').then((m) => console.log(m.agentToken(...JSON.parse(process.argv[1]))))",
    ],
  },
  {
    language: 'php',
    file: 'agent-token.php',
    program: () => ensureProgram(php),
    call: ['-r', "require 'agent-token.php'; echo agent_token(...json_decode($argv[1]));"],
  },
  {
    language: 'python',
    file: 'agent_token.py',
    program: () => ensureProgram(python),
    call: ['-c', 'import json, sys, agent_token as m; print(m.agent_token(*json.loads(sys.argv[1])))'],
  },
];

describe.each(recipes)('the recipe $file', ({ language, file, program, call }) => {
  const [{ text }] = examplesOf('docs/reference/sign-in-tokens.md', language);

  const sign = (key, ...args) =>
    execFileSync(program(), [...call, JSON.stringify(args)], {
      cwd: tempFolder({ [file]: text }),
      env: { ...process.env, AGENT_RUN_SECRET: key },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();

  async function send(token) {
    const { url, users } = await serveAgents({
      secret,
      sites: { blog: { secret: blogSecret, agents: ['members'], roles: ['member'] } },
    });
    const response = await fetch(`${url}/v1/threads/thread-of-the-recipe/commands`, {
      method: 'POST',
      headers: {
        Authorization: `Bearer ${token}`,
        Accept: 'application/x-ndjson',
        'Content-Type': 'application/json',
      },
      body: JSON.stringify({ id: 'c1', type: 'send', agent: 'members', text: 'Hello' }),
    });
    return { status: response.status, body: await response.text(), user: users[0] };
  }

  it('is the same in the manual and in examples/tokens', () => {
    expect(text).toBe(readFileSync(fromRoot('examples/tokens', file), 'utf8'));
  });

  it.each([
    [[42], secret, { id: '42', site: 'default', roles: [] }],
    [['김 "a/b"?>>>~~~🙂', ['operator']], secret, { id: '김 "a/b"?>>>~~~🙂', roles: ['operator'] }],
    [['42', ['member', 'operator'], 'blog'], blogSecret, { id: '42', site: 'blog', roles: ['member'] }],
  ])('signs in %j', async (args, key, user) => {
    expect(await send(sign(key, ...args))).toMatchObject({
      body: expect.stringContaining(answer),
      user: { visitor: false, claims: {}, ...user },
    });
  });

  it('is refused with another site’s secret', async () => {
    expect(await send(sign(blogSecret, 42))).toMatchObject({
      status: 401,
      body: expect.stringContaining('another secret'),
    });
  });

  it('says so when the secret is not set', () => {
    expect(() => sign(undefined, 42)).toThrow(/AGENT_RUN_SECRET/);
  });
});
