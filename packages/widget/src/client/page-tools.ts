// Runs the functions that the page offers through `tools`. Loaded only if it offers some, or a call comes.
import type { Intent, Step } from '@agent-run/protocol';
import type { Conversation } from './conversation.ts';
import { asFailure } from './failure.ts';
import { threadPath, type Gateway } from './gateway.ts';
import { randomId } from './random-id.ts';
import { sleep } from './timing.ts';

/** By name. A function gets the call's input, and gives JSON or a promise of it. */
export type PageTools = Readonly<Record<string, (input: any) => unknown>>;

type ClientCall = NonNullable<Step['clientCall']>;

/** The calls that this page has tried to claim. Their ids are random, so they tell threads apart too. */
const seen = new Set<string>();
const never = new AbortController().signal;

/** Apart from the person's own commands: a claim that another tab has won is no problem to show. */
async function tell(gateway: Gateway, thread: string, intent: Intent): Promise<void> {
  // Under one id, a claim whose answer was lost is still ours when it is sent again.
  const body = { ...intent, id: randomId() };
  for (const delay of [...gateway.timing.resend, undefined]) {
    try {
      return (await gateway.call(`${threadPath(thread)}/commands`, { method: 'POST', body })).close();
    } catch (error) {
      if (delay === undefined || !asFailure(error).details.passing) throw error;
      await sleep(delay, never);
    }
  }
}

async function serve(
  gateway: Gateway,
  thread: string,
  { request, input }: ClientCall,
  run: (input: unknown) => unknown,
): Promise<void> {
  // The tab that the person is looking at gets a head start.
  if (!document.hasFocus()) await sleep(document.hidden ? 600 : 200, never);
  await tell(gateway, thread, { type: 'claim', request });
  const reply = (fields: { value?: unknown; error?: string }): Promise<void> =>
    tell(gateway, thread, { type: 'reply', request, ...fields });
  let value: unknown;
  try {
    value = await run(structuredClone(input));
  } catch (error) {
    const message = error instanceof Error ? error.message : error;
    return reply({
      error: (typeof message === 'string' && message.slice(0, 2000)) || 'The page could not do this.',
    });
  }
  // It has run, so a result that cannot be sent must not read as a failure.
  const lost = { value: 'It was done, but its result is too large, or is not JSON.' };
  try {
    JSON.stringify(value);
  } catch {
    return reply(lost);
  }
  await reply({ value }).catch((error: unknown) =>
    [400, 413].includes(asFailure(error).details.status ?? 0) ? reply(lost) : undefined,
  );
}

/** For a page that has no router to lend. The gateway hears first, since nothing can be sent from a page that is gone. */
async function navigate(gateway: Gateway, thread: string, call: ClientCall): Promise<void> {
  const url = new URL((call.input as { path: string }).path, location.origin);
  // In a frame it is the frame that would leave, and the widget with it.
  const can = url.origin === location.origin && self === top;
  await serve(gateway, thread, call, () => {
    if (!can) throw new Error('This page cannot be left from here. Give the user a link.');
  });
  if (can) location.assign(url);
}

export function runPageTools(gateway: Gateway, { id, feed }: Conversation, tools: PageTools = {}): void {
  for (const { clientCall: call, source, state, undoing } of feed.thread.runs.flatMap(({ steps }) => steps)) {
    if ((state !== 'running' && !undoing) || call?.from !== 'page' || seen.has(call.request)) continue;
    const run = Object.hasOwn(tools, call.tool) ? tools[call.tool] : undefined;
    if (typeof run !== 'function' && source !== 'navigation') continue;
    seen.add(call.request);
    // If the claim is refused, another tab has the call. If the gateway is away, it fails the step itself.
    const served =
      typeof run === 'function' ? serve(gateway, id, call, run.bind(tools)) : navigate(gateway, id, call);
    served.catch(() => {});
  }
}
