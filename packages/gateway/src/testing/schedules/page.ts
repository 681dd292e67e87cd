import type { EventOf, Intent } from '@agent-run/protocol';
import { ToolError } from '../../core/util/errors.ts';
import type { Backend } from './tools.ts';

/** What one tab of the user's page does about a call. `tell` resolves to whether the command was accepted. */
export async function runInTab(
  backend: Backend,
  { request, tool, step, input }: EventOf<'tool.requested'>,
  tell: (intent: Intent) => Promise<boolean>,
): Promise<void> {
  await backend.lag();
  if (!(await tell({ type: 'claim', request }))) return;
  const { n } = input as { n: number };
  const entry = backend.enter({ tool, n, step, key: request, isLate: false });
  try {
    await backend.meetFate(() => backend.change(entry));
    await tell({ type: 'reply', request, value: { did: n } });
  } catch (error) {
    // Any other error stands for a tab that was closed.
    if (error instanceof ToolError) await tell({ type: 'reply', request, error: error.message });
  }
}
