import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { userInfo } from 'node:os';
import { promisify } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../../packages/gateway/src/testing/folder.ts';
import { freePort } from '../../../scripts/lib/loopback.ts';
import { ensureProgram } from '../../../scripts/lib/programs.ts';

export const password = 'a-password-for-tests-1';

/** A real Gitea with these users, until the test ends. Its `custom` folder is in `folder`. */
export async function startGitea(users: string[]) {
  const program = ensureProgram({ commands: ['gitea'], setting: 'GITEA_PATH', conda: ['gitea'] });
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const folder = tempFolder({
    'custom/conf/app.ini': [
      `RUN_USER = ${userInfo().username}`,
      'I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true',
      `[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${url}/\nDISABLE_SSH = true\nOFFLINE_MODE = true`,
      '[database]\nDB_TYPE = sqlite3',
      '[security]\nINSTALL_LOCK = true',
      '[cron.update_checker]\nENABLED = false',
    ].join('\n'),
  });
  const env = { ...process.env, GITEA_WORK_DIR: folder };
  const command = (...args: string[]) => promisify(execFile)(program, args, { env });
  await command('migrate');
  for (const name of users) {
    const account = [`--username=${name}`, `--password=${password}`, `--email=${name}@example.com`];
    await command('admin', 'user', 'create', ...account, '--must-change-password=false');
  }

  const child = spawn(program, ['web'], { env, stdio: 'ignore' });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
  });
  await vi.waitFor(() => fetch(`${url}/api/healthz`), { timeout: 60_000, interval: 200 });

  async function api(user: string, path: string, body?: object): Promise<any> {
    const headers = {
      Authorization: `Basic ${btoa(`${user}:${password}`)}`,
      'Content-Type': 'application/json',
    };
    const init = body && { method: 'POST', body: JSON.stringify(body) };
    const reply = await fetch(`${url}/api/v1${path}`, { headers, ...init });
    expect(reply.status, path).toBeLessThan(300);
    return reply.json();
  }
  return { url, folder, api, reloadTemplates: () => command('manager', 'reload-templates') };
}
