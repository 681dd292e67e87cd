// examples/gitea, as it stands, inside a real Gitea.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { estimateTokens } from '../../packages/gateway/src/core/models/tokens.ts';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { freePort } from '../../scripts/lib/loopback.ts';
import { fromRoot } from '../../scripts/lib/paths.ts';
import { ask, useBrowser } from '../support/browser.ts';
import { serveCli } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';
import { part } from '../support/stage.ts';
import { password, startGitea } from './support/gitea.ts';

const newPage = useBrowser();
const example = (file) => fromRoot('examples/gitea', file);
const titles = { ana: 'The roof leaks', ben: 'The door sticks' };
const issueOf = (owner) => ({ owner, repo: 'house', index: 1 });
const close = (owner) => ({ gitea__issueEditIssue: { ...issueOf(owner), body: { state: 'closed' } } });
const reading = [
  { find_tools: { query: 'search issues' } },
  { gitea__issueSearchIssues: {} },
  'Here they are.',
];

it('has a config of at most 25 lines', () => {
  expect(
    readFileSync(example('agent-run.config.mjs'), 'utf8').trimEnd().split('\n').length,
  ).toBeLessThanOrEqual(25);
});

async function install(gitea, gateway) {
  const application = {
    name: 'Copilot',
    redirect_uris: [`${gitea.url}/`],
    skip_secondary_authorization: true,
  };
  const { client_id } = await gitea.api('ana', '/user/applications/oauth2', application);
  const footer = readFileSync(example('footer.tmpl'), 'utf8');
  const folder = join(gitea.folder, 'custom/templates/custom');
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'footer.tmpl'),
    footer.replace('CLIENT_ID', client_id).replace('http://127.0.0.1:8787', gateway),
  );
  await gitea.reloadTemplates();
}

async function signIn(gitea, name) {
  const page = await newPage();
  await page.goto(`${gitea.url}/user/login`);
  await page.fill('#user_name', name);
  await page.fill('#password', password);
  await page.press('#password', 'Enter');
  await part(page, 'launcher').click();
  await page.click('#authorize-app');
  await page.waitForURL(/code=/);
  await page.goto(`${gitea.url}/${name}/house/issues`);
  if ((await part(page, 'launcher').getAttribute('aria-expanded')) !== 'true')
    await part(page, 'launcher').click();
  return page;
}

async function answered(page, question, answer) {
  await ask(page, question);
  await part(page, 'answer').getByText(answer).waitFor();
}

it(
  'lets two users each read, change and undo their own issues, across a restart',
  { timeout: 300_000 },
  async () => {
    const gitea = await startGitea(Object.keys(titles));
    for (const [name, title] of Object.entries(titles)) {
      await gitea.api(name, '/user/repos', { name: 'house', private: true });
      await gitea.api(name, `/repos/${name}/house/issues`, { title });
    }
    const stateOf = async (name) => (await gitea.api(name, `/repos/${name}/house/issues/1`)).state;
    const comments = () => gitea.api('ben', '/repos/ben/house/issues/1/comments');
    const comment = { gitea__issueCreateComment: { ...issueOf('ben'), body: { body: 'Oiled it.' } } };
    const model = await mockModel(
      [
        reading,
        reading,
        close('ana'),
        'I cannot see that.',
        close('ana'),
        close('ben'),
        'Closed.',
        'Closed.',
        comment,
        'Noted.',
      ].flat(),
    );
    const lastResult = () => model.requests.at(-1).body.messages.at(-1).content;

    const cwd = tempFolder({
      'agent-run.config.mjs': `import config from '${pathToFileURL(example('agent-run.config.mjs')).href}';
      config.agents.copilot.model = ${JSON.stringify(model.as())};
      export default config;`,
    });
    const port = String(await freePort());
    const env = { GITEA_URL: gitea.url, AGENT_RUN_SECRET: 'a-secret-that-only-tests-use' };
    const serve = () => serveCli(['serve', '--port', port], { cwd, env });
    let gateway = await serve();
    const restart = async () => {
      await gateway.stop('SIGKILL');
      gateway = await serve();
    };
    await install(gitea, gateway.url);

    const pages = { ana: await signIn(gitea, 'ana'), ben: await signIn(gitea, 'ben') };
    for (const [name, page] of Object.entries(pages)) {
      await answered(page, 'What is open?', 'Here they are.');
      expect(JSON.parse(lastResult().slice('[^1] '.length))).toMatchObject([
        { title: titles[name], repository: { full_name: `${name}/house` } },
      ]);
    }
    expect(estimateTokens(JSON.stringify(model.requests[0].body))).toBeLessThan(3000);
    expect(model.requests[1].body.tools.map((tool) => tool.function.name)).toContain(
      'gitea__issueSearchIssues',
    );

    await answered(pages.ben, "Close Ana's issue", 'I cannot see that.');
    expect(lastResult()).toMatch(/^Failed: .*not found/i);

    for (const [name, page] of Object.entries(pages)) {
      await ask(page, 'Close my issue');
      await part(page, 'approve').waitFor();
      await page.locator('agent-approval').getByText(titles[name]).waitFor();
      expect(await stateOf(name)).toBe('open');
    }
    await restart();
    for (const [name, page] of Object.entries(pages)) {
      await part(page, 'approve').click();
      await part(page, 'answer').getByText('Closed.').waitFor();
      expect(await stateOf(name)).toBe('closed');
      const [event] = await gitea.api(name, `/repos/${name}/house/issues/1/timeline`);
      expect(event).toMatchObject({ type: 'close', user: { login: name } });
    }

    await restart();
    await part(pages.ana, 'undo').click();
    await expect.poll(() => stateOf('ana')).toBe('open');
    expect(await stateOf('ben')).toBe('closed');
    await part(pages.ben, 'undo').click();
    await expect.poll(() => stateOf('ben')).toBe('open');

    await ask(pages.ben, 'Say that I oiled it');
    await part(pages.ben, 'approve').click();
    await part(pages.ben, 'answer').getByText('Noted.').waitFor();
    expect(await comments()).toMatchObject([{ body: 'Oiled it.', user: { login: 'ben' } }]);
    await part(pages.ben, 'undo').click();
    await part(pages.ben, 'undo-confirm').click();
    await expect.poll(comments).toEqual([]);
  },
);
