// A tool whose call, preview and undo are HTTP requests.
import type { JsonSchema } from '@agent-run/protocol';
import type { Declared, LookupContext, Tool } from '../../core/config/types.ts';
import { extended } from '../../core/tools/context.ts';
import { faultOf, isRefusal } from '../../core/tools/faults.ts';
import type { Schema } from '../../core/tools/schema.ts';
import { FaultError, ToolError } from '../../core/util/errors.ts';
import { digest, isRecord } from '../../core/util/json.ts';
import type { UndoSettings } from '../tools/config.ts';
import { checkPicked, pickFields } from '../tools/pick.ts';
import { send, type Backend, type Request } from './request.ts';

/** `before` is the preview's whole reply, just before the change. */
export interface Done {
  input: any;
  output: any;
  before: any;
}

/** Each `request` throws an `InputError` for values that cannot be sent. */
export interface Requests {
  request(input: any): Request;
  /** The fields of the reply that are kept. */
  pick?: string[];
  /** Makes the tool's output from those. */
  read?(output: unknown, headers: Headers): unknown;
  preview?: { request(input: any): Request; pick?: string[] };
  undo?: Omit<UndoSettings, 'input'> & {
    request(done: Done): Request;
    needsBefore: boolean;
    /** Refuses a change that could not be taken back. */
    check?(input: any, before: unknown): Promise<void>;
  };
}

/** The values that these fields had. */
export const valuesBefore = (fields: string[], before: unknown): Record<string, unknown> =>
  Object.fromEntries(
    fields.flatMap((field) =>
      isRecord(before) && Object.hasOwn(before, field) ? [[field, before[field]]] : [],
    ),
  );

/** The fields that a request changes. A PUT also empties those of its schema that it leaves out. */
export function changedFields(
  method: string | undefined,
  sent: object,
  schema: JsonSchema,
  before: any,
): string[] {
  const emptied = method === 'PUT' ? Object.keys(schema.properties ?? {}) : [];
  return [
    ...new Set([...Object.keys(sent), ...emptied.filter((field) => (before?.[field] ?? null) !== null)]),
  ];
}

/** The person is told that a change can be undone, so each old value must be one that can be sent back. */
export async function checkRestorable(
  fields: string[],
  before: unknown,
  schema: Schema,
  inputWith: (old: Record<string, unknown>) => unknown,
): Promise<void> {
  const lost: string[] = [];
  for (const field of fields) {
    const old = valuesBefore([field], before);
    if (!Object.hasOwn(old, field) || 'problem' in (await schema.parse(inputWith(old)))) lost.push(field);
  }
  if (lost.length > 0)
    throw new ToolError(`This cannot change ${lost.join(', ')}, since the old value could not be put back.`);
}

/** The write has not left yet, so whatever fails here, nothing was changed. */
async function beforeWrite(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    throw isRefusal(error) ? error : new FaultError(faultOf(error), { cause: error });
  }
}

export function httpTool(declared: Declared, backend: Backend, requests: Requests): Tool {
  const { preview, undo } = requests;
  const isRead = declared.risk === 'read';
  const sending = {
    repeatable: isRead || declared.idempotent,
    patienceMs: isRead ? (declared.timeoutMs ?? backend.settings.limits.toolMs) : undefined,
  };

  async function look(input: unknown, context: LookupContext): Promise<unknown> {
    if (!preview) return undefined;
    const { output } = await send(backend, preview.request(input), context, sending);
    await undo?.check?.(input, output);
    return output;
  }

  return {
    ...declared,
    async run(input, context) {
      const request = requests.request(input);
      if (preview && undo?.needsBefore)
        await beforeWrite(async () => context.keepForUndo(await look(input, context)));
      const { idempotencyKey } = context;
      const { output, headers } = await send(backend, request, context, { ...sending, idempotencyKey });
      if (isRead) checkPicked(output, requests.pick);
      const picked = pickFields(output, requests.pick);
      return requests.read ? requests.read(picked, headers) : picked;
    },
    async preview(input, context) {
      // Nobody is asked to approve a call that cannot be made.
      requests.request(input);
      return preview
        ? pickFields(await look(input, context), preview.pick)
        : declared.preview?.(input, context);
    },
    undo: undo
      ? {
          kind: undo.kind,
          label: undo.label,
          run({ input, output, kept }, context) {
            const { thread, step, log } = extended(context);
            let request: Request;
            try {
              request = undo.request({ input, output, before: kept });
            } catch (error) {
              log('error', "An undo's request could not be made.", { tool: backend.tool, error });
              throw new FaultError(faultOf(error), { cause: error });
            }
            return send(backend, request, context, { idempotencyKey: digest([thread, step, 'undo']) });
          },
        }
      : declared.undo,
  };
}
