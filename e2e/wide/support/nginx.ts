import { chmodSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../../packages/gateway/src/testing/folder.ts';
import { freePort } from '../../../scripts/lib/loopback.ts';
import { runNginx } from '../../../scripts/lib/nginx.ts';

/**
 * A real nginx in front of `upstream`, until the test ends. Apart from its paths and the given directives it has
 * Debian's settings and a bare `proxy_pass`: so it buffers, and speaks HTTP/1.0 upstream.
 */
export async function startNginx(upstream: string, directives = '') {
  const port = await freePort();
  const folder = tempFolder();
  // Started by root, its workers run as another user.
  chmodSync(folder, 0o755);
  const { stderr, closed, stop } = runNginx(folder, {
    main: 'error_log stderr; events {}',
    http: `
      sendfile on; tcp_nopush on; gzip on;
      server { listen 127.0.0.1:${port}; location / { proxy_pass ${upstream}; ${directives} } }`,
  });
  onTestFinished(stop);
  let log = '';
  stderr.setEncoding('utf8').on('data', (text: string) => (log += text));

  const url = `http://127.0.0.1:${port}`;
  await Promise.race([
    vi.waitFor(() => fetch(`${url}/healthz`), { timeout: 30_000 }),
    closed.then(() => Promise.reject(new Error(`nginx did not start:\n${log}`))),
  ]);
  return { url, timeouts: (): number => log.split('upstream timed out').length - 1 };
}
