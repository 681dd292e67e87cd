import { randomUUID } from 'node:crypto';
import { head, shrink } from '../../../core/util/json.ts';
import { DeadlineError } from '../../../core/util/deadline.ts';
import { isRefusal } from '../../../core/tools/faults.ts';
import type { Outcome } from '../../../shared/mcp/results.ts';
import type { Answer, OpenCall, Session } from '../contract.ts';
import { Refused, type Api } from './api.ts';
import type { Terminal } from './terminal.ts';
import type { LocalTool } from './toolbox.ts';

export interface Job {
  call: OpenCall;
  local?: LocalTool;
  /** Tells the call's lines from those of others. */
  tag: string;
  api: Api;
  terminal: Terminal;
  session: Session;
  timeoutMs: number;
  /** Aborts when the gateway no longer wants the call. */
  unwanted: AbortSignal;
  /** Aborts when the person quits. The gateway is still told how the call ended. */
  quit: AbortSignal;
}

type Reply = { value: Answer } | { error: string };

const refusals = {
  no: 'It was declined in the terminal, and did not run.',
  unanswered: 'Nobody answered in the terminal, so it did not run.',
  'no terminal':
    'It did not run: the bridge has no terminal to ask in. Start it in one, or name the tool with --allow.',
};

/** Room for the rest of the command. */
const envelopeBytes = 2000;

async function pack(
  { api, session, terminal, tag, unwanted }: Job,
  { output, images }: Outcome,
): Promise<Answer> {
  const ids: string[] = [];
  for (const { data } of images.slice(0, 4)) {
    await api.once<{ id: string }>('POST', 'files?name=image', Buffer.from(data, 'base64'), unwanted).then(
      ({ id }) => ids.push(id),
      (error: Error) => terminal.say(`${tag} An image is left out: ${error.message}`),
    );
  }
  const size = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));
  const room = session.bodyBytes - envelopeBytes;
  let fitted = output;
  // `shrink` is only about right where some characters take more bytes than others.
  for (let aim = room; size(fitted) > room && aim > 100; aim *= 0.7)
    fitted = { note: 'The result was too large, and this is only its start.', result: shrink(output, aim) };
  return { output: fitted, images: ids };
}

async function perform(job: Job): Promise<Reply> {
  const { call, local, tag, terminal, session, timeoutMs } = job;
  const signal = AbortSignal.any([job.unwanted, job.quit]);
  // All of the input, one field a line. As JSON, no value can pass for another field.
  const lines = [
    `${tag} ${new Date().toTimeString().slice(0, 8)} ${local?.lent.risk ?? 'unknown'} ${call.tool}`,
    ...Object.entries(call.input).map(
      ([key, value]) => `    ${JSON.stringify(key)}: ${JSON.stringify(value)}`,
    ),
  ];
  if (local?.asks) {
    const patience = AbortSignal.any([signal, AbortSignal.timeout(session.askMs)]);
    const verdict = await terminal.confirm(lines, `Run ${tag} ${call.tool}? [y/N] `, patience);
    if (verdict !== 'yes') return { error: refusals[verdict] };
  } else terminal.say(...lines);
  if (!local) return { error: 'The bridge does not lend this tool.' };

  try {
    const outcome = await local.connection.call(local.tool, call.input, {
      owner: 'bridge',
      signal,
      timeoutMs,
    });
    return { value: await pack(job, outcome) };
  } catch (error) {
    if (isRefusal(error)) return { error: head((error as Error).message, 2000) };
    return { value: { cut: error instanceof DeadlineError ? 'timeout' : 'lost' } };
  }
}

/** Claims a call, runs it at most once, and replies. */
export async function runCall(job: Job): Promise<void> {
  const { call, tag, api, terminal, unwanted } = job;
  const { thread, request } = call;
  const send = (command: object): Promise<unknown> =>
    api.post(
      `threads/${encodeURIComponent(thread)}/commands`,
      { id: randomUUID(), request, ...command },
      unwanted,
    );
  if (!(await send({ type: 'claim' }).catch(() => false))) return;

  const reply = await perform(job);
  const cut = 'value' in reply && 'cut' in reply.value;
  if (unwanted.aborted && (cut || 'error' in reply))
    return terminal.say(`${tag} Stopped by the gateway.${cut ? ' It may have taken effect.' : ''}`);
  terminal.say(
    `${tag} ${'error' in reply ? reply.error : cut ? 'Cut off. It may have taken effect.' : 'Done.'}`,
  );
  await send({ type: 'reply', ...reply })
    .catch((error: unknown) => {
      if (!(error instanceof Refused && [400, 413].includes(error.status))) throw error;
      return send({ type: 'reply', value: { output: 'The tool ran, but its result could not be sent.' } });
    })
    .catch(
      (error: Error) =>
        unwanted.aborted || terminal.say(`${tag} The gateway did not take the reply: ${error.message}`),
    );
}
