// Tests connect only to servers that they started. See "Tests" in docs/maintainers/architecture.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startProxy } from './proxy.ts';
import { registerServer } from './servers.js';

export { registerServer };

/** Guards this process, and all that it starts from now on. */
export async function guardNetwork(): Promise<void> {
  if (process.env.AGENT_RUN_TEST_SERVERS) return;
  const servers = mkdtempSync(join(tmpdir(), 'agent-run-servers-'));
  process.on('exit', () => rmSync(servers, { recursive: true, force: true }));
  process.env.AGENT_RUN_TEST_SERVERS = servers;
  process.env.AGENT_RUN_TEST_PROXY = await startProxy();
  registerServer(proxyPort());
  // The developer's own proxy is no server of the tests. Installers get it back.
  const own = Object.entries(process.env).filter(([name]) => /^(https?|all|no)_proxy$/i.test(name));
  for (const [name] of own) delete process.env[name];
  process.env.AGENT_RUN_TEST_OWN_PROXY = JSON.stringify(Object.fromEntries(own));
  // By its URL, so that no bundler of a config takes it in.
  await import(/* @vite-ignore */ new URL('guard.js', import.meta.url).href);
}

/** Of the SOCKS 5 proxy on loopback that every browser is to use. */
export const proxyPort = (): number => Number(new URL(process.env.AGENT_RUN_TEST_PROXY ?? '').port);

/** Chromium's flags for that proxy. By itself it would go past it for loopback, and look names up ahead. */
export const chromiumFlags = (): string[] => [
  `--proxy-server=socks5://127.0.0.1:${proxyPort()}`,
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1',
];

/** The one exception: add this to the environment of a process that installs programs, packages or weights. */
export const asInstaller = (): Record<string, string> => ({
  ...JSON.parse(process.env.AGENT_RUN_TEST_OWN_PROXY ?? '{}'),
  AGENT_RUN_TEST_INSTALLER: '1',
});
