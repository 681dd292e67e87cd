import { freePort } from '../../../scripts/lib/loopback.ts';
import { examplesOf } from '../../../scripts/lib/markdown.ts';
import { runNginx } from '../../../scripts/lib/nginx.ts';

/** nginx as the guide sets it up, with these servers and without TLS. */
export async function startBalancer(
  folder: string,
  ports: number[],
): Promise<{ url: string; stop(): Promise<void> }> {
  const port = await freePort();
  const [example] = examplesOf('docs/guides/run-in-production.md', 'nginx');
  const site = example!.text
    .replace(/server 127\.\S+(.*)\n/, (_, rest) =>
      ports.map((own) => `server 127.0.0.1:${own}${rest}\n`).join(''),
    )
    .replace('listen 443 ssl;', `listen 127.0.0.1:${port};`)
    .replace(/ssl_\w+ .*/g, '');
  const { stderr, stop } = runNginx(folder, {
    main: 'master_process off; error_log nginx.log; events { worker_connections 4096; }',
    http: site,
  });
  stderr.pipe(process.stderr);
  return { url: `http://127.0.0.1:${port}`, stop };
}
