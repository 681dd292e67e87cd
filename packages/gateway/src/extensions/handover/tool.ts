import {
  contactKind,
  handoverChars,
  tidyContact,
  transcriptOf,
  transcriptRuns,
  type HandoverInput,
} from '@agent-run/protocol';
import { z } from 'zod';
import type { ToolContext } from '../../core/config/types.ts';
import { addTool, type ReadyAgent } from '../../core/settings/settings.ts';
import { readRuns } from '../../core/store/reads.ts';
import { extended, type Write } from '../../core/tools/context.ts';
import { toSchema } from '../../core/tools/schema.ts';
import { ToolError } from '../../core/util/errors.ts';
import type { HandoverConfig } from './config.ts';
import { enqueue } from './outbox.ts';

const question = z.string().trim().min(1).max(handoverChars.question);
const contact = z
  .string()
  .overwrite(tidyContact)
  .refine(contactKind, 'must be an email address or a phone number');

const input = z.object({
  question,
  contact: contact.optional().describe('An email address or a phone number.'),
  conversation: z.boolean().optional().describe('Also send the conversation.'),
});

/** Models fill a field that they know nothing for with "" or "unknown", and the form asks for it anyway. */
const proposal = z.object({
  question: question.describe(
    "The user's question as they would put it, in their language, whole without the chat.",
  ),
  contact: contact.optional().catch(undefined).describe('Their email or phone, only if they gave it.'),
});

export function addHandoverTool(agent: ReadyAgent, config: HandoverConfig, inbox?: string): void {
  async function run(given: HandoverInput, context: ToolContext): Promise<object> {
    if (!given.contact)
      throw new ToolError('Nothing was sent: an email address or a phone number is needed.');
    const { thread, run: runId, user, idempotencyKey: id, read, write } = extended(context);
    const conversation = given.conversation
      ? transcriptOf((await read((db) => readRuns(db, thread, transcriptRuns))).runs)
      : undefined;
    const message = { question: given.question, contact: given.contact };
    const owner = { id, thread, agent: agent.id };
    const row = {
      ...owner,
      run: runId,
      site: user.site,
      created_at: Date.now(),
      done: 0 as const,
      json: JSON.stringify(message),
      conversation: conversation ? JSON.stringify(conversation) : null,
    };
    const writes: Write[] = [
      (db) =>
        db
          .insertInto('handovers')
          .values(row)
          .onConflict((on) => on.doNothing())
          .execute(),
    ];
    const data = { site: user.site, ...message, conversation, inbox };
    if (config.url) writes.push(enqueue({ ...owner, topic: 'handover' }, 'handover.created', data));
    await write(writes, true);
    return { sent: true, ...message, withConversation: !!conversation };
  }

  addTool(
    agent,
    'hand_over',
    {
      description:
        'Leave a question for a person on the team, who replies later by email or phone. Call it when you cannot help, ' +
        'or the user asks for a person. The user gets a form to correct and send, so do not ask for their contact first.',
      input,
      label: 'Message to the team',
      visitors: config.visitors ?? true,
      idempotent: true,
      // With this, a visitor's step shows what was sent.
      show: () => undefined,
      run,
    },
    {
      source: 'handover',
      isHelp: true,
      proposal: toSchema(proposal),
      provesNothing: true,
      caveat: 'The reply will not come in this chat. Promise no time for it.',
    },
    'handover',
  );
}
