import type {
  LanguageModelV4StreamPart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolCall,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import { overLimit, readArguments, unfinished } from './arguments.ts';
import { portableId } from './history.ts';
import { jsonCalls, untaggedCall } from './markup.ts';
import { ThinkFilter } from './think.ts';
import { textOf, tokensIn } from './tokens.ts';
import type { AssistantPart, ModelCall, Turn, TurnRequest } from './types.ts';

type Signed = Pick<LanguageModelV4TextPart, 'providerOptions'>;
type Prose = Signed & { type: 'text' | 'reasoning'; text: string };
type Call = Signed & { type: 'call'; id: string; name: string; json: string; ended: boolean };
type Block = Prose | Call | Extract<AssistantPart, { type: 'custom' }>;

/** Enough of a reply's start to tell a call that has no tag from an answer. */
const openingChars = 160;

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
  #atLineStart = true;
  /** The start of the text or of a line, held back while it may be a call. */
  #opening? = '';
  #opensWithCall = false;
  /** All the text, tags included, of a model that has been reminded. */
  #rewritten = '';
  /** The characters and the estimated tokens of all that the model wrote, seen or not. */
  length = 0;
  tokens = 0;
  /** Its latest output was reasoning, or the start of some. */
  reasoning = false;

  constructor(request: TurnRequest, thinksFirst?: boolean) {
    this.#request = request;
    const show = (text: string) => {
      this.#writing!.text += text;
      if (this.#opening === undefined) this.#pass(text);
      else this.#holdOpening(text);
      this.#atLineStart = text.endsWith('\n');
    };
    const retract = () => {
      for (const block of this.#blocks) if (block.type === 'text') block.text = '';
      this.#opening = '';
      this.#opensWithCall = false;
      request.onRetry({ until: Date.now(), kind: 'model_error' });
    };
    this.#filter = new ThinkFilter({ show, retract }, thinksFirst);
  }

  get text(): string {
    return this.#blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
  }

  #count(output: string): void {
    this.length += output.length;
    this.tokens += tokensIn(output);
  }

  /** A small model announces a call in words, writes it in brackets on a new line, and makes up its result. */
  #pass(text: string): void {
    const { tools, onText } = this.#request;
    const at = tools.length > 0 ? text.search(this.#atLineStart ? /^[[{]/m : /(?<=\n)[[{]/) : -1;
    if (at < 0) return onText(text);
    if (at > 0) onText(text.slice(0, at));
    this.#opening = '';
    this.#holdOpening(text.slice(at));
  }

  #holdOpening(text: string): void {
    const opening = (this.#opening += text);
    if (this.#opensWithCall) return;
    const start = opening.trimStart();
    const mayBeCall =
      /^(\{(?!\{)|\[|`)/.test(start) ||
      this.#request.tools.some(({ name }) => `${name}(`.startsWith(start.slice(0, name.length + 1)));
    if (mayBeCall && opening.length < openingChars) return;
    this.#opensWithCall = mayBeCall && this.#isCall(opening);
    if (!this.#opensWithCall) this.#release();
  }

  #release(): void {
    if (this.#opening) this.#request.onText(this.#opening);
    this.#opening = undefined;
  }

  #isCall(text: string): boolean {
    const { tools, history } = this.#request;
    const names = tools.map(({ name }) => name);
    const form = untaggedCall(text, names);
    if (form !== 'fenced') return !!form;
    // In a fence it may be the example that was asked for.
    const asked = history.findLast(({ role }) => role === 'user')?.content.map(textOf);
    return !/json|example|code|syntax/i.test(asked?.join() ?? '');
  }

  /** Says whether the part shows the model at work, which pings and empty deltas do not. */
  take(part: LanguageModelV4StreamPart): boolean {
    const worked = this.#take(part);
    if (worked) this.reasoning = part.type.startsWith('reasoning');
    return worked;
  }

  #take(part: LanguageModelV4StreamPart): boolean {
    switch (part.type) {
      case 'text-delta':
        this.#writing = this.#prose('text', part);
        this.#count(part.delta);
        if (this.#request.reminded) this.#rewritten += part.delta;
        this.#filter.push(part.delta);
        return part.delta !== '';
      case 'reasoning-delta':
        this.#prose('reasoning', part).text += part.delta;
        this.#count(part.delta);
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
        this.#count(part.delta);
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
    this.#count(name);
    return call;
  }

  #endCall({ toolCallId: id, toolName: name, input, providerMetadata }: LanguageModelV4ToolCall): void {
    const call = this.#calls.find((each) => !each.ended && each.id === id) ?? this.#startCall(id, name);
    if (call.json === '' && input) {
      this.#count(input);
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

  /** JSON is as near to a call as some small models come. What they only quote is no call of theirs. */
  #takeRewrittenCalls(): void {
    const { tools, history } = this.#request;
    const bare = (text: string): string => text.replace(/[\s\\]/g, '');
    const heard = bare(
      history.flatMap(({ role, content }) => (role === 'assistant' ? [] : content.map(textOf))).join(),
    );
    const calls = jsonCalls(
      this.#rewritten.split('</think>').at(-1)!,
      tools.map(({ name }) => name),
    );
    if (calls.some(({ name, json }) => heard.includes(`"${name}"`) && heard.includes(bare(json)))) return;
    for (const { name, json } of calls) Object.assign(this.#startCall('', name), { json, ended: true });
  }

  /** The turn, or why there is none. */
  finish(atLimit: boolean): Turn | 'blank' | 'call as text' {
    this.#filter.end(!atLimit);
    if (this.#rewritten && this.#calls.length === 0) this.#takeRewrittenCalls();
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
    const untagged = this.#isCall(text);
    if (calls.length === 0 && (untagged || this.#filter.wroteCall)) return 'call as text';
    if (calls.length === 0 && text === '') return 'blank';
    if (untagged) {
      // Beside real calls it is their echo.
      const message = { role: 'assistant' as const, content: content.filter(({ type }) => type !== 'text') };
      return { text: '', calls, message, cutShort: false };
    }
    this.#release();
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
