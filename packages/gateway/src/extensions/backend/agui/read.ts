import { randomUUID } from 'node:crypto';
import jsonPatch, { type Operation } from 'fast-json-patch';
import { z } from 'zod';
import type { BackendEvent, BackendRequest, Transcript } from '../types.ts';
import { isRecord } from '../../../core/util/json.ts';
import { endedEarly } from '../protocol.ts';
import { asksOf, fromLangGraph, interruptSchema, type Interrupt } from './interrupts.ts';
import {
  callOf,
  messageSchema,
  messagesOf,
  parsed,
  stateKey,
  unanswered,
  type Message,
  type ToolCall,
} from './messages.ts';

// Looser than the protocol's own schemas, which refuse the nulls and older events that servers in use send.
const maybe = z.string().nullish();
const eventSchema = z.looseObject({
  type: z.string(),
  messageId: maybe,
  parentMessageId: maybe,
  toolCallId: maybe,
  toolCallName: maybe,
  entityId: maybe,
  message: maybe,
});
type Event = z.infer<typeof eventSchema>;

const outcomeSchema = z
  .object({ type: z.string(), interrupts: z.array(interruptSchema).nullish() })
  .nullish();
const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

class Reader {
  isDone = false;
  readonly #transcript: Transcript<Message>;
  readonly #request: BackendRequest;
  /** The calls that have no result, by id. */
  readonly #open = new Map<string, { call: ToolCall; message: Message }>();
  /** The calls whose arguments are still coming. */
  readonly #unfinished = new Set<ToolCall>();
  readonly #legacy: Interrupt[] = [];
  /** What a chunk that names no id goes on with. */
  #current: { text?: string; reasoning?: string; chunked?: ToolCall } = {};
  #state: unknown;
  #hasText = false;

  constructor(request: BackendRequest) {
    this.#request = request;
    this.#transcript = request.transcript;
    this.#state = structuredClone(request.transcript.get(stateKey) ?? {});
    if (request.decisions.length > 0) this.#findOpen();
  }

  /** Those since the user's last message. */
  get #latest(): Message[] {
    const messages = messagesOf(this.#transcript);
    return messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1);
  }

  #findOpen(): void {
    this.#open.clear();
    for (const [call, message] of unanswered(this.#latest)) this.#open.set(call.id, { call, message });
  }

  #edit(id: string, role: string): Message {
    const message = this.#transcript.get(id) ?? { id, role };
    this.#transcript.set(id, message);
    return message;
  }

  *#write(kind: 'text' | 'reasoning', { messageId, delta }: Event): Generator<BackendEvent> {
    const id = messageId || this.#current[kind] || randomUUID();
    const isNew = id !== this.#current[kind];
    this.#current[kind] = id;
    const message = this.#edit(id, kind === 'text' ? 'assistant' : kind);
    message.content = textOf(message.content) + textOf(delta);
    if (kind !== 'text') return;
    this.#hasText ||= !!delta;
    yield { type: 'text', text: (isNew ? '\n\n' : '') + textOf(delta) };
  }

  #beginCall({ toolCallId, toolCallName, parentMessageId }: Event): void {
    const id = toolCallId ?? randomUUID();
    // A graph that is resumed names its call again, with the arguments that the transcript has already.
    if (this.#open.has(id)) return;
    const call = { id, type: 'function', function: { name: toolCallName ?? 'tool', arguments: '' } };
    const message = this.#edit(parentMessageId || randomUUID(), 'assistant');
    (message.toolCalls ??= []).push(call);
    this.#open.set(id, { call, message });
    this.#unfinished.add(call);
  }

  #addArguments(id: string | undefined, delta: unknown): void {
    const { call, message } = this.#open.get(id ?? '') ?? {};
    if (!call || !message || !this.#unfinished.has(call)) return;
    call.function.arguments += textOf(delta);
    this.#transcript.set(message.id, message);
  }

  *#endCall(id: string | null | undefined): Generator<BackendEvent> {
    const { call } = this.#open.get(id ?? '') ?? {};
    if (!call || !this.#unfinished.delete(call)) return;
    this.#hasText = false;
    yield { type: 'call', call: callOf(call) };
  }

  *#result({ toolCallId: id, content, error }: Message): Generator<BackendEvent> {
    if (!id) return;
    yield* this.#endCall(id);
    if (!this.#open.delete(id)) return;
    if (error) this.#request.log('warn', "A backend's tool failed.", { error });
    yield error ? { type: 'failure', id } : { type: 'result', id, output: parsed(content) };
  }

  /** It replaces the transcript, and may hold results and an answer that were never streamed. */
  *#snapshot(messages: Message[]): Generator<BackendEvent> {
    const known = messagesOf(this.#transcript);
    const differs = known.findIndex(
      (message, index) => JSON.stringify(message) !== JSON.stringify(messages[index]),
    );
    const same = differs < 0 ? known.length : differs;
    const wasKnown = new Set(known.map(({ id }) => id));
    for (const { id } of known.slice(same)) this.#transcript.delete(id);
    for (const message of messages.slice(same)) this.#transcript.set(message.id, message);
    const latest = this.#latest;
    for (const message of latest) yield* this.#result(message);
    this.#findOpen();
    const last = latest.at(-1);
    if (this.#hasText || last?.role !== 'assistant' || wasKnown.has(last.id)) return;
    this.#hasText = true;
    yield { type: 'text', text: textOf(last.content) };
  }

  *#finish({ outcome }: Event): Generator<BackendEvent> {
    const { type, interrupts } = outcomeSchema.parse(outcome) ?? {};
    if (type === 'cancelled') throw new Error('The backend cancelled its run.');
    this.isDone = true;
    this.#transcript.set(stateKey, this.#state as Message);
    const open = Array.from(this.#open.values(), ({ call }) => callOf(call));
    const all = interrupts ?? this.#legacy;
    // Which of several interrupts a call belongs to is not guessed.
    const callsFor = ({ toolCallId }: Interrupt) => (toolCallId || all.length === 1 ? open : []);
    for (const interrupt of all)
      for (const ask of asksOf(interrupt, callsFor(interrupt))) yield { type: 'ask', ask };
  }

  *take(event: Event): Generator<BackendEvent> {
    const { type, toolCallId, delta } = event;
    const { chunked } = this.#current;
    // A call that comes in chunks ends where anything else begins.
    if (
      chunked &&
      type !== 'RAW' &&
      (type !== 'TOOL_CALL_CHUNK' || (toolCallId ?? chunked.id) !== chunked.id)
    ) {
      this.#current.chunked = undefined;
      yield* this.#endCall(chunked.id);
    }
    switch (type) {
      case 'TEXT_MESSAGE_CONTENT':
      case 'TEXT_MESSAGE_CHUNK':
        return yield* this.#write('text', event);
      case 'REASONING_MESSAGE_START':
      case 'REASONING_MESSAGE_CONTENT':
      case 'REASONING_MESSAGE_CHUNK':
        return yield* this.#write('reasoning', event);
      case 'REASONING_ENCRYPTED_VALUE': {
        const { call, message = this.#transcript.get(event.entityId || '?') } =
          this.#open.get(event.entityId ?? '') ?? {};
        if (!message) return;
        (call ?? message).encryptedValue = event.encryptedValue;
        return this.#transcript.set(message.id, message);
      }
      case 'TOOL_CALL_START':
        return this.#beginCall(event);
      case 'TOOL_CALL_ARGS':
        return this.#addArguments(toolCallId ?? undefined, delta);
      case 'TOOL_CALL_CHUNK':
        if (toolCallId) this.#beginCall(event);
        this.#current.chunked ??= this.#open.get(toolCallId ?? '')?.call;
        return this.#addArguments(this.#current.chunked?.id, delta);
      case 'TOOL_CALL_END':
        return yield* this.#endCall(toolCallId);
      case 'TOOL_CALL_RESULT': {
        const id = event.messageId && !this.#transcript.get(event.messageId) ? event.messageId : randomUUID();
        const message = { id, role: 'tool', toolCallId, content: event.content };
        this.#transcript.set(id, message);
        return yield* this.#result(message);
      }
      case 'MESSAGES_SNAPSHOT':
        // LangGraph's state holds them too, and they need not be stored and sent twice.
        if (isRecord(this.#state)) delete this.#state.messages;
        return yield* this.#snapshot(z.array(messageSchema).parse(event.messages));
      case 'STATE_SNAPSHOT':
        this.#state = event.snapshot ?? {};
        return;
      case 'STATE_DELTA':
        try {
          this.#state = jsonPatch.applyPatch(this.#state, delta as Operation[]).newDocument;
        } catch (error) {
          this.#request.log('warn', "A change to the backend's state did not fit it.", { error });
        }
        return;
      case 'CUSTOM': {
        if (event.name !== 'on_interrupt') return;
        const id = textOf(isRecord(event.rawEvent) && event.rawEvent.id) || randomUUID();
        this.#legacy.push(fromLangGraph(id, parsed(event.value)));
        return;
      }
      case 'RUN_FINISHED':
        return yield* this.#finish(event);
      case 'RUN_ERROR':
        throw new Error(`The backend gave up: ${event.message}`);
      default:
    }
  }
}

export async function* read(
  events: AsyncIterable<unknown>,
  request: BackendRequest,
): AsyncGenerator<BackendEvent> {
  const reader = new Reader(request);
  for await (const event of events) {
    yield* reader.take(eventSchema.parse(event));
    if (reader.isDone) return;
  }
  throw endedEarly();
}
