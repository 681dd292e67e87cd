import type { CommandOf } from '@agent-run/protocol';
import { head } from '../../util/json.ts';
import { dropRequests, openCalls, settle } from '../loop/calls.ts';
import { answerStep } from '../loop/requests.ts';
import type { Draft } from '../../threads/draft.ts';
import type { Call } from '../../threads/work.ts';
import { conflict, openQuestion } from './vet.ts';

const callOnClient = (draft: Draft, request: string): Call | undefined =>
  openCalls(draft).find(({ clientCall }) => clientCall?.request === request);

/** Of several tabs, the first to claim a call runs it. */
export function claim(draft: Draft, { request }: CommandOf<'claim'>): void {
  const clientCall = callOnClient(draft, request)?.clientCall;
  if (!clientCall || clientCall.claimed)
    throw conflict('already_claimed', 'That call is taken, or no longer wanted. Do not run it.');
  clientCall.claimed = true;
  draft.emit({ type: 'tool.claimed', request });
}

export function reply(draft: Draft, { request, value, error }: CommandOf<'reply'>): void {
  const onClient = callOnClient(draft, request);
  if (onClient) {
    if (!onClient.clientCall?.claimed) throw conflict('not_claimed', 'Claim the call before running it.');
    dropRequests(draft, onClient);
    onClient.reply = { value, error: error && head(error, 2000) };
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
