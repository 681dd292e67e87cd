import type { HistoryMessage, Turn } from '../types.ts';

export const user = (text: string): HistoryMessage => ({ role: 'user', content: [{ type: 'text', text }] });
export const attaching = (mediaType: string): HistoryMessage => ({
  role: 'user',
  content: [
    { type: 'text', text: 'What is this?' },
    { type: 'file', filename: 'file', mediaType, data: { type: 'data', data: 'AAAA' } },
  ],
});
export const answer = (text: string): HistoryMessage => ({
  role: 'assistant',
  content: [{ type: 'text', text }],
});
export const calling = (toolCallId: string, toolName = 'weather'): HistoryMessage => ({
  role: 'assistant',
  content: [{ type: 'tool-call', toolCallId, toolName, input: {} }],
});
export const result = (toolCallId: string, value = 'ok', toolName = 'weather'): HistoryMessage => ({
  role: 'tool',
  content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } }],
});

/** The history after `turn`, as it comes back from storage. */
export function after(turn: Turn, history = [user('Hello')]): HistoryMessage[] {
  const next =
    turn.calls.length > 0 ? turn.calls.map(({ id, name }) => result(id, 'ok', name)) : [user('And?')];
  return JSON.parse(JSON.stringify([...history, turn.message, ...next]));
}
