import { isRecord } from './fields.ts';

/** An API call's `body` means nothing to a person, so its fields join the others, unless one would hide another. */
export function unwrapped(input: unknown): unknown {
  const { body, ...rest } = isRecord(input) ? input : {};
  return isRecord(body) && !Object.keys(body).some((key) => key in rest) ? { ...rest, ...body } : input;
}
