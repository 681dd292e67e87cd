// The built demo, with a line added to the widget's loader that reloads the page once this process is replaced.
import { pathToFileURL } from 'node:url';
import { command } from '../../packages/gateway/src/shared/command.ts';
import { demoFlags } from '../../packages/gateway/src/cli/commands/demo.ts';
import { listen } from '../../packages/gateway/src/cli/listen.ts';
import { fromRoot } from './paths.ts';

const { createDemo }: typeof import('@agent-run/demo') = await import(
  pathToFileURL(fromRoot('dist/demo/index.js')).href
);

const reloader = `
;setInterval(async () => {
  const pid = await fetch('/dev-pid').then((response) => response.text(), () => '');
  if (pid && pid !== '${process.pid}') location.reload();
}, 500);`;

await command(demoFlags, (flags) =>
  listen('The demo shop', flags, async (url) => {
    const demo = await createDemo({
      url,
      db: flags.db,
      origins: flags.origin,
      model: process.env.AGENT_RUN_MODEL || undefined,
    });
    return {
      close: () => demo.close(),
      async fetch(request, env) {
        const { pathname } = new URL(request.url);
        if (pathname === '/dev-pid') return new Response(String(process.pid));
        if (!pathname.endsWith('/agent-run.js')) return demo.fetch(request, env);
        const loader = await demo.fetch(new Request(request.url), env);
        return new Response((await loader.text()) + reloader, {
          headers: { 'Content-Type': 'text/javascript' },
        });
      },
    };
  }),
).run(process.argv.slice(2));
