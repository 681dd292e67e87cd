import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import type { ModelConfig } from '../../../../packages/gateway/src/index.ts';
import { tempFolder } from '../../../../packages/gateway/src/testing/folder.ts';
import { listen } from '../../../../packages/gateway/src/testing/listen.ts';
import { freePort } from '../../../../scripts/lib/loopback.ts';
import { cache, cached, llamaServer, ollama, run } from './install.ts';

export interface Chat {
  body: string;
  status?: number;
  /** The server's reply came to its end. */
  whole: boolean;
}

export interface ModelServer {
  model: ModelConfig;
  /** The chat requests that it has got. */
  chats: Chat[];
  log(): string;
}

export interface Options {
  window?: number;
  /** A grammar lets the model write only this. */
  says?: string;
}

/** Left alone, the servers count the host's cores, also those that this process may not use. */
const threads = Math.min(8, availableParallelism());

/** Starts a server with a home of its own, and a proxy that notes its chats. It is up once it answers anything. */
async function start(port: number, command: string, args: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(command, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (line: string) => (log += line));
  onTestFinished(async ({ task }) => {
    child.kill();
    await closed;
    if (task.result?.state === 'fail') console.error(log.slice(-4000));
  });
  await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/health`), { timeout: 60_000, interval: 20 });

  const chats: Chat[] = [];
  const url = await listen(async (asked, response) => {
    // The prompt has the date. With another one each day, a model would not give the same reply.
    const body = (await text(asked)).replaceAll(/Today is [\d-]{10}/g, 'Today is 2027-01-04');
    const chat: Chat = { body, whole: false };
    if (asked.url!.includes('/chat')) chats.push(chat);
    const upstream = request(`http://127.0.0.1:${port}${asked.url}`, { method: asked.method }, (reply) => {
      chat.status = reply.statusCode;
      reply.on('end', () => (chat.whole = true));
      pipeline(reply, response.writeHead(reply.statusCode!, reply.headers), () => {});
    });
    response.on('close', () => upstream.destroy());
    upstream.on('error', () => response.destroy()).end(chat.body);
  });
  return { url, chats, log: () => log };
}

/** The gateway is told the `window`, since it is the one that sets it. */
export async function Ollama(weights: string, { window, says }: Options = {}): Promise<ModelServer> {
  const [command, port] = [ollama(), await freePort()];
  const modelfile = `FROM ${weights}\n${readFileSync(join(import.meta.dirname, 'Modelfile'), 'utf8')}`;
  const env = {
    HOME: tempFolder(),
    OLLAMA_HOST: `127.0.0.1:${port}`,
    OLLAMA_MODELS: join(cache, 'ollama-models'),
    OLLAMA_NO_CLOUD: '1',
  };
  const { url, ...server } = await start(port, command, ['serve'], env);
  const name = basename(weights, '.q8_0.gguf').toLowerCase();
  await cached(`ollama-models/${name}-${createHash('sha256').update(modelfile).digest('hex')}`, async () => {
    const file = join(env.HOME, 'Modelfile');
    writeFileSync(file, modelfile);
    await run(command, ['create', name, '--file', file], env);
  });
  const providerOptions = { ollama: { options: { num_thread: threads }, format: says && { enum: [says] } } };
  return {
    ...server,
    model: {
      provider: 'ollama',
      baseURL: url,
      model: name,
      temperature: 0,
      contextTokens: window,
      providerOptions,
    },
  };
}

/** The gateway is not told the `window`. */
export async function LlamaCpp(weights: string, { window = 8192, says }: Options = {}): Promise<ModelServer> {
  const port = await freePort();
  const flags = {
    model: weights,
    port,
    threads,
    parallel: 1,
    'ctx-size': window,
    'chat-template-file': join(import.meta.dirname, 'template.jinja'),
  };
  const args = ['--offline', ...Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, `${value}`])];
  const env = { HOME: tempFolder(), MKL_NUM_THREADS: `${threads}` };
  const { url, ...server } = await start(port, llamaServer(), args, env);
  const providerOptions = { compatible: { grammar: says && `root ::= "${says}"` } };
  return { ...server, model: { baseURL: `${url}/v1`, model: 'local', temperature: 0, providerOptions } };
}
