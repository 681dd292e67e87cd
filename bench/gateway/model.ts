// A scripted OpenAI-compatible model. It lives in the measuring process, so that both ends of a delay are on one clock.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A request to the model. */
export interface Sent {
  tools?: object[];
  messages: { role: string; content?: string | null; tool_calls?: object[] }[];
}

export interface Script {
  /** The deltas of each turn, each sent `gapMs` after the one before. */
  turns: object[][];
  gapMs: number;
  /** When each delta was sent, and when each turn was asked for and over. */
  sentAt: number[];
  turnTimes: [number, number][];
  /** The requests, if it `records`. */
  sent: Sent[];
  records: boolean;
}

let calls = 0;
/** A turn that calls these tools. */
export const calling = (...tools: [name: string, input: object][]): object[] =>
  tools.map(([name, input], index) => ({
    tool_calls: [
      {
        index,
        id: `call_${++calls}`,
        type: 'function',
        function: { name, arguments: JSON.stringify(input) },
      },
    ],
  }));

const frame = (delta: object, finish: string | null = null): string =>
  `data: ${JSON.stringify({ id: 'chatcmpl-0123456789', object: 'chat.completion.chunk', created: 1, model: 'scripted', choices: [{ index: 0, delta, finish_reason: finish }] })}\n\n`;

export interface Model {
  url: string;
  /** Gives the words that ask for this script. */
  script(turns: object[][], gapMs: number, records?: boolean): Script & { prompt: string };
  close(): void;
}

export async function startModel(): Promise<Model> {
  const scripts = new Map<string, Script>();
  let count = 0;
  const server = createServer({ keepAliveTimeout: 65_000 }, async (request, response) => {
    // A contestant may die while it sends.
    const body = await text(request).catch(() => '');
    const prompt = body.match(/script-\d+/g)?.at(-1) ?? '';
    const script = scripts.get(prompt);
    const deltas = script?.turns[script.turnTimes.length];
    if (!script || !deltas) return void response.writeHead(400).end();
    if (script.records) script.sent.push(JSON.parse(body) as Sent);
    const times: [number, number] = [performance.now(), 0];
    if (script.turnTimes.push(times) === script.turns.length) scripts.delete(prompt);
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    let index = 0;
    const send = (): void => {
      script.sentAt.push(performance.now());
      response.write(frame(deltas[index] as object));
      if (++index < deltas.length)
        return void setTimeout(send, Math.max(0, times[0] + index * script.gapMs - performance.now()));
      times[1] = performance.now();
      response.end(
        `${frame({}, 'content' in (deltas[0] as object) ? 'stop' : 'tool_calls')}data: [DONE]\n\n`,
      );
    };
    send();
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    script(turns, gapMs, records = false) {
      const script = {
        turns,
        gapMs,
        sentAt: [],
        turnTimes: [],
        sent: [],
        records,
        prompt: `script-${++count}`,
      };
      scripts.set(script.prompt, script);
      return script;
    },
    close: () => server.close().closeAllConnections(),
  };
}
