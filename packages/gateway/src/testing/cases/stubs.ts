import { AsyncLocalStorage } from 'node:async_hooks';
import type { Tool } from '../../core/config/types.ts';
import { extended, type ExtensionLookup } from '../../core/tools/context.ts';
import type { ReadyTool } from '../../core/tools/tool.ts';
import { ToolError } from '../../core/util/errors.ts';
import { canonical, toJson } from '../../core/util/json.ts';
import { fits } from './match.ts';
import type { CannedResult, Case, Turn } from './schema.ts';

/** What the tools are to do in one thread's current turn. */
export interface Script extends Pick<Case, 'live'>, Pick<Turn, 'results'> {
  used: Set<CannedResult>;
  /** The steps whose tool really ran. Only those are really undone. */
  ran: Set<string>;
  onStart(tool: string): Promise<void>;
}

/** The preview of an edit is looked up within the person's request, and its context names no thread. */
export const requester = new AsyncLocalStorage<Script>();

/** Of the results for this input, the first that has not been given, and then the last again. */
function cannedFor({ results = {}, used }: Script, tool: string, value: unknown): CannedResult | undefined {
  const input: unknown = JSON.parse(toJson(value));
  const fitting = (Object.hasOwn(results, tool) ? results[tool] : undefined)?.filter((one) =>
    fits(input, one.input),
  );
  const exact = fitting?.filter((one) => canonical(one.input ?? null) === canonical(input));
  const candidates = exact?.length ? exact : fitting;
  return candidates?.find((one) => !used.has(one)) ?? candidates?.at(-1);
}

/** No page is open and no computer lends its tools, so these have nowhere to run. */
const runsOnClient = ({ source }: ReadyTool): boolean =>
  source === 'page' || source === 'navigation' || source === 'bridge';

function stubbed(tool: ReadyTool, scriptOf: (thread: string) => Script): Tool {
  const { name, risk, definition: real } = tool;
  const isReal = ({ live }: Script): boolean =>
    !runsOnClient(tool) && (risk === 'read' || live === true || (Array.isArray(live) && live.includes(name)));
  const { undo } = real;
  const stub: Tool = {
    ...real,
    // Every case comes from the same visitor.
    visitors: real.visitors && { perVisitor: 1e9, perAddress: 1e9, perSite: 1e9 },
    async run(input, context) {
      const { thread, step } = extended(context);
      const script = scriptOf(thread);
      await script.onStart(name);
      const canned = cannedFor(script, name, input);
      if (canned) script.used.add(canned);
      if (canned?.error) throw new ToolError(canned.error);
      if (canned) return structuredClone(canned.output);
      if (!isReal(script)) return { ok: true };
      script.ran.add(step);
      return real.run(input, context);
    },
    undo: undo && {
      ...undo,
      run(done, context) {
        const { thread, step } = extended(context);
        return scriptOf(thread).ran.has(step) ? undo.run(done, context) : undefined;
      },
    },
  };
  // What a canned result is about need not exist where the case runs.
  if (real.preview)
    stub.preview = (input, context) => {
      const thread = (extended(context) as ExtensionLookup | undefined)?.thread;
      const script = thread ? scriptOf(thread) : requester.getStore();
      return script && cannedFor(script, name, input) ? undefined : real.preview?.(input, context);
    };
  return stub;
}

/** Gives what puts a tool under its thread's script. It changes the tool in place, since a batch holds on to its own. */
export function stubber(scriptOf: (thread: string) => Script): (tool: ReadyTool) => void {
  const seen = new WeakSet<ReadyTool>();
  return (tool) => {
    // A batch does nothing but run its tool, row by row.
    if (seen.has(tool) || tool.source === 'batch') return;
    seen.add(tool);
    tool.definition = stubbed(tool, scriptOf);
  };
}
