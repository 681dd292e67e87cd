import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { BackendCall, BackendEvent, BackendRequest } from '../types.ts';
import { endedEarly } from '../protocol.ts';
import type { Item, Part, Parts } from './parts.ts';

const maybe = z.string().optional();
const chunkSchema = z.looseObject({
  type: z.string(),
  id: maybe,
  messageId: maybe,
  delta: z.string().default(''),
  toolCallId: z.string().default(''),
  toolName: z.string().default(''),
  approvalId: z.string().default(''),
  errorText: maybe,
  reason: maybe,
});
type Chunk = z.infer<typeof chunkSchema>;

const callOf = ({ toolCallId = '', type, toolName, input }: Part): BackendCall => ({
  id: toolCallId,
  name: toolName ?? type.slice('tool-'.length),
  input: input ?? {},
});

/** Builds the assistant's message as `useChat` does, with what a provider must be sent back, such as signatures. */
class Reader {
  isDone = false;
  readonly #transcript: Parts;
  readonly #request: BackendRequest;
  /** The transcript's keys, by the kind and id of a part that chunks may still name. */
  readonly #keys = new Map<string, string>();
  readonly #continued?: string;
  #message: string;

  constructor(request: BackendRequest) {
    this.#request = request;
    this.#transcript = request.transcript;
    const items = this.#transcript.entries();
    const last = items.at(-1)?.[1];
    this.#continued = last?.role === 'assistant' ? last.message : undefined;
    this.#message = this.#continued ?? randomUUID();
    for (const [key, { part }] of items) if (part.toolCallId) this.#keys.set(`tool ${part.toolCallId}`, key);
  }

  #add(part: Part, name?: string): void {
    const key = randomUUID();
    if (name) this.#keys.set(name, key);
    this.#transcript.set(key, { message: this.#message, role: 'assistant', part });
  }

  #partOf(name: string): Part | undefined {
    return this.#transcript.get(this.#keys.get(name) ?? '')?.part;
  }

  #update(name: string, fields: Partial<Part>): Part {
    const key = this.#keys.get(name);
    if (!key) throw new Error(`The stream names a part that it has not begun: ${name}.`);
    const item = this.#transcript.get(key) as Item;
    this.#transcript.set(key, item);
    return Object.assign(item.part, fields);
  }

  *#prose({ type, id, delta, providerMetadata }: Chunk): Generator<BackendEvent> {
    const [kind = '', stage] = type.split('-');
    const name = `${kind} ${id}`;
    if (stage === 'start') this.#add({ type: kind, text: '', state: 'done' }, name);
    this.#update(name, {
      text: (this.#partOf(name)?.text ?? '') + delta,
      ...(!!providerMetadata && { providerMetadata }),
    });
    if (kind === 'text') yield { type: 'text', text: stage === 'start' ? '\n\n' : delta };
  }

  *#tool(chunk: Chunk): Generator<BackendEvent> {
    const { type, toolCallId: id, toolName, input, output, errorText, providerExecuted } = chunk;
    const name = `tool ${id}`;
    if (type === 'tool-input-available' || type === 'tool-input-error') {
      const part: Part = {
        ...(chunk.dynamic ? { type: 'dynamic-tool', toolName } : { type: `tool-${toolName}` }),
        toolCallId: id,
        providerExecuted,
        callProviderMetadata: chunk.providerMetadata,
        ...(errorText
          ? { state: 'output-error', rawInput: input, errorText }
          : { state: 'input-available', input }),
      };
      this.#add(part, name);
      // The model corrects a bad input out of sight.
      if (!errorText) yield { type: 'call', call: callOf(part) };
    } else if (type === 'tool-approval-request' && !chunk.isAutomatic) {
      const { approvalId, approvalDescriptor: descriptor, signature, inputSchemaInput, reason } = chunk;
      const approval = { id: approvalId, descriptor, signature, inputSchemaInput, requestReason: reason };
      const part = this.#update(name, { state: 'approval-requested', approval });
      yield { type: 'ask', ask: { call: callOf(part), data: this.#keys.get(name) } };
    } else if (type === 'tool-output-available' && !chunk.preliminary) {
      this.#update(name, { state: 'output-available', output: output ?? null, approval: undefined });
      yield { type: 'result', id, output };
    } else if (type === 'tool-output-error') {
      this.#request.log('warn', "A backend's tool failed.", { error: errorText });
      this.#update(name, { state: 'output-error', errorText, approval: undefined });
      yield { type: 'failure', id };
    } else if (type === 'tool-output-denied') {
      const { reason } = this.#request.decisions.find(({ ask }) => ask.data === this.#keys.get(name)) ?? {};
      const approval = { id, ...this.#partOf(name)?.approval, approved: false, reason };
      this.#update(name, { state: 'output-denied', approval });
      yield { type: 'failure', id };
    }
  }

  *take(chunk: Chunk): Generator<BackendEvent> {
    const { type } = chunk;
    if (/^(text|reasoning)-(start|delta|end)$/.test(type)) yield* this.#prose(chunk);
    else if (type.startsWith('tool-')) yield* this.#tool(chunk);
    else if (type === 'start') this.#message = this.#continued ?? chunk.messageId ?? this.#message;
    else if (type === 'start-step') this.#add({ type: 'step-start' });
    else if (type === 'finish' || type === 'done') this.isDone = true;
    else if (type === 'error' || type === 'abort')
      throw new Error(`The backend gave up: ${chunk.errorText ?? chunk.reason ?? type}`);
  }
}

export async function* read(
  events: AsyncIterable<unknown>,
  request: BackendRequest,
): AsyncGenerator<BackendEvent> {
  const reader = new Reader(request);
  for await (const event of events) yield* reader.take(chunkSchema.parse(event));
  if (!reader.isDone) throw endedEarly();
}
