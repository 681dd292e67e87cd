// `init --site` and `invite`: from a site's address to an assistant that its editor can run.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { page, redirect, serveSite } from '../packages/gateway/src/extensions/knowledge/testing.ts';
import { tempFolder } from '../packages/gateway/src/testing/folder.ts';
import { runCli, serveCli } from './support/cli.ts';

it('makes a gateway that reads the site and admits its pages, and whose editor signs in by a link', async () => {
  const site = await serveSite({
    '/help': page('Help', 'We are glad to help.', '/help/returns', '/shop'),
    '/help/returns': page('Returns', 'Send a kettle back within 45 days.'),
    '/shop': page('Shop', 'Kettles.'),
  });
  const cwd = tempFolder();
  const typed = `${site.url.replace('http://', '')}/help`;
  const { stdout } = await runCli(['init', '--site', typed, '--url', 'agents.example.com/'], { cwd });
  expect(stdout).toContain('only the pages at or below /help');
  expect(stdout).toContain('<script src="https://agents.example.com/agent-run.js" async></script>');
  expect(readFileSync(join(cwd, 'agent-run.config.ts'), 'utf8')).toContain("hosts: ['agents.example.com']");

  const { url } = await serveCli(['serve'], { cwd });
  const link = /https:\S+/.exec((await runCli(['invite', 'editor', '--user', 'Ann Lee'], { cwd })).stdout)[0];
  expect(link).toMatch(/^https:\/\/agents\.example\.com\/console#view=assistant&agent=assistant&token=/);
  const headers = { Authorization: `Bearer ${link.split('token=')[1]}`, Origin: site.url };
  const get = async (path) => (await fetch(`${url}/v1/admin/${path}`, { headers })).json();
  await vi.waitFor(
    async () =>
      expect((await get('agents/assistant/knowledge')).sources).toMatchObject([{ state: 'ready', read: 2 }]),
    20_000,
  );
  expect(await get('agents/assistant/content')).toHaveProperty('draft');
  expect(await get('handovers')).toMatchObject({ open: 0 });

  // The site's own user of that name is someone else.
  expect(await get('me')).toMatchObject({ user: 'editor:Ann Lee', name: 'Ann Lee' });
  await runCli(['invite', 'revoke-editor', '--user', 'Ann Lee', '--url', url], { cwd });
  expect((await get('me')).error.code).toBe('token_revoked');

  const again = await runCli(['init', '--site', site.url], { cwd });
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining('init changes no config') });
});

it('writes nothing for a site that cannot be read', async () => {
  const { url } = await serveSite({ '/': redirect('/') });
  const cwd = tempFolder();
  const { code, stderr } = await runCli(['init', '--site', url], { cwd });
  expect([code, stderr, readdirSync(cwd)]).toEqual([1, expect.stringContaining('in a circle'), []]);
});
