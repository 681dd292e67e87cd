import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../../scripts/lib/loopback.ts';
import { fromRoot } from '../../../scripts/lib/paths.ts';
import { ensureProgram, nginx } from '../../../scripts/lib/programs.ts';

/** nginx as the deployment page sets it up, with these servers and without TLS. */
export async function startBalancer(
  folder: string,
  ports: number[],
): Promise<{ url: string; stop(): Promise<void> }> {
  const port = await freePort();
  const [, manual = ''] =
    /```nginx\n([^]*?)```/.exec(readFileSync(fromRoot('docs/deployment.md'), 'utf8')) ?? [];
  const site = manual
    .replace(/(?: *server 10\.\S+(.*)\n)+/, (_, rest) =>
      ports.map((own) => `server 127.0.0.1:${own}${rest}\n`).join(''),
    )
    .replace('listen 443 ssl;', `listen 127.0.0.1:${port};`)
    .replace(/ssl_\w+ .*/g, '');
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log nginx.log;
     events { worker_connections 4096; }
     http { access_log off; ${paths.join(' ')} ${site} }`,
  );
  const child = spawn(ensureProgram(nginx), ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const closed = once(child, 'close');
  return {
    url: `http://127.0.0.1:${port}`,
    async stop() {
      child.kill();
      await closed;
    },
  };
}
