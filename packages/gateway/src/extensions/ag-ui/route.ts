import type { ResumeEntry, RunAgentInput } from '@ag-ui/core';
import { RunAgentInputSchema } from '@ag-ui/core/schemas';
import { commandSchema, emptyThread, threadIdPattern, type Intent } from '@agent-run/protocol';
import { Refusal } from '../../core/util/errors.ts';
import { agentFor, owns } from '../../core/identity/access.ts';
import { ownerId } from '../../core/identity/tokens.ts';
import { digest, isRecord } from '../../core/util/json.ts';
import { parseWith } from '../../core/http/http.ts';
import { readRuns, readThread } from '../../core/store/reads.ts';
import { threadNotFound } from '../../core/threads/threads.ts';
import type { Route } from '../../core/extension.ts';
import { Translator } from './translator.ts';

const invalid = (message: string): Refusal => new Refusal(400, 'invalid_request', message);

function intentOf({ interruptId, status, payload }: ResumeEntry): Intent | undefined {
  const [kind, id = ''] = interruptId.split(':');
  const resolved = status === 'resolved';
  const { approved, editedArgs, withdraw } = isRecord(payload) ? payload : ({} as Record<string, unknown>);
  if (kind === 'wait' && !resolved) return { type: 'stop' };
  if (kind === 'wait')
    return typeof withdraw === 'string' ? { type: 'withdraw', approval: withdraw } : undefined;
  if (kind === 'question')
    return resolved ? { type: 'reply', request: id, value: payload } : { type: 'stop' };
  if (kind !== 'review' && kind !== 'approval')
    throw invalid('resume: an interruptId is not one that this gateway gave.');
  if (resolved && typeof approved !== 'boolean')
    throw invalid('resume: the payload must be {"approved": true} or {"approved": false}.');
  const accept = resolved && approved === true;
  if (kind === 'review') return { type: 'review', accept, run: id.split('.')[0] };
  return accept ? { type: 'approve', approval: id, input: editedArgs } : { type: 'reject', approval: id };
}

/** Only the new user message is taken. The history is ours, and a client's state, tools and system messages count for nothing. */
function commandsOf({ messages, context, resume }: RunAgentInput, agent: string): object[] {
  if (resume?.length) {
    return resume.flatMap((entry) => {
      const intent = intentOf(entry);
      return intent ? { ...intent, id: digest(entry.interruptId) } : [];
    });
  }
  const message = messages.at(-1);
  if (message?.role !== 'user')
    throw invalid('messages: the last one must be the new message of the user, unless "resume" is given.');
  const parts =
    typeof message.content === 'string'
      ? [{ type: 'text', text: message.content } as const]
      : message.content;
  const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : []));
  if (texts.length < parts.length) throw invalid('messages: this route takes text only.');
  return [
    {
      id: digest(message.id),
      type: 'send',
      agent,
      text: texts.join('\n'),
      context: context.length > 0 ? context : undefined,
    },
  ];
}

export const run: Route = {
  who: 'user',
  summary: 'The agent for AG-UI clients: takes a RunAgentInput.',
  body: 'application/json',
  reply: 'text/event-stream',
  // Clients send their whole history each time.
  bodyLimit: 'fileBytes',
  async handle(c, host) {
    const { db } = host;
    const user = await host.user();
    const { id: agent } = await agentFor(host.settings, user, c.req.param('agent') ?? '');
    const input = parseWith(RunAgentInputSchema, await host.json()) as RunAgentInput;
    const commands = commandsOf(input, agent).map((command) => parseWith(commandSchema, command));
    // Clients use ids such as "1", which many users would share.
    const thread = threadIdPattern.test(input.threadId)
      ? input.threadId
      : digest([user.site, ownerId(user), agent, input.threadId]);
    const row = await readThread(db, thread);
    if (row ? !owns(user, row) || row.agent !== agent : input.resume?.length) throw threadNotFound();

    const state = await readRuns(db, thread, 1);
    const waitedSince =
      input.resume?.map(({ interruptId }) =>
        Number(/^wait:(\d{1,9})$/.exec(interruptId)?.[1] ?? state.seq),
      ) ?? [];
    let knownTo = Math.min(state.seq, ...waitedSince);
    for (const command of commands) knownTo = Math.min(knownTo, (await host.submit(thread, command)) - 1);
    // A request that is sent again gets its events again, which takes the state from before them.
    const from = knownTo < state.seq ? emptyThread : state;
    return host.stream(
      thread,
      from.seq,
      new Translator({ threadId: input.threadId, runId: input.runId }, from, knownTo),
    );
  },
};
