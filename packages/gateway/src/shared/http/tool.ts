// A tool whose call, preview and undo are HTTP requests.
import type { JsonSchema } from '@agent-run/protocol';
import type { Declared, LookupContext, Tool, ToolContext } from '../../core/config/types.ts';
import { extended } from '../../core/tools/context.ts';
import { faultOf, isRefusal } from '../../core/tools/faults.ts';
import { Rich } from '../../core/tools/results.ts';
import type { Schema } from '../../core/tools/schema.ts';
import { FaultError, ToolError } from '../../core/util/errors.ts';
import { digest, isRecord } from '../../core/util/json.ts';
import type { UndoSettings } from '../tools/config.ts';
import { checkPicked, pickFields } from '../tools/pick.ts';
import { send, type Backend, type Request } from './request.ts';
import { restoreRecord, type Kept, type Restore } from './restore.ts';

/** The read after a write must not use up the time of a call that has succeeded. */
const readAfterMs = 2000;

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
    /** The fields that it takes from the call's reply. */
    needs?(input: any): string[];
    /** For an undo that is the call again, with the values from before. */
    restore?: Restore;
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
async function beforeWrite<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw isRefusal(error) ? error : new FaultError(faultOf(error), { cause: error });
  }
}

/** A reply may wrap the record: in `data`, in `result`, or as `note` after a call to /notes. Other objects are other records. */
function wrappedFields(fields: string[], reply: unknown, { pathname }: URL): object {
  if (!isRecord(reply)) return {};
  const collection = pathname.replace(/\/$|\.json$/, '').replace(/.*\//, '');
  const singulars = [/s$/, /es$/].map((ending) => collection.replace(ending, ''));
  const record = ['data', 'result', ...singulars, collection.replace(/ies$/, 'y')]
    .map((name) => reply[name])
    .find(isRecord);
  return valuesBefore(
    fields.filter((field) => reply[field] === undefined),
    record,
  );
}

export function httpTool(declared: Declared, backend: Backend, requests: Requests): Tool {
  const { preview, undo } = requests;
  const isRead = declared.risk === 'read';
  const sending = {
    repeatable: isRead || declared.idempotent,
    patienceMs: isRead ? (declared.timeoutMs ?? backend.settings.limits.toolMs) : undefined,
  };

  const restore = undo?.restore;

  const read = async (input: unknown, context: LookupContext): Promise<unknown> =>
    preview && (await send(backend, preview.request(input), context, sending)).output;

  async function look(input: unknown, context: LookupContext): Promise<unknown> {
    const record = await read(input, context);
    await restore?.check(input, record);
    return record;
  }

  /** Keeps what the write left, which is not what it sent if the server normalises that. */
  async function keepAfter(input: unknown, before: unknown, reply: unknown, context: ToolContext) {
    if (!restore) return;
    const fields = restore.fields(input, before);
    try {
      const signal = AbortSignal.any([context.signal, AbortSignal.timeout(readAfterMs)]);
      const record =
        isRecord(reply) && fields.every((field) => Object.hasOwn(reply, field))
          ? reply
          : await read(restore.moved?.(input, before) ?? input, { ...context, signal });
      await context.keepForUndo({ before, after: valuesBefore(fields, record) });
    } catch (error) {
      extended(context).log('warn', 'A record could not be read after its change.', {
        tool: backend.tool,
        error,
      });
    }
  }

  function undoRequest(done: Done, context: LookupContext): Request {
    try {
      return (undo as NonNullable<typeof undo>).request(done);
    } catch (error) {
      extended(context).log('error', "An undo's request could not be made.", { tool: backend.tool, error });
      throw new FaultError(faultOf(error), { cause: error });
    }
  }

  return {
    ...declared,
    async run(input, context) {
      const request = requests.request(input);
      let before: unknown;
      if (preview && undo?.needsBefore)
        await beforeWrite(async () => {
          before = await look(input, context);
          await context.keepForUndo(restore ? { before } : before);
        });
      const { idempotencyKey } = context;
      const { output: reply, headers } = await send(backend, request, context, {
        ...sending,
        idempotencyKey,
      });
      if (isRead) checkPicked(reply, requests.pick);
      await keepAfter(input, before, reply, context);
      const needed = undo?.needs?.(input);
      const whole =
        needed && isRecord(reply) ? { ...reply, ...wrappedFields(needed, reply, request.url) } : reply;
      const picked = pickFields(whole, requests.pick);
      const output = requests.read ? requests.read(picked, headers) : picked;
      try {
        if (undo) undoRequest({ input, output, before }, context);
        return output;
      } catch {
        return new Rich(output, { irreversible: true });
      }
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
          async run({ input, output, kept }, context) {
            const { thread, step } = extended(context);
            const write = (before: unknown, round: string): Promise<unknown> =>
              send(backend, undoRequest({ input, output, before }, context), context, {
                idempotencyKey: digest([thread, step, round]),
              });
            if (!restore) return write(kept, 'undo');
            const { before, after } = kept as Kept;
            return restoreRecord(
              restore,
              { input, output, before, after },
              {
                read: () => beforeWrite(() => read(restore.moved?.(input, before) ?? input, context)),
                readRestored: () => read(input, context),
                write,
              },
            );
          },
        }
      : declared.undo,
  };
}
