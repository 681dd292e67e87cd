/** Gives the value, or a copy of it without some secret. */
export type Hide = <Value>(value: Value) => Value;

/** A shorter text is no secret, and replacing it would garble ordinary words. */
const shortest = 8;
const mask = '[masked secret]';

/** An HTTP client's error also carries its request, with the headers. */
const isPartOfError = (key: string | symbol, value: unknown): boolean =>
  key === 'cause' || key === 'fault' || typeof value !== 'object';

/** Replaces a secret wherever it stands in a value, also as a URL holds it. Copies keep their class. */
export function hider(secret: string): Hide {
  if (secret.length < shortest) return (value) => value;
  const forms = [...new Set([secret, encodeURIComponent(secret.toWellFormed())])];
  const inText = (text: string): string => forms.reduce((rest, form) => rest.replaceAll(form, mask), text);

  const holds = (text: string): boolean =>
    text.length >= shortest && forms.some((form) => text.includes(form));

  /** A quick look at a plain row, which spares copying each of a large result's. False only means that it must be walked. */
  function isClean(value: unknown, depth = 3): boolean {
    if (typeof value === 'string') return !holds(value);
    if (typeof value !== 'object' || value === null) return true;
    if (depth === 0 || 'toJSON' in value) return value.constructor === Date;
    if (Array.isArray(value)) return value.every((item) => isClean(item, depth - 1));
    if (Object.getPrototypeOf(value) !== Object.prototype) return false;
    for (const key in value) if (holds(key) || !isClean(Reflect.get(value, key), depth - 1)) return false;
    return true;
  }

  function walk(value: unknown, done: Map<object, unknown>): unknown {
    if (typeof value === 'string') return inText(value);
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    if (isClean(value)) return value;
    if (!done.has(value)) done.set(value, value).set(value, inObject(value, done));
    return done.get(value);
  }

  function inObject(value: object, done: Map<object, unknown>): unknown {
    const isError = value instanceof Error;
    // Such an object is written out as something else than its fields.
    const written = isError ? value : writtenAs(value);
    if (written !== value) {
      const hidden = walk(written, done);
      return hidden === written ? value : hidden;
    }
    if (Array.isArray(value)) {
      const items = value.map((item) => walk(item, done));
      return items.some((item, index) => !Object.is(item, value[index])) ? items : value;
    }
    const keys = isError ? ['name', 'message', ...Reflect.ownKeys(value)] : Object.keys(value);
    const copy = Object.create(Object.getPrototypeOf(value) as object | null) as object;
    let changed = false;
    for (const key of new Set(keys)) {
      const item: unknown = Reflect.get(value, key);
      if (isError && !isPartOfError(key, item)) {
        changed = true;
        continue;
      }
      const name = typeof key === 'string' ? inText(key) : key;
      const hidden = walk(item, done);
      if (name !== key || !Object.is(hidden, item)) changed = true;
      Object.defineProperty(copy, name, {
        value: hidden,
        enumerable: true,
        writable: true,
        configurable: true,
      });
    }
    return changed ? copy : value;
  }
  return <Value>(value: Value) => walk(value, new Map()) as Value;
}

function writtenAs(value: object): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return 'toJSON' in value && typeof value.toJSON === 'function' ? value.toJSON() : value;
}
