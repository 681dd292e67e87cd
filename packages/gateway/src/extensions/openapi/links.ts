// A write's preview and undo, as other operations.
import { toSchema } from '../../core/tools/schema.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { isRecord } from '../../core/util/json.ts';
import type { Request } from '../../shared/http/request.ts';
import { changedFields, checkRestorable, valuesBefore, type Requests } from '../../shared/http/tool.ts';
import type { OperationSettings } from './config.ts';
import type { Operation, Parameter } from './operations.ts';

/** One API of the config. Each `path` is a place in the config, for errors. */
export interface Api {
  operation(id: string, path: string): Operation;
  settingsOf(id: string): OperationSettings;
  isRead(operation: Operation): boolean;
  request(operation: Operation, input: any): Request;
}

const hasField = ({ parameters }: Operation, key: string): boolean =>
  parameters.some((one) => one.key === key);

/**
 * The call's field that means the same as this parameter of another operation. In the path, a name is not enough: the
 * `id` of /orders/{id}/refunds is not that of /refunds/{id}. So the two paths must agree up to it.
 */
function counterpart(parameter: Parameter, other: Operation, own: Operation): string | undefined {
  if (parameter.in !== 'path')
    return parameter.required && hasField(own, parameter.key) ? parameter.key : undefined;
  const [theirs, ours] = [other.url.split('/'), own.url.split('/')];
  const at = theirs.findIndex((segment) => segment.includes(`{${parameter.key}}`));
  const shape = (segments: string[]): string =>
    segments
      .slice(0, at + 1)
      .join('/')
      .replace(/\{[^}]*\}/g, '{}');
  if (shape(theirs) !== shape(ours)) return undefined;
  return theirs[at] === ours[at] ? parameter.key : /^\{([^}]*)\}$/.exec(ours[at] ?? '')?.[1];
}

/** The other operation's parameters that the call's input fills, and the required ones that it does not. */
function link(own: Operation, other: Operation): { from(input: any): object; missing: string[] } {
  const pairs = other.parameters.map((one) => ({ ...one, source: counterpart(one, other, own) }));
  return {
    from: (input) =>
      Object.fromEntries(pairs.flatMap(({ key, source }) => (source ? [[key, input[source]]] : []))),
    missing: pairs.filter(({ required, source }) => required && !source).map(({ key }) => key),
  };
}

export function previewOf(api: Api, own: Operation, path: string): Requests['preview'] {
  const given = api.settingsOf(own.id).preview;
  if (!given || typeof given === 'function') return undefined;
  const preview = typeof given === 'string' ? { operation: given } : given;
  const other = api.operation(preview.operation, path);
  if (!api.isRead(other))
    throw new ConfigError(
      `${path}: runs before anyone has approved, and "${other.id}" is a ${other.method}. If it changes nothing, give it risk: "read"`,
    );
  const { from, missing } = link(own, other);
  if (missing.length > 0 && !preview.input)
    throw new ConfigError(
      `${path}: "${other.id}" needs ${missing.join(', ')}. Write { operation: "${other.id}", input: (input) => ({ ${missing[0]}: … }) }`,
    );
  return {
    pick: preview.pick ?? api.settingsOf(other.id).pick,
    request: (input) =>
      api.request(other, { ...from(input), body: input.body, ...(preview.input?.(input) as object) }),
  };
}

/** The call again, with the values from before it. */
function restoring(api: Api, own: Operation): Pick<NonNullable<Requests['undo']>, 'check' | 'request'> {
  const schema = toSchema(own.input);
  const changed = ({ body = {} }: { body?: object }, before: unknown): string[] =>
    changedFields(own.method, body, own.body?.schema ?? {}, before);
  return {
    check: (input, before) =>
      checkRestorable(changed(input, before), before, schema, (old) => ({
        ...input,
        body: { ...input.body, ...old },
      })),
    request: ({ input, before }) =>
      api.request(own, { ...input, body: valuesBefore(changed(input, before), before) }),
  };
}

/** `needs` are the fields that it takes from the call's output. */
export function undoOf(
  api: Api,
  own: Operation,
  path: string,
): (Requests['undo'] & { needs?: string[] }) | undefined {
  const { undo, preview } = api.settingsOf(own.id);
  if (!undo) return undefined;
  if (api.isRead(own)) throw new ConfigError(`${path}: a read has nothing to undo`);
  const other = api.operation(undo.operation ?? own.id, `${path}.operation`);
  if (other.id === own.id && !undo.input) {
    if (!preview || typeof preview === 'function' || !own.body?.schema.properties)
      throw new ConfigError(
        `${path}: needs another "operation", or an "input". To put old values back, the call needs a body with fields and a "preview" operation that reads them`,
      );
    return { ...undo, needsBefore: true, ...restoring(api, own) };
  }
  if (other.body?.required && !undo.input)
    throw new ConfigError(`${path}.input: is needed, to give "${other.id}" its body`);
  const { from, missing } = link(own, other);
  return {
    ...undo,
    needsBefore: !!undo.input,
    needs: missing,
    request(done) {
      const output = isRecord(done.output) ? done.output : {};
      const fromOutput = Object.fromEntries(missing.map((key) => [key, output[key]]));
      return api.request(other, { ...from(done.input), ...fromOutput, ...(undo.input?.(done) as object) });
    },
  };
}
