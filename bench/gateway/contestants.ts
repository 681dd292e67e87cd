import { spawnSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { signToken } from '../../packages/gateway/src/core/identity/tokens.ts';
import { launch, serving } from '../launch.ts';

export const names = ['agent-run', 'streamText', 'floor'] as const;
export type Name = (typeof names)[number];

export interface Contestant {
  name: Name;
  /** Calls `onText` with each piece of the answer, and `onEvent` with each of agent-run's events. */
  ask(
    text: string,
    onText: (text: string) => void,
    options?: { agent: string; onEvent(event: any): void },
  ): Promise<void>;
  /** The heap and the event loop are watched only from the first time that it `watches`, since that costs CPU. */
  usage(watches?: boolean): Promise<Record<'cpuMicros' | 'peakMb' | 'peakHeapMb' | 'longestTurnMs', number>>;
  stop(): Promise<void>;
}

const here = (file: string): string => join(import.meta.dirname, file);
/** Without it a server's garbage collector and thread pool would have a second core. */
const canPin = spawnSync('taskset', ['-c', '0', 'true']).status === 0;
// The model and the readers live in this process, and must not take the server's core.
if (canPin) spawnSync('taskset', ['-apc', `1-${availableParallelism() - 1}`, String(process.pid)]);

function byLine(onLine: (line: string) => void): (chunk: string) => void {
  let rest = '';
  return (chunk) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) onLine(line);
  };
}

export async function start(name: Name, modelUrl: string, flags: string[] = []): Promise<Contestant> {
  const folder = mkdtempSync(join(tmpdir(), 'agent-run-bench-'));
  const secret = randomBytes(32).toString('hex');
  const args = {
    'agent-run': serving(here('config.mjs'), join(folder, 'store.db')),
    streamText: [here('../peers/stream-text.js')],
    floor: [here('pipe.js')],
  }[name];
  const pinned = canPin ? ['taskset', '-c', '0'] : [];
  const server = await launch(
    [...pinned, process.execPath, ...process.execArgv, ...flags, '--import', here('probe.js'), ...args],
    {
      NODE_ENV: 'production',
      MODEL_URL: modelUrl,
      AGENT_RUN_SECRET: secret,
    },
  );
  const headers = {
    Authorization: `Bearer ${await signToken({ user: 'bench', secret })}`,
    Accept: 'application/x-ndjson',
  };
  const connections = new Agent({ keepAlive: true, maxFreeSockets: 4096 });

  return {
    name,
    async ask(text, onText, { agent, onEvent } = { agent: 'chat', onEvent() {} }) {
      const read = {
        'agent-run': byLine((json) => {
          const event = JSON.parse(json);
          if (event.type === 'text.delta') onText(event.text);
          else onEvent(event);
        }),
        streamText: onText,
        floor: byLine(
          (data) =>
            data.startsWith('data: {') && onText(JSON.parse(data.slice(6)).choices[0].delta.content ?? ''),
        ),
      }[name];
      const path = name === 'agent-run' ? `/v1/threads/${randomUUID()}/commands` : '/chat';
      const sent = request(server.url + path, { method: 'POST', headers, agent: connections }).end(
        JSON.stringify({ id: 'c1', type: 'send', agent, text }),
      );
      const [response] = await once(sent, 'response');
      await once(response.setEncoding('utf8').on('data', read), 'end');
    },
    usage: (watches) => server.ask(watches ? 'watch' : 'usage'),
    async stop() {
      connections.destroy();
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
