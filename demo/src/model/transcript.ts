import type { LanguageModelV4Prompt, LanguageModelV4ToolResultOutput } from '@ai-sdk/provider';

// This is the only file that knows how the gateway words things for a model.

export type Outcome =
  /** `ran` is the input that ran, where the user edited it. */
  | { state: 'done'; cite: string; output: unknown; ran?: unknown }
  | { state: 'failed'; reason: string }
  | { state: 'removed' | 'rejected' | 'expired' };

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
  /** `steers` is set when a run was going. */
  | { type: 'message'; text: string; steers: boolean }
  | { type: 'reply'; value: unknown }
  | { type: 'plan'; proposed: PlanStep[]; accepted?: PlanStep[] }
  | { type: 'call'; call: SettledCall }
  | { type: 'retry'; call: SettledCall }
  | { type: 'answer' };

const notePrefix = '[Gateway note]';
const retryNote =
  /^\[Gateway note\] The user retried (\S+) with input (.*)\. Its result follows[^\n]*\n([^]*)$/;
const endOfRun = /\bstopped\b|rejected the plan/i;

/** A result that was cut to fit the model is no longer JSON. */
function json(text = ''): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A call that a message overtook, or whose step was reworded, has no outcome: it is still to be made. */
function outcomeOf(result: string): Outcome | undefined {
  const [first = '', ...notes] = result.split('\n');
  const [, cite, output] = /^(\[\^\d+\]) (.*)$/s.exec(first) ?? [];
  if (cite && json(output) !== undefined) {
    return { state: 'done', cite, output: json(output), ran: json(/\{.*\}/s.exec(notes.join())?.[0]) };
  }
  if (!first.startsWith('Not run: '))
    return { state: 'failed', reason: cite ? '' : first.replace('Failed: ', '') };
  const reason = first.split(/[.:] /)[1] ?? '';
  if (/removed|skipped|gave up/i.test(reason)) return { state: 'removed' };
  if (/rejected/i.test(reason)) return { state: 'rejected' };
  return /expired|in time/i.test(reason) ? { state: 'expired' } : undefined;
}

function resultEntry({ tool, input }: Call, result: string): Entry | undefined {
  if (tool === 'ask') {
    const reply = /^The user replied: (.*)$/s.exec(result);
    return reply ? { type: 'reply', value: json(reply[1]) } : undefined;
  }
  if (tool === 'plan') {
    const accepted = json(/\[\{.*\}\]|\[\]/s.exec(result)?.[0]) as PlanStep[] | undefined;
    return { type: 'plan', proposed: (input as { steps: PlanStep[] }).steps, accepted };
  }
  const outcome = outcomeOf(result);
  return outcome && { type: 'call', call: { tool, input, outcome } };
}

const textOf = (output: LanguageModelV4ToolResultOutput): string =>
  output.type === 'text' || output.type === 'error-text' ? output.value : '';

export function transcriptOf(prompt: LanguageModelV4Prompt): Entry[] {
  const entries: Entry[] = [];
  const inputs = new Map<string, unknown>();
  let running = false;

  function hear(text: string): void {
    const [, tool, input, result = ''] = retryNote.exec(text) ?? [];
    const outcome = tool && outcomeOf(result);
    if (outcome) {
      entries.push({ type: 'retry', call: { tool, input: json(input), outcome } });
      running = true;
    } else if (text.startsWith(notePrefix)) running &&= !endOfRun.test(text.split('\n')[0]!);
    else {
      entries.push({ type: 'message', text, steers: running });
      running = true;
    }
  }

  for (const message of prompt) {
    if (message.role === 'system') continue;
    for (const part of message.content) {
      if (part.type === 'text' && message.role === 'user') hear(part.text);
      else if (part.type === 'tool-call') inputs.set(part.toolCallId, part.input);
      else if (part.type === 'tool-result') {
        const result = textOf(part.output);
        const entry = resultEntry({ tool: part.toolName, input: inputs.get(part.toolCallId) }, result);
        if (entry) entries.push(entry);
        if (part.toolName === 'plan' && endOfRun.test(result.split(/\.\s/)[0]!)) running = false;
      }
    }
    if (message.role === 'assistant' && message.content.every(({ type }) => type !== 'tool-call')) {
      entries.push({ type: 'answer' });
      running = false;
    }
  }
  return entries;
}
