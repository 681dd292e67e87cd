import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { listen } from '../../packages/gateway/src/testing/listen.ts';
import { registerServer } from '../../scripts/lib/network/index.ts';
import { unregisteredServer } from '../../scripts/lib/network/unregistered.ts';
import { ensureProgram } from '../../scripts/lib/programs.ts';
import { Firefox, installEngines, WebKit } from './support/engines.ts';

beforeAll(installEngines);

const inBrowser = (start) => async () => {
  const tab = await start();
  await tab.goto(
    await listen((_, response) => response.setHeader('Content-Type', 'text/html').end('A page')),
  );
  return (url) => tab.evaluate(`fetch('${url}').then((reply) => reply.text(), () => 'refused')`);
};

function curl() {
  const program = ensureProgram({ commands: ['curl'], setting: 'CURL_PATH', apt: 'curl', conda: ['curl'] });
  return (url) =>
    promisify(execFile)(program, [url]).then(
      ({ stdout }) => stdout,
      () => 'refused',
    );
}

it.each(Object.entries({ Firefox: inBrowser(Firefox), WebKit: inBrowser(WebKit), curl }))(
  'refuses %s a server until it is registered',
  async (_, start) => {
    const { url, port, connections } = await unregisteredServer();
    const read = await start();
    expect(await read(url)).toBe('refused');
    expect(await connections()).toBe(0);
    onTestFinished(registerServer(port));
    expect(await read(url)).toBe('reached');
  },
);
