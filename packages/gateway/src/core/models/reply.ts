import type {
  LanguageModelV4StreamPart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolCall,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import { overLimit, readArguments, unfinished } from './arguments.ts';
import { portableId } from './history.ts';
import { ThinkFilter } from './think.ts';
import { estimateTokens } from './tokens.ts';
import type { AssistantPart, ModelCall, Turn, TurnRequest } from './types.ts';

type Signed = Pick<LanguageModelV4TextPart, 'providerOptions'>;
type Prose = Signed & { type: 'text' | 'reasoning'; text: string };
type Call = Signed & { type: 'call'; id: string; name: string; json: string; ended: boolean };
type Block = Prose | Call | Extract<AssistantPart, { type: 'custom' }>;

/** A signature may come with a block's start, a delta or its end. */
function sign(block: Signed, metadata: SharedV4ProviderMetadata | undefined): void {
  if (!metadata) return;
  const options = (block.providerOptions ??= {});
  for (const [provider, values] of Object.entries(metadata)) {
    const known = (options[provider] ??= {});
    for (const [key, value] of Object.entries(values)) if (value != null) known[key] = value;
  }
}

/** Collects one attempt's stream, passing on what may be seen as it comes. */
export class Reply {
  readonly #request: TurnRequest;
  readonly #filter: ThinkFilter;
  readonly #blocks: Block[] = [];
  readonly #open = { text: new Map<string, Prose>(), reasoning: new Map<string, Prose>() };
  readonly #calls: Call[] = [];
  #writing?: Prose;
  /** All that the model wrote, seen or not. */
  #output = '';

  constructor(request: TurnRequest, thinksFirst?: boolean) {
    this.#request = request;
    const show = (text: string) => {
      this.#writing!.text += text;
      request.onText(text);
    };
    const retract = () => {
      for (const block of this.#blocks) if (block.type === 'text') block.text = '';
      request.onRetry({ until: Date.now(), kind: 'model_error' });
    };
    this.#filter = new ThinkFilter({ show, retract }, thinksFirst);
  }

  get length(): number {
    return this.#output.length;
  }

  get estimatedTokens(): number {
    return estimateTokens(this.#output);
  }

  /** Says whether the part shows the model at work, which pings and empty deltas do not. */
  take(part: LanguageModelV4StreamPart): boolean {
    switch (part.type) {
      case 'text-delta':
        this.#writing = this.#prose('text', part);
        this.#output += part.delta;
        this.#filter.push(part.delta);
        return part.delta !== '';
      case 'reasoning-delta':
        this.#prose('reasoning', part).text += part.delta;
        this.#output += part.delta;
        return part.delta !== '';
      case 'text-start':
      case 'reasoning-start': {
        const type = part.type === 'text-start' ? 'text' : 'reasoning';
        // Providers use one id for several blocks.
        this.#open[type].delete(part.id);
        this.#prose(type, part);
        return type === 'reasoning';
      }
      case 'text-end':
      case 'reasoning-end':
        this.#prose(part.type === 'text-end' ? 'text' : 'reasoning', part);
        return false;
      case 'tool-input-start':
        if (!part.providerExecuted) sign(this.#startCall(part.id, part.toolName), part.providerMetadata);
        return true;
      case 'tool-input-delta': {
        const call = this.#calls.findLast(({ id }) => id === part.id);
        this.#output += part.delta;
        if (call && part.delta) this.#request.onCallInput(call.name, (call.json += part.delta));
        return part.delta !== '';
      }
      case 'tool-call':
        if (!part.providerExecuted) this.#endCall(part);
        return true;
      case 'custom':
        this.#blocks.push({ type: 'custom', kind: part.kind, providerOptions: part.providerMetadata });
        return true;
      default:
        return false;
    }
  }

  #prose(type: Prose['type'], part: { id: string; providerMetadata?: SharedV4ProviderMetadata }): Prose {
    let block = this.#open[type].get(part.id);
    if (!block) {
      this.#open[type].set(part.id, (block = { type, text: '' }));
      this.#blocks.push(block);
    }
    sign(block, part.providerMetadata);
    return block;
  }

  #startCall(id: string, name: string): Call {
    const call: Call = { type: 'call', id, name, json: '', ended: false };
    this.#calls.push(call);
    this.#blocks.push(call);
    this.#output += name;
    return call;
  }

  #endCall({ toolCallId: id, toolName: name, input, providerMetadata }: LanguageModelV4ToolCall): void {
    const call = this.#calls.find((each) => !each.ended && each.id === id) ?? this.#startCall(id, name);
    if (call.json === '' && input) {
      this.#output += input;
      this.#request.onCallInput(name, input);
    }
    Object.assign(call, { name, json: input, ended: true });
    sign(call, providerMetadata);
  }

  #read(call: Call, atLimit: boolean): ({ input: unknown } | { problem: string })[] {
    if (atLimit) return [overLimit];
    if (!call.ended) return [unfinished];
    const { tools, limits } = this.#request;
    const schema = tools.find(({ name }) => name === call.name)?.schema;
    const reading = readArguments(call.json, schema, limits.jsonDepth);
    return 'problem' in reading ? [reading] : reading.inputs.map((input) => ({ input }));
  }

  /** The turn, or nothing if the model neither said nor called anything. */
  finish(atLimit: boolean): Turn | undefined {
    this.#filter.end(!atLimit);
    const newId = idSource(this.#request);
    const content: AssistantPart[] = [];
    const calls: ModelCall[] = [];
    const seen = new Set<string>();
    let text = '';

    for (const block of this.#blocks) {
      if (block.type !== 'call') {
        if (block.type === 'text') text += block.text;
        if (block.type === 'custom' || block.text || block.providerOptions) content.push(block);
        continue;
      }
      // The same id with the same arguments is one call, delivered twice.
      const identity = JSON.stringify([block.id, block.name, block.json]);
      if (block.id && seen.has(identity)) continue;
      seen.add(identity);
      for (const [index, reading] of this.#read(block, atLimit).entries()) {
        const id = newId(block.id);
        calls.push({ id, name: block.name, ...reading });
        content.push({
          type: 'tool-call',
          toolCallId: id,
          toolName: block.name,
          // Providers take only an object here, whatever the model wrote.
          input: 'input' in reading ? reading.input : {},
          ...(index === 0 && block.providerOptions && { providerOptions: block.providerOptions }),
        });
      }
    }
    if (text === '' && calls.length === 0) return undefined;
    return { text, calls, message: { role: 'assistant', content }, cutShort: atLimit && calls.length === 0 };
  }
}

/** Gives the provider's id back if it is new to the history, and otherwise one that is. */
function idSource({ history }: TurnRequest): (given: string) => string {
  const used = new Set<string>();
  for (const { content } of history) {
    for (const part of content) if (part.type === 'tool-call') used.add(part.toolCallId);
  }
  return (given) => {
    const id = given?.trim() && !used.has(given) ? given : portableId(crypto.randomUUID());
    used.add(id);
    return id;
  };
}
