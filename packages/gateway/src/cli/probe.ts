// One small round trip with a tool, for `agent-run doctor`.
import { randomInt } from 'node:crypto';
import type { Limits } from '../core/config/limits.ts';
import type { Finding } from '../core/extension.ts';
import { FaultError } from '../core/util/errors.ts';
import type { Endpoint } from '../core/models/endpoints.ts';
import { roomIn } from '../core/models/room.ts';
import { portableSchema } from '../core/models/schema.ts';
import { estimateTokens } from '../core/models/tokens.ts';
import { takeTurn } from '../core/models/turn.ts';
import type { HistoryMessage, ToolSpec, Turn } from '../core/models/types.ts';

const doorCode: ToolSpec = {
  name: 'get_door_code',
  description: "Looks up today's door code.",
  schema: { type: 'object', properties: {} },
};
const question = `What is today's door code? Call ${doorCode.name}, then answer with the code.`;
/** Less leaves no room for a result of a hundred rows. */
const littleRoom = 4000;

const count = (tokens: number): string => tokens.toLocaleString('en');

/** Tries one model. `tools` are offered too, so that their schemas are tried, and none of them is run. */
export async function probe(
  endpoint: Endpoint,
  { instructions, tools }: { instructions: string; tools: ToolSpec[] },
  limits: Limits,
  tell: (finding: Finding) => void,
): Promise<void> {
  const history: HistoryMessage[] = [{ role: 'user', content: [{ type: 'text', text: question }] }];
  const { signal } = new AbortController();
  let failure: Record<string, unknown> = {};
  let loads = false;
  let tokens = 0;

  async function ask(): Promise<Turn & { seconds: string }> {
    const began = performance.now();
    const turn = await takeTurn([endpoint], {
      instructions: 'Use the tool that the user names. Be brief.',
      history,
      tools: [doorCode, ...tools.filter(({ name }) => name !== doorCode.name)],
      toolChoice: 'auto',
      signal,
      limits: { ...limits, modelRetries: 0 },
      log: (_level, _message, fields = {}) => (failure = fields),
      onText() {},
      onCallInput() {},
      onRetry() {},
      onLoading(loading) {
        if (loading && !loads) tell({ verdict: 'note', text: 'Its server is loading it.' });
        loads ||= loading;
      },
      meter: async (_input, output) => ({
        output,
        settle: async (used) => void (tokens += used.input + used.output),
      }),
    });
    return { ...turn, seconds: ((performance.now() - began) / 1000).toFixed(1) };
  }

  try {
    const first = await ask();
    tell({ verdict: 'ok', text: `It replies, in ${first.seconds} s.` });
    if (!first.calls.some((call) => call.name === doorCode.name && 'input' in call)) {
      return tell({
        verdict: tools.length > 0 ? 'failed' : 'note',
        text: 'It did not call the tool that it was asked to call.',
        fix: 'For an agent with tools, choose a model that is made for them, and turn on tool calling in its server.',
      });
    }
    tell({ verdict: 'ok', text: 'It calls a tool.' });

    const code = String(randomInt(100, 1000));
    const content = first.calls.map(({ id: toolCallId, name: toolName }) => {
      const value = toolName === doorCode.name ? JSON.stringify({ code }) : 'Not run.';
      return { type: 'tool-result' as const, toolCallId, toolName, output: { type: 'text' as const, value } };
    });
    history.push(first.message, { role: 'tool', content });
    const second = await ask();
    tell(
      second.text.includes(code)
        ? {
            verdict: 'ok',
            text: `It answers from the tool's result, in ${second.seconds} s. Both calls took ${count(tokens)} tokens.`,
          }
        : {
            verdict: 'note',
            text: "It took the tool's result, but did not answer from it.",
            fix: 'A larger model will do better.',
          },
    );
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    const { status, detail, fix } = failure as { status?: number; detail?: string; fix?: string };
    const cause = [error.fault.code, status && `HTTP ${status}`, detail].filter(Boolean).join(': ');
    return tell({ verdict: 'failed', text: cause, fix });
  }

  const window =
    (await (await endpoint.model).inspect?.(signal))?.window ??
    endpoint.sizes?.lessons.window ??
    endpoint.contextTokens;
  if (!window) return;
  const fixed = estimateTokens(
    instructions + JSON.stringify(tools.map((tool) => ({ ...tool, schema: portableSchema(tool.schema) }))),
  );
  const text = `Its window is ${count(window)} tokens, of which the agent's instructions and tools take about ${count(fixed)}.`;
  tell(
    roomIn(window, limits, {}).input - fixed < littleRoom
      ? {
          verdict: 'note',
          text,
          fix: 'Long results will be cut. Give it a larger window, in its server and in contextTokens.',
        }
      : { verdict: 'ok', text },
  );
}
