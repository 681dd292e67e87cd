import { chat, refuse, serve, sse } from '../../packages/gateway/src/testing/model-api.ts';

/** A turn of the model: text, or calls by tool name. */
export type Reply = string | Record<string, object>;

export function chunksOf(reply: Reply, turn: number): object[] {
  if (typeof reply === 'string') {
    return [...reply.split(/(?<= )/).map((content) => chat({ content })), chat({}, 'stop')];
  }
  const tool_calls = Object.entries(reply).map(([name, input], index) => ({
    index,
    id: `call_${turn}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  return [chat({ tool_calls }), chat({}, 'tool_calls')];
}

/** An OpenAI-compatible API on loopback that streams these replies, one for each request, until the test ends. */
export const mockModel = (replies: Reply[]) =>
  serve(
    ...replies.map((reply, turn) => sse([...chunksOf(reply, turn), '[DONE]'])),
    refuse(400, { error: { message: 'The script has no more replies.' } }),
  );
