import { expect, it, onTestFinished } from 'vitest';
import { listen } from '../packages/gateway/src/testing/listen.ts';
import { registerServer } from '../scripts/lib/network/index.ts';
import { unregisteredServer } from '../scripts/lib/network/unregistered.ts';
import { useBrowser } from './support/browser.ts';

const newPage = useBrowser();

it('refuses Chromium a server until it is registered', async () => {
  const { url, port, connections } = await unregisteredServer();
  const page = await newPage();
  await page.goto(await listen((_, response) => response.end('A page')));
  const read = () => page.evaluate((to) => fetch(to).then((reply) => reply.text(), String), url);
  expect(await read()).toContain('Failed to fetch');
  await expect((await newPage()).goto(url)).rejects.toThrow('ERR_SOCKS_CONNECTION_FAILED');
  expect(await connections()).toBe(0);
  onTestFinished(registerServer(port));
  expect(await read()).toBe('reached');
});
