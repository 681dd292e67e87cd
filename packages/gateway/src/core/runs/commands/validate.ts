// The checks on a command that need the store or a tool's own code, and so come before the thread is held.
import type { AttachedFile, Command, CommandOf, JsonSchema, Run } from '@agent-run/protocol';
import type { ReadyAgent } from '../../settings/settings.ts';
import type { User } from '../../config/types.ts';
import { Refusal } from '../../util/errors.ts';
import { attachmentRules, findUploads } from '../../files/files.ts';
import type { Services } from '../services.ts';
import { readRuns } from '../../store/reads.ts';
import { runNumber, type ThreadState } from '../../threads/draft.ts';
import { toSchema } from '../../tools/schema.ts';
import { onClient } from '../loop/calls.ts';
import { openQuestion } from './open.ts';
import { validateApproval, type ValidatedApproval } from './validate-approval.ts';

export interface Validated {
  files?: AttachedFile[];
  approval?: ValidatedApproval;
  /** The run that an after-the-fact command is about, if that is not the latest. */
  earlier?: { run: Run; seq: number };
}

async function validateReply(
  { settings }: Services,
  { run, work }: ThreadState,
  { request, value }: CommandOf<'reply'>,
): Promise<Validated> {
  if (onClient(work).some(({ clientCall }) => clientCall?.request === request)) return {};
  const { schema, choices, view } = openQuestion(run, request);
  const text: JsonSchema = { type: 'string', pattern: '\\S', maxLength: settings.limits.messageChars };
  const parsed = await toSchema(schema ?? (choices ? { enum: choices } : view ? {} : text)).parse(
    value ?? null,
  );
  if ('problem' in parsed) throw new Refusal(422, 'invalid_input', parsed.problem);
  return {};
}

async function validateSend(
  services: Services,
  agent: ReadyAgent | undefined,
  user: User,
  thread: string,
  command: CommandOf<'send'>,
): Promise<Validated> {
  const { limits } = services.settings;
  const { text, context, page = '', files = [] } = command;
  const sizes = [
    ['The message', text.length, 'messageChars'],
    ["The page's context", (JSON.stringify(context) ?? '').length + page.length, 'contextChars'],
  ] as const;
  for (const [what, size, limit] of sizes) {
    if (size > limits[limit])
      throw new Refusal(
        413,
        'too_large',
        `${what} has ${size} characters, and the limit is ${limits[limit]}. Shorten it (limits.${limit}).`,
      );
  }
  if (files.length === 0) return {};
  if (!agent || !attachmentRules(services, agent, user.visitor)) {
    throw new Refusal(
      403,
      'no_attachments',
      'This agent takes no files from you. Set attachments: true on the agent.',
    );
  }
  if (files.length > limits.filesPerMessage) {
    throw new Refusal(
      413,
      'too_many_files',
      `A message takes ${limits.filesPerMessage} files at most (limits.filesPerMessage).`,
    );
  }
  return { files: await findUploads(services.store.db, user, thread, [...new Set(files)]) };
}

/** The run of a step to undo. Once its data has gone there is nothing to undo, whichever run it was. */
async function runOfStep(
  { store }: Services,
  { row }: ThreadState,
  command: Command,
): Promise<string | undefined> {
  if (command.type !== 'undo' || !/^s\d+$/.test(command.step ?? '')) return undefined;
  const found = await store.db
    .selectFrom('undo')
    .select('run')
    .where('thread', '=', row.id)
    .where('step', '=', command.step ?? '')
    .executeTakeFirst();
  return found?.run;
}

export async function validate(
  services: Services,
  agent: ReadyAgent | undefined,
  user: User,
  state: ThreadState,
  command: Command,
): Promise<Validated> {
  if (command.type === 'approve' || command.type === 'revise')
    return { approval: await validateApproval(services, agent, user, state, command) };
  if (command.type === 'send') return validateSend(services, agent, user, state.row.id, command);
  if (command.type === 'reply') return validateReply(services, state, command);
  const afterTheFact = command.type === 'accept' || command.type === 'feedback' || command.type === 'undo';
  const id = afterTheFact ? (command.run ?? (await runOfStep(services, state, command))) : undefined;
  if (!id || id === state.run?.id || !/^r\d{1,9}$/.test(id)) return {};
  const {
    runs: [run],
    seq,
  } = await readRuns(services.store.db, state.row.id, 1, runNumber(id) + 1);
  return run?.id === id ? { earlier: { run, seq } } : {};
}
