import { randomUUID } from 'node:crypto';
import type { UserPart } from '../../../core/models/types.ts';
import type { BackendRequest } from '../types.ts';
import { identityOf, noResult } from '../protocol.ts';
import { resumeOf } from './interrupts.ts';
import { messagesOf, stateKey, unanswered, type Message } from './messages.ts';

function contentOf(parts: UserPart[]): unknown {
  if (parts.every((part) => part.type === 'text')) return parts.map(({ text }) => text).join('\n\n');
  return parts.map((part) =>
    part.type === 'text'
      ? { type: 'text', text: part.text }
      : {
          type: part.mediaType.startsWith('image/') ? 'image' : 'document',
          source: { type: 'data', value: (part.data as { data: string }).data, mimeType: part.mediaType },
        },
  );
}

/** Gives a result to each call that was cut off. Those since the user's last message go on, if this is a resume. */
function withResults(messages: Message[], isResume: boolean): Message[] {
  const cutOff = Map.groupBy(unanswered(messages), ([, message]) => message);
  const end = isResume ? messages.findLastIndex(({ role }) => role === 'user') : messages.length;
  return messages.flatMap((message, index) => [
    message,
    ...((index < end && cutOff.get(message)) || []).map(([{ id }]) => ({
      id: `${message.id}-${id}`,
      role: 'tool',
      toolCallId: id,
      content: noResult,
    })),
  ]);
}

export function bodyOf({
  conversation,
  transcript,
  decisions,
  messages,
  page,
  caller,
}: BackendRequest): object {
  for (const { id, parts } of messages) transcript.set(id, { id, role: 'user', content: contentOf(parts) });
  const { resume, command } = resumeOf(decisions);
  const context = [
    { description: 'What the page that the user is on supplied', value: page.context },
    { description: 'The text of the page that the user is on', value: page.pageText },
  ].flatMap(({ description, value }) =>
    value === undefined
      ? []
      : { description, value: typeof value === 'string' ? value : JSON.stringify(value) },
  );
  return {
    threadId: conversation,
    runId: randomUUID(),
    state: transcript.get(stateKey) ?? {},
    messages: withResults(messagesOf(transcript), decisions.length > 0),
    tools: [],
    context,
    forwardedProps: { user: identityOf(caller.user), command },
    resume,
  };
}
