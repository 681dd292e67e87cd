// Follows a guide as its reader would: in an empty folder with the built package, from the guide's own code blocks.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { tempFolder } from '../../packages/gateway/src/testing/folder.ts';
import { freePort } from '../../scripts/lib/loopback.ts';
import { examplesOf } from '../../scripts/lib/markdown.ts';
import { bin, fromRoot, root } from '../../scripts/lib/paths.ts';
import { startCli } from './cli.ts';
import type { Reply } from './mock-model.ts';
import { servePuppets } from './puppets.ts';

const named = "'anthropic:MODEL_ID'";

/** A stand-in for Anthropic's API, which the guides name. `sent` fills with its requests. */
async function serveModel(replies: Reply[]) {
  const { url, turns } = await servePuppets();
  const sent: string[] = [];
  void (async () => {
    for (const reply of replies) {
      const turn = await turns.next();
      sent.push(JSON.stringify(turn.body));
      if (typeof reply === 'string') turn.say(reply);
      else for (const [name, input] of Object.entries(reply)) turn.call(name, input);
      turn.end();
    }
  })().catch(() => undefined); // A request that never comes fails the test where it waits for the reply.
  return { url, sent };
}

/** The guide's model becomes the stand-in, its ports free ones, and each key of `replace` its value. */
export async function follow(name: string, replies: Reply[], replace: Record<string, string> = {}) {
  const ports: Record<string, string> = {};
  for (const port of ['8787', '3000', '4000', '8000']) ports[port] = String(await freePort());
  const here = (text: string): string =>
    Object.entries(replace)
      .reduce((changed, [from, to]) => changed.replaceAll(from, to), text)
      .replace(/\b\d{4}\b/g, (port) => ports[port] ?? port);
  const examples = examplesOf(`docs/guides/${name}.md`).map((each) => ({ ...each, text: here(each.text) }));

  const cwd = tempFolder({
    'package.json': '{ "type": "commonjs" }',
    ...Object.fromEntries(examples.flatMap(({ file, text }) => (file ? [[file, text]] : []))),
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/agent-run'));
  for (const library of ['ai', '@ai-sdk', 'zod'])
    symlinkSync(fromRoot('node_modules', library), join(cwd, 'node_modules', library));

  const model = await serveModel(replies);
  const env = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'none', PORT: ports['4000']! };
  const lines = examples.flatMap(({ lang, text }) => (lang === 'sh' ? text.split('\n') : []));

  const config = join(cwd, 'agent-run.config.ts');
  const standIn = JSON.stringify({ provider: 'anthropic', model: 'any', apiKey: 'none', baseURL: model.url });

  function launch(words: string, flags: string) {
    // At each command, since `init` may have written the config.
    const source = existsSync(config) ? readFileSync(config, 'utf8') : '';
    if (source.includes(named)) writeFileSync(config, source.replace(named, standIn));
    const line = lines.find((each) => each.includes(words));
    if (!line) throw new Error(`The guide has no command with "${words}".`);
    const command = line.replace(/^(npx |\S+\/\.bin\/)agent-run/, () => 'node "$1"').replace(/^node/, '"$0"');
    return startCli(['-c', `exec ${command} ${flags}`, process.execPath, bin], { cwd, env, program: ['sh'] });
  }

  return {
    cwd,
    config,
    sent: model.sent,

    /** The guide's first block of code that has these words. */
    example: (words: string): string => examples.find(({ text }) => text.includes(words))!.text,

    /** Runs the guide's first command that has these words, and gives what it prints. */
    async run(words: string, { flags = '', code = 0 } = {}): Promise<string> {
      const exit = await launch(words, flags).exit;
      expect(exit.code, exit.stdout + exit.stderr).toBe(code);
      return exit.stdout;
    },

    /** Starts a server of the guide, and gives the address that stands for the guide's `url` once it answers. */
    async start(words: string, url = 'http://127.0.0.1:8787'): Promise<string> {
      const { exit } = launch(words, url.endsWith(':8787') ? here('--port 8787') : '');
      const reply = vi.waitFor(() => fetch(here(url)), 60_000);
      // A server that ends at once fails here, with what it printed.
      expect(await Promise.race([reply.then(() => undefined), exit])).toBeUndefined();
      return here(url);
    },
  };
}
