import { openQuestions, type CommandOf, type Message, type Question } from '@agent-run/protocol';
import { head, isRecord } from '../../util/json.ts';
import { yieldToMessage } from '../loop/consent.ts';
import { dropClientCall, onClient, openCalls, settle, type OnClient } from '../loop/calls.ts';
import { answerStep } from '../loop/requests.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Call } from '../../threads/work.ts';
import { conflict, openQuestion } from './open.ts';

const callOnClient = (draft: Draft, request: string): OnClient | undefined =>
  onClient(draft.work).find(({ clientCall }) => clientCall?.request === request);

/** Of several tabs, the first to claim a call runs it. */
export function claim(draft: Draft, { request }: CommandOf<'claim'>): void {
  const { clientCall, run } = callOnClient(draft, request) ?? {};
  if (!clientCall || clientCall.claimed)
    throw conflict('already_claimed', 'That call is taken, or no longer wanted. Do not run it.');
  clientCall.claimed = true;
  draft.emit({ type: 'tool.claimed', request }, run);
}

export function reply(
  draft: Draft,
  { request, value, error }: Omit<CommandOf<'reply'>, 'id' | 'type'>,
): void {
  const asker = callOnClient(draft, request);
  if (asker) {
    if (!asker.clientCall?.claimed) throw conflict('not_claimed', 'Claim the call before running it.');
    dropClientCall(draft, asker);
    asker.reply = { value, error: error && head(error, 2000) };
    return;
  }

  openQuestion(draft.run, request);
  const json = JSON.stringify(value ?? null);
  const call = openCalls(draft).find((open) => (open.question ?? open.request) === request) as Call;
  if (call.question) answerStep(draft, call, { value });
  else draft.emit({ type: 'question.resolved', request, decision: 'answered', value });
  draft.addEvidence(typeof value === 'string' ? value : json);
  if (!call.step) settle(draft, call, { text: `The user replied: ${json}` });
}

const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[.!。\s]+$/, '')
    .trim();

/** The reply that picks this choice, in the shape that the schema wants: one of a list, several, or a form's only field. */
function pick(schema: unknown, text: string): unknown {
  if (!isRecord(schema)) return undefined;
  if (Array.isArray(schema.enum)) {
    const fitting = (schema.enum as unknown[]).filter((choice) => plain(String(choice)) === plain(text));
    return fitting.length > 1 ? fitting.find((choice) => choice === text.trim()) : fitting[0];
  }
  const [field, ...others] = Object.entries(isRecord(schema.properties) ? schema.properties : {});
  const value =
    others.length > 0
      ? undefined
      : pick(field ? field[1] : Number(schema.minItems ?? 1) <= 1 && schema.items, text);
  if (value === undefined) return undefined;
  return field ? { [field[0]]: value } : [value];
}

function replyIn(text: string, { step, choices, schema, view }: Question, isRemote: boolean): unknown {
  if (choices || schema) return pick(schema ?? { enum: choices }, text);
  // The model reads its own question's free text as the message that it is.
  return (step || isRemote) && !view ? text : undefined;
}

/** A message that fits an open question is its reply, whichever box it was typed into. Any other ends the tools' questions. */
export function answerQuestions(draft: Draft, { id, text, files }: Omit<Message, 'state'>): void {
  for (const question of files ? [] : openQuestions(draft.run)) {
    const isRemote = openCalls(draft).some(({ request, remote }) => remote && request === question.id);
    const value = replyIn(text, question, isRemote);
    if (value === undefined) continue;
    draft.emit({ type: 'message.resolved', message: id, outcome: 'replied' });
    return reply(draft, { request: question.id, value });
  }
  for (const call of openCalls(draft).filter(({ question }) => question)) {
    if (call.phase === 'suspended') yieldToMessage(draft, call);
    else answerStep(draft, call);
  }
}
