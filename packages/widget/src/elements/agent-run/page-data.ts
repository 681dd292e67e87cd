// Loaded for `context`, `page-context` and `tools`: what goes to the agent with a message.
import type { PageData } from '../../client/conversation.ts';
import { callWithin, defaultTiming } from '../../client/timing.ts';
import { Failure } from '../../client/failure.ts';
import { parseJson } from '../../client/http.ts';
import { visibleText } from './visible-text.ts';
import type { Shell } from './shell.ts';

const maxPageLength = 20_000;

async function contextOf({ settings: { context } }: Shell): Promise<unknown> {
  if (typeof context === 'string')
    return /^[[{]/.test(context) ? (parseJson(context) ?? context) : context || undefined;
  try {
    const value =
      typeof context === 'function' ? await callWithin(defaultTiming.reply, () => context()) : context;
    // A copy, since a message that is sent again must be the same message.
    return parseJson(JSON.stringify(value));
  } catch (error) {
    throw new Failure('context_failed', {}, error);
  }
}

function matches({ element }: Shell, selector: string): Element[] {
  try {
    const roots = new Set([element.getRootNode() as ParentNode, element.ownerDocument]);
    return [...roots].flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    return [];
  }
}

/** A selector that finds nothing is no reason to hold the message back. */
export async function pageDataOf(shell: Shell, onNoMatch: (failure: Failure) => void): Promise<PageData> {
  const selector = shell.settings.pageContext;
  const found = selector ? matches(shell, selector) : [];
  if (selector && found.length === 0) onNoMatch(new Failure('page_context_empty'));
  const page = visibleText(found, maxPageLength) || undefined;
  const offered = Object.entries(shell.settings.tools ?? {}).flatMap(([name, run]) =>
    typeof run === 'function' ? name : [],
  );
  return { page, tools: offered.length > 0 ? offered : undefined, context: await contextOf(shell) };
}
