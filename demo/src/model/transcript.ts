// This is the only file that knows how the gateway words things for a model.
import type { LanguageModelV4Prompt, LanguageModelV4ToolResultOutput } from '@ai-sdk/provider';
import { readResult } from 'agent-run/gateway';

export type Outcome =
  /** `ran` is the input that ran, where the user edited it. */
  | { state: 'done'; cite: string; output: unknown; ran?: unknown }
  | { state: 'failed'; reason: string }
  | { state: 'removed' | 'rejected' | 'expired' | 'withdrawn' };

export interface Call {
  tool: string;
  input: unknown;
}

export interface SettledCall extends Call {
  outcome: Outcome;
}

export interface PlanStep {
  description: string;
  tool: string;
}

export type Entry =
  /** `steers` is set when a run was going. A step that the user reworded or added is such a message too. */
  | { type: 'message'; text: string; steers: boolean }
  /** What the user said when rejecting a call. */
  | { type: 'objection'; text: string }
  | { type: 'reply'; value: unknown }
  | { type: 'removal'; description: string }
  | { type: 'call' | 'retry'; call: SettledCall }
  | { type: 'plan' | 'answer' };

const gatewaysOwn = /^\[(?:Gateway note\]|Earlier parts of this conversation)/;
const retryNote =
  /^\[Gateway note\] The user retried (\S+) with input (.*)\. Its result follows[^\n]*\n([^]*)$/;
const endOfRun = /^(?:\[Gateway note\] The user stopped|(?:Not run: the|The) user rejected the plan)/m;
const quoted = String.raw`("(?:[^"\\]|\\.)*")`;
const planEdit = new RegExp(
  String.raw`in order: (\[(?:${quoted}|[^"\]])*\])(?: They removed[^[]*(?<removed>\[.*\]))?`,
);

/** A result that was cut to fit the model is no longer JSON. */
function json(text = '', parse: (text: string) => unknown = JSON.parse): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

function quoteAfter(opening: string, text: string): string | undefined {
  return json(new RegExp(`^${opening} ${quoted}`).exec(text)?.[1]) as string | undefined;
}

/** A call that a message overtook, or whose step was reworded, has no outcome: it is still to be made. */
function outcomeOf(result: string): Outcome | undefined {
  const [first = '', note = ''] = result.split('\n');
  const [, cite, rows] = /^(\[\^\d+\]) (.*)$/s.exec(first) ?? [];
  const output = json(rows, readResult);
  if (cite && output !== undefined)
    return { state: 'done', cite, output, ran: json(/\{.*\}/s.exec(note)?.[0]) };
  if (/^Not run: the user (?:removed|skipped)/.test(first)) return { state: 'removed' };
  if (/^Not run: (?:the user|staff, not the user,) rejected it/.test(first)) return { state: 'rejected' };
  if (first.startsWith('Not run: the user withdrew')) return { state: 'withdrawn' };
  if (first.startsWith('Not run: it was not approved in time')) return { state: 'expired' };
  if (/^Not run: (?!the input is invalid)/.test(first)) return undefined;
  return {
    state: 'failed',
    reason: cite ? '' : first.replace(/^Failed: |^Not run: the input is invalid\. /, ''),
  };
}

/** `turn` holds the calls that were under review. */
function planEdits(text: string, turn: Call[]): Entry[] {
  const edit = planEdit.exec(text);
  if (!edit) return [];
  const [accepted, removed] = [edit[1], edit.groups?.removed].map((list) => (json(list) ?? []) as PlanStep[]);
  const plan = turn.find(({ tool }) => tool === 'plan')?.input as { steps: PlanStep[] } | undefined;
  const proposed: (Call | PlanStep)[] = plan?.steps ?? turn;
  const count = (steps: { tool: string }[], tool: string): number =>
    steps.filter((step) => step.tool === tool).length;

  const messages = accepted!.flatMap(({ description, tool }, index): Entry[] => {
    const place = count([...removed!, ...accepted!.slice(0, index)], tool);
    // A step that a call has filled bears the tool's label, and a rewording of it is told in that call's result.
    if (place < count(turn, tool) || plan?.steps.some((step) => step.description === description)) return [];
    return [
      {
        type: 'message',
        text: place < count(proposed, tool) ? description : `also ${description}`,
        steers: true,
      },
    ];
  });
  return [...removed!.map(({ description }): Entry => ({ type: 'removal', description })), ...messages];
}

function resultEntries(call: Call, result: string, turn: Call[]): Entry[] {
  if (call.tool === 'plan') return [...planEdits(result, turn), { type: 'plan' }];
  if (call.tool === 'ask') {
    const reply = /^The user replied: (.*)$/s.exec(result);
    return reply ? [{ type: 'reply', value: json(reply[1]) }] : [];
  }
  const reworded = quoteAfter('Not run: the user reworded this step as', result);
  if (reworded) return [{ type: 'message', text: reworded, steers: true }];
  const outcome = outcomeOf(result);
  const entries: Entry[] = outcome ? [{ type: 'call', call: { ...call, outcome } }] : [];
  const objection = quoteAfter('Not run: the user rejected it, saying', result);
  return objection ? [...entries, { type: 'objection', text: objection }] : entries;
}

function noteEntries(note: string, turn: Call[]): Entry[] {
  const [, tool, input, result = ''] = retryNote.exec(note) ?? [];
  if (tool) {
    const outcome = outcomeOf(result);
    return outcome ? [{ type: 'retry', call: { tool, input: json(input), outcome } }] : [];
  }
  const skipped = quoteAfter(String.raw`\[Gateway note\] The user skipped the step`, note);
  return skipped ? [{ type: 'removal', description: skipped }] : planEdits(note, turn);
}

const textOf = (output: LanguageModelV4ToolResultOutput): string =>
  output.type === 'text' || output.type === 'error-text' ? output.value : '';

export function transcriptOf(prompt: LanguageModelV4Prompt): Entry[] {
  const entries: Entry[] = [];
  let turn = new Map<string, Call>();
  let running = false;

  for (const message of prompt) {
    if (message.role === 'assistant') {
      const calls = message.content.filter((part) => part.type === 'tool-call');
      turn = new Map(calls.map(({ toolCallId, toolName, input }) => [toolCallId, { tool: toolName, input }]));
      running = turn.size > 0;
      if (!running) entries.push({ type: 'answer' });
    } else if (message.role !== 'system') {
      for (const part of message.content) {
        const text =
          part.type === 'text' ? part.text : part.type === 'tool-result' ? textOf(part.output) : '';
        const call = part.type === 'tool-result' && turn.get(part.toolCallId);
        if (call) entries.push(...resultEntries(call, text, [...turn.values()]));
        else if (gatewaysOwn.test(text)) entries.push(...noteEntries(text, [...turn.values()]));
        else if (part.type === 'text') {
          entries.push({ type: 'message', text, steers: running });
          running = true;
        }
        if (endOfRun.test(text)) running = false;
        else if (retryNote.test(text)) running = true;
      }
    }
  }
  return entries;
}

/** The user's latest message, and the last call that has ended since. */
export function latestExchange(prompt: LanguageModelV4Prompt): { text: string; last?: SettledCall } {
  const entries = transcriptOf(prompt);
  const since = entries.slice(entries.findLastIndex(({ type }) => type === 'message'));
  const [message] = since;
  return {
    text: message?.type === 'message' ? message.text : '',
    last: since.flatMap((entry) => ('call' in entry ? entry.call : [])).at(-1),
  };
}

/** The tools whose changes the user undid just before asking for the answer again. */
export function justUndone(prompt: LanguageModelV4Prompt): string[] {
  const last = prompt.at(-1);
  const notes =
    last?.role === 'user' ? last.content.map((part) => (part.type === 'text' ? part.text : '')) : [];
  if (!notes.at(-1)?.startsWith('[Gateway note] The user asked for the answer')) return [];
  return notes.flatMap((note) => /^\[Gateway note\] The user undid (\S+),/.exec(note)?.[1] ?? []);
}
