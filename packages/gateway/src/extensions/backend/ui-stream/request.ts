import { randomUUID } from 'node:crypto';
import type { UserPart } from '../../../core/models/types.ts';
import type { BackendRequest } from '../types.ts';
import { identityOf, noResult } from '../protocol.ts';
import type { Part, Parts } from './parts.ts';

function partOf(part: UserPart): Part {
  if (part.type === 'text') return { type: 'text', text: part.text };
  const { filename, mediaType, data } = part;
  return {
    type: 'file',
    filename,
    mediaType,
    url: `data:${mediaType};base64,${(data as { data: string }).data}`,
  };
}

export function bodyOf({
  conversation,
  decisions,
  messages,
  page,
  caller,
  ...request
}: BackendRequest): object {
  const transcript: Parts = request.transcript;
  for (const { id, parts } of messages)
    for (const part of parts) transcript.set(randomUUID(), { message: id, role: 'user', part: partOf(part) });

  function asSent(key: string, part: Part): Part {
    if (!part.toolCallId || part.state?.startsWith('output-')) return part;
    const { approval, ...call } = part;
    const decision = decisions.find(({ ask }) => ask.data === key);
    if (!decision || !approval) return { ...call, state: 'output-error', errorText: noResult };
    const decided = { ...approval, approved: decision.granted, reason: decision.reason };
    if (messages.length === 0) return { ...call, state: 'approval-responded', approval: decided };
    // The SDK acts only on responses in the last message, so an earlier one must hold its own outcome.
    Object.assign(part, { state: 'output-denied', approval: decided });
    return part;
  }

  const sent: { id: string; role: string; parts: Part[] }[] = [];
  for (const [key, item] of transcript.entries()) {
    const { message: id, role, part } = item;
    const before = part.state;
    if (sent.at(-1)?.id !== id) sent.push({ id, role, parts: [] });
    sent.at(-1)?.parts.push(asSent(key, part));
    if (part.state !== before) transcript.set(key, item);
  }
  const last = sent.at(-1);
  return {
    id: conversation,
    messages: sent,
    trigger: 'submit-message',
    messageId: last?.role === 'assistant' ? last.id : undefined,
    user: identityOf(caller.user),
    ...page,
  };
}
