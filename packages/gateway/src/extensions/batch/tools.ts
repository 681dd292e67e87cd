import type { BatchRequest } from '@agent-run/protocol';
import { addTool, type ReadyAgent } from '../../core/settings/settings.ts';
import { day, hour } from '../../core/util/durations.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { plainName, type ReadyTool } from '../../core/tools/tool.ts';
import type { OpenTools } from '../../core/extension.ts';
import { keyOf, propertiesOf, requestSchema } from './request.ts';
import { extended } from '../../core/tools/context.ts';

/** Each row has the tool's own timeout, so these only end a batch that is stuck. */
const longestMs = 20 * day;
const previewMs = hour;
/** What providers take. */
const nameChars = 64;

function flawOf(tool: ReadyTool, companion: string): string | undefined {
  const fields = Object.keys(propertiesOf(tool));
  const stray = keyOf(tool)?.find((name) => !fields.includes(name));
  if (tool.resumable) return 'a remote agent may ask questions, which a row cannot. Remove batch';
  if (fields.length === 0)
    return 'the input has no fields for columns to fill. Declare them, or remove batch';
  if (stray !== undefined) return `the input has no field "${stray}". List only fields of the input in key`;
  if (companion.length > nameChars)
    return `"${companion}" is longer than ${nameChars} characters. Shorten the tool's name`;
  return undefined;
}

function addCompanion(agent: ReadyAgent, tool: ReadyTool): void {
  const name = `${tool.name}_batch`;
  const field = `tools.${tool.name}.batch`;
  const flaw = flawOf(tool, name);
  if (flaw) throw new ConfigError(`agents.${agent.id}.${field}: ${flaw}`);
  const { risk, definition } = tool;
  addTool(
    agent,
    name,
    {
      description:
        `Runs ${tool.name} once for each row of an attached CSV or xlsx file. Use it for a file's rows, and never ` +
        'retype them. Every row is checked, and the user approves them all at once. Called again, it leaves out the rows ' +
        'that have run. Do that only when the user asks to go on.',
      input: requestSchema(tool),
      risk,
      label: ({ file }: BatchRequest) => `${plainName(tool.name)}, for each row of ${file}`,
      approval: 'always',
      approver: definition.approver,
      visitors: definition.visitors,
      timeoutMs: longestMs,
      retries: 0,
      preview: async (request: BatchRequest, context) =>
        (await import('./prepare.ts')).prepare(tool, request, extended(context)),
      run: async (_request, context) => (await import('./run.ts')).run(tool, extended(context)),
      undo: definition.undo && {
        kind: definition.undo.kind,
        run: async (_done, context) => (await import('./undo.ts')).undo(tool, extended(context)),
      },
    },
    {
      source: 'batch',
      resumable: true,
      resumesUndo: true,
      repeatable: false,
      previewMs,
      prepares: {
        isOutdated: async (request: BatchRequest, hadChanged, context) =>
          (await import('./recheck.ts')).isOutdated(tool, request, hadChanged, extended(context)),
      },
      cancel: async (_state, context) => (await import('./run.ts')).standing(extended(context)),
    },
    field,
  );
}

export const open: OpenTools = (agent) => {
  for (const tool of [...agent.tools.values()].filter(({ definition }) => definition.batch))
    addCompanion(agent, tool);
};
