// A write's preview and undo, as other operations.
import type { JsonSchema } from '@agent-run/protocol';
import { toSchema } from '../../core/tools/schema.ts';
import { ConfigError } from '../../core/util/errors.ts';
import { isRecord } from '../../core/util/json.ts';
import type { Request } from '../../shared/http/request.ts';
import { withoutAdded } from '../../shared/http/restore.ts';
import { changedFields, checkRestorable, valuesBefore, type Requests } from '../../shared/http/tool.ts';
import type { OperationSettings } from './config.ts';
import { withLongIntegers } from './long-integers.ts';
import type { Operation, Parameter } from './operations.ts';

/** One API of the config. Each `path` is a place in the config, for errors. */
export interface Api {
  operation(id: string, path: string): Operation;
  settingsOf(id: string): OperationSettings;
  isRead(operation: Operation): boolean;
  request(operation: Operation, input: any): Request;
}

/**
 * The call's field that means the same as this parameter of another operation. In the path, a name is not enough: the
 * `id` of /orders/{id}/refunds is not that of /refunds/{id}. So the two paths must agree up to it.
 */
function counterpart(parameter: Parameter, other: Operation, own: Operation): string | undefined {
  // An optional one can name the record too, as `locale` or `branch` does.
  if (parameter.in !== 'path')
    return own.parameters.find(
      (one) => one.key === parameter.key && (parameter.required || one.in === parameter.in),
    )?.key;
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

/** A call that changes the field which its path holds, such as a slug, moves the record. */
function movedTo({ parameters }: Operation, input: any, before: any): object {
  const moved = parameters.filter(
    ({ key, name, in: place }) =>
      place === 'path' && input.body?.[name] !== undefined && String(before?.[name]) === String(input[key]),
  );
  return Object.fromEntries(moved.map(({ key, name }) => [key, input.body[name]]));
}

/** After `POST /notes`, the `noteId` of `/notes/{noteId}` is the reply's `id`. */
function idOfCreated(own: Operation, other: Operation): string | undefined {
  const [, collection, key] = /\/([^/{}]+)\/\{([\w-]+(?:Id|ID|[_-]id))\}\/?$/.exec(other.url) ?? [];
  return own.method === 'POST' && own.url.replace(/\/$/, '').endsWith(`/${collection}`) ? key : undefined;
}

/** The call again, with the values from before it. */
function restoring(api: Api, own: Operation): Pick<NonNullable<Requests['undo']>, 'restore' | 'request'> {
  // An old value is the API's own, also where that is a time without a zone or an empty address.
  const withoutFormats = JSON.stringify(own.input, (key, value: unknown) =>
    key === 'format' && typeof value === 'string' ? undefined : value,
  );
  const schema = withLongIntegers(toSchema(JSON.parse(withoutFormats) as JsonSchema));
  const changed = ({ body = {} }: { body?: object }, before: unknown): string[] =>
    changedFields(own.method, body, own.body?.schema ?? {}, before);
  const { type = '' } = own.body ?? {};
  // A form leaves out what is null or an empty list, so the new value would stay.
  const sendable = (before: unknown): unknown =>
    type.includes('json') || !isRecord(before)
      ? before
      : Object.fromEntries(Object.entries(before).filter(([, old]) => [old ?? []].flat().length > 0));
  return {
    restore: {
      sent: (input) => input.body ?? {},
      fields: changed,
      moved: (input, before) => ({ ...input, ...movedTo(own, input, before) }),
      check: (input, before) =>
        checkRestorable(changed(input, before), sendable(before), schema, (old) => ({
          ...input,
          body: { ...input.body, ...old },
        })),
    },
    request({ input, before }) {
      const old = valuesBefore(changed(input, before), before);
      const body = type.includes('merge-patch') ? withoutAdded(old, input.body) : old;
      return api.request(own, { ...input, ...movedTo(own, input, before), body });
    },
  };
}

export function undoOf(api: Api, own: Operation, path: string): Requests['undo'] {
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
  const created = missing.find((key) => key === idOfCreated(own, other));
  return {
    ...undo,
    needsBefore: !!undo.input,
    needs: () => (created ? [...missing, 'id'] : missing),
    request(done) {
      const output = isRecord(done.output) ? done.output : {};
      const fromOutput = missing.map((key) => [
        key,
        output[key] ?? (key === created ? output.id : undefined),
      ]);
      return api.request(other, {
        ...from(done.input),
        ...(other.id === own.id && movedTo(own, done.input, done.before)),
        ...Object.fromEntries(fromOutput),
        ...(undo.input?.(done) as object),
      });
    },
  };
}
