import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { asInstaller } from './index.ts';

const script = `
  let connections = 0;
  const server = require('node:http')
    .createServer((_, response) => response.setHeader('Access-Control-Allow-Origin', '*').end('reached'))
    .on('connection', () => connections++)
    .listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
  process.stdin.on('data', () => console.log(String(connections)));`;

/** For the guard's own tests: a server of the test's that is not on the list, since it runs outside the guard. */
export async function unregisteredServer() {
  const child = spawn(process.execPath, ['-e', script], { env: asInstaller() });
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stdout);
  const next = async (): Promise<number> => Number((await once(lines, 'line'))[0]);
  const port = await next();
  return { port, url: `http://127.0.0.1:${port}/`, connections: () => (child.stdin.write('?'), next()) };
}
