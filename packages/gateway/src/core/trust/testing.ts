import { Checker, type Verdict } from './index.ts';
import type { ToolResult } from './types.ts';

type Call = Partial<ToolResult>;

export const call = (output: unknown, input: unknown = {}): Call => ({ output, input });

export function checkerOf(calls: Call[], userWords: string[] = [], locale?: string): Checker {
  const sources = calls.map((each, index): ToolResult => ({
    cite: index + 1,
    tool: 'read',
    succeeded: true,
    shown: 'all',
    input: {},
    output: null,
    ...each,
  }));
  return new Checker({ sources, userWords }, { locale });
}

/** The verdict on what a model wrote, with the text as it is read. */
export async function checked(
  answer: string,
  calls: Call[] = [],
  userWords?: string[],
  computed?: string[],
): Promise<Verdict & { text: string }> {
  const checker = checkerOf(calls, userWords);
  const presented = await checker.present(answer);
  return { ...(await checker.check(presented, computed)), text: presented.text };
}

export async function marked(...args: Parameters<typeof checked>): Promise<string[]> {
  const { marks = [], text } = await checked(...args);
  return marks.map(({ start, end }) => text.slice(start, end));
}
