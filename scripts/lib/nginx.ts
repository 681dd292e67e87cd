import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureProgram, type Program } from './programs.ts';

// Debian puts it in a folder that only root has on PATH.
const nginx: Program = {
  commands: ['nginx', '/usr/sbin/nginx'],
  setting: 'NGINX_PATH',
  apt: 'nginx',
  conda: ['nginx'],
};

/** Runs nginx with all of its files in `folder`. `main` and `http` are the directives of those two contexts. */
export function runNginx(folder: string, { main, http }: { main: string; http: string }) {
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid nginx.pid; ${main}
     http { access_log off; ${paths.join(' ')} ${http} }`,
  );
  const child = spawn(ensureProgram(nginx), ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(child, 'close');
  return {
    stderr: child.stderr,
    closed,
    async stop(): Promise<void> {
      child.kill();
      await closed;
    },
  };
}
