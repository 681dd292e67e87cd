import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../../../core/util/json.ts';
import { mostHeld, type Held, type PollReply, type Session } from '../contract.ts';
import type { Api } from './api.ts';
import { runCall } from './call.ts';
import type { Terminal } from './terminal.ts';
import type { LocalTool, Toolbox } from './toolbox.ts';

export interface Lending {
  api: Api;
  toolbox: Toolbox;
  terminal: Terminal;
  timeoutMs: number;
  quit: AbortSignal;
}

const leaveMs = 2000;

function summary(tools: LocalTool[], canAsk: boolean): string[] {
  const group = (heading: string, asks: boolean): string[] => {
    const names = tools.filter((tool) => tool.asks === asks).map(({ lent }) => lent.name);
    return names.length > 0 ? [`  ${heading}: ${names.join(', ')}`] : [];
  };
  return [
    `Connected, and lending ${tools.length} ${tools.length === 1 ? 'tool' : 'tools'}. Ctrl-C ends it.`,
    ...group('Run unasked', false),
    ...group(canAsk ? 'Ask first' : 'Refused, with no terminal to ask in', true),
  ];
}

/** Serves calls until `quit` aborts. Rejects if the gateway turns the bridge down. */
export async function lend({ api, toolbox, terminal, timeoutMs, quit }: Lending): Promise<void> {
  const jobs = new Map<string, Held & { unwanted: AbortController; done: Promise<void> }>();
  let session: Session | undefined;
  let registered: string | undefined;
  let count = 0;
  try {
    for (;;) {
      const lent = toolbox.tools();
      const tools = lent.map((tool) => tool.lent);
      if (!session || registered !== digest(tools)) {
        session = await api.post<Session>('bridge', { id: session?.id, timeoutMs, tools }, quit);
        registered = digest(tools);
        terminal.say(...summary(lent, terminal.canAsk));
      }
      const held = [...jobs.values()].map(({ thread, request }) => ({ thread, request }));
      const { calls, ended } = await api.post<PollReply>('bridge/poll', { id: session.id, held }, quit);
      // A call stays held until the gateway says that it has ended, so none is ever taken up twice.
      for (const request of ended) {
        jobs.get(request)?.unwanted.abort();
        jobs.delete(request);
      }
      const room = mostHeld - jobs.size;
      for (const call of calls.slice(0, room)) {
        const unwanted = new AbortController();
        const local = toolbox.tools().find((tool) => tool.lent.name === call.tool);
        const tag = `#${++count}`;
        const done = runCall({
          call,
          local,
          tag,
          api,
          terminal,
          session,
          timeoutMs,
          quit,
          unwanted: unwanted.signal,
        });
        jobs.set(call.request, { ...call, unwanted, done });
      }
      if (calls.length > room) await sleep(500, undefined, { signal: quit });
    }
  } catch (error) {
    if (!quit.aborted) throw error;
    await Promise.race([Promise.all([...jobs.values()].map(({ done }) => done)), sleep(leaveMs)]);
    if (session)
      await api
        .once('DELETE', `bridge?id=${session.id}`, undefined, AbortSignal.timeout(leaveMs))
        .catch(() => {});
  } finally {
    for (const { unwanted } of jobs.values()) unwanted.abort();
  }
}
