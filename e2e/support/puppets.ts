// A model and a tool service that do nothing until the test tells them to, so that it can act at any point of a run.
import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { vi } from 'vitest';
import { listen } from '../../packages/gateway/src/testing/listen.ts';

class Request {
  readonly body: any;
  /** The gateway hung up before the reply was whole. */
  aborted = false;
  protected readonly response: ServerResponse;

  constructor(body: unknown, response: ServerResponse) {
    this.body = body;
    this.response = response;
    response.on('close', () => (this.aborted = !response.writableEnded));
  }
}

export class ToolRun extends Request {
  finish(output: unknown = { ok: true }): void {
    this.response.end(JSON.stringify(output));
  }
}

/** One reply in the format of Anthropic's Messages API. */
export class Turn extends Request {
  static #calls = 0;
  /** Sends each byte in a packet of its own. */
  trickle = false;
  #blocks = 0;
  #open?: string;
  #called = false;
  #sent = Promise.resolve();

  say(text: string): this {
    if (this.#open !== 'text') this.#block({ type: 'text', text: '' });
    return this.#delta({ type: 'text_delta', text });
  }

  think(thinking: string, signature: string): this {
    this.#block({ type: 'thinking', thinking: '' });
    return this.#delta({ type: 'thinking_delta', thinking }).#delta({ type: 'signature_delta', signature });
  }

  call(name: string, input: object = {}): this {
    this.#called = true;
    this.#block({ type: 'tool_use', id: `toolu_${++Turn.#calls}`, name, input: {} });
    return this.#delta({ type: 'input_json_delta', partial_json: JSON.stringify(input) });
  }

  plan(...tools: string[]): this {
    return this.call('plan', { steps: tools.map((tool) => ({ description: `Use ${tool}`, tool })) });
  }

  end(): void {
    this.#send('content_block_stop', { index: this.#blocks - 1 });
    const delta = { stop_reason: this.#called ? 'tool_use' : 'end_turn' };
    this.#send('message_delta', { delta, usage: { output_tokens: 10 } });
    this.#send('message_stop', {});
    void this.#sent.then(() => this.response.end());
  }

  refuse(status: number): void {
    this.response.writeHead(status).end();
  }

  /** The results of tool calls in the request, as text. */
  get results(): string[] {
    const parts: { type: string; content: string }[] = this.body.messages.flatMap(
      ({ content }: any) => content,
    );
    return parts.filter(({ type }) => type === 'tool_result').map(({ content }) => content);
  }

  #block(content_block: { type: string; [field: string]: unknown }): void {
    if (this.#open) this.#send('content_block_stop', { index: this.#blocks - 1 });
    else {
      this.response.writeHead(200, { 'Content-Type': 'text/event-stream' });
      this.#send('message_start', { message: { id: 'msg', model: 'puppet', usage: { input_tokens: 10 } } });
    }
    this.#open = content_block.type;
    this.#send('content_block_start', { index: this.#blocks++, content_block });
  }

  #delta(delta: object): this {
    this.#send('content_block_delta', { index: this.#blocks - 1, delta });
    return this;
  }

  #send(type: string, fields: object): void {
    const bytes = Buffer.from(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
    this.#sent = this.#sent.then(async () => {
      if (this.trickle) await trickle(this.response, bytes);
      else this.response.write(bytes);
    });
  }
}

/** Writes byte by byte, with a pause inside each character so that its bytes arrive apart. */
export async function trickle(response: ServerResponse, bytes: Buffer): Promise<void> {
  for (const byte of bytes) {
    response.write(Buffer.of(byte));
    if (byte > 127) await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

/** The requests so far. `next` gives each one once, in order, and waits for it if need be. */
class Requests<Item> {
  readonly all: Item[] = [];
  #taken = 0;

  next(): Promise<Item> {
    const index = this.#taken++;
    return vi.waitUntil(() => this.all[index], { timeout: 60_000, interval: 10 }) as Promise<Item>;
  }
}

export async function servePuppets() {
  const turns = new Requests<Turn>();
  const tools = new Requests<ToolRun>();
  const url = await listen(async (request, response) => {
    const body = await json(request);
    if (request.url === '/tool') tools.all.push(new ToolRun(body, response));
    else turns.all.push(new Turn(body, response));
  });
  return { url, turns, tools };
}
