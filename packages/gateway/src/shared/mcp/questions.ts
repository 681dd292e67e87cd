import type { ElicitRequest, ElicitResult } from '@modelcontextprotocol/client';
import type { ToolContext } from '../../core/config/types.ts';
import { head, isRecord } from '../../core/util/json.ts';

export type Ask = ToolContext['ask'];

const promptChars = 2000;

/** Puts a server's elicitation to the user, as the simplest kind of question that fits it. */
export async function elicit(
  server: string,
  params: ElicitRequest['params'],
  ask: Ask,
): Promise<ElicitResult> {
  if (params.mode === 'url') return { action: 'decline' };
  // The protocol requires that the user can tell which server is asking.
  const prompt = `${server}: ${head(params.message, promptChars)}`;
  const schema = params.requestedSchema;
  const [first, ...others] = Object.entries(schema.properties);

  if (!first) {
    const reply = await ask({ prompt, choices: ['Yes', 'No'] });
    if (reply === 'Yes') return { action: 'accept', content: {} };
    return { action: reply === undefined ? 'cancel' : 'decline' };
  }
  const [name, field] = first;
  const choices = others.length === 0 && 'enum' in field && !('enumNames' in field) ? field.enum : undefined;
  const reply = await ask(choices ? { prompt, choices } : { prompt, schema });
  const values = choices && reply !== undefined ? { [name]: reply } : reply;
  if (!isRecord(values)) return { action: 'cancel' };
  const asked = Object.entries(values).filter(([key]) => Object.hasOwn(schema.properties, key));
  return { action: 'accept', content: Object.fromEntries(asked) as ElicitResult['content'] };
}
