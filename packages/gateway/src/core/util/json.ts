import { hash } from 'node:crypto';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON in which the order of keys does not matter. */
export function canonical(value: unknown): string {
  const sorted = (_key: string, item: unknown): unknown =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).toSorted(([a], [b]) => (a < b ? -1 : 1))) : item;
  return JSON.stringify(value, sorted) ?? 'null';
}

export const digest = (value: unknown): string => hash('sha256', canonical(value), 'base64url');

/** 132 bits, for a key that many rows hold. */
export const shortHash = (text: string): string => hash('sha256', text, 'base64url').slice(0, 22);

/** What a tool returned, as JSON. Database drivers hand out bigints, and `JSON.stringify` would empty maps and sets. */
export function toJson(value: unknown, replace = (item: unknown): unknown => item): string {
  const plain = (_key: string, item: unknown): unknown => {
    if (typeof item === 'bigint') return Number.isSafeInteger(Number(item)) ? Number(item) : String(item);
    if (item instanceof Map) return Object.fromEntries(item);
    return replace(item instanceof Set ? [...item] : item);
  };
  return JSON.stringify(value, plain) ?? 'null';
}

export function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => nestsDeeperThan(item, depth - 1));
}

/** The start of a text, at most `length` units long, with no half of a surrogate pair at its end. */
export function head(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
}

/** As `head`, with an ellipsis if anything was cut. */
export const shortened = (text: string, length: number): string =>
  text.length > length ? `${head(text, length)}…` : text;

/** The bytes of a value's JSON. The count stops soon after `most`. */
function sizeOf(value: unknown, most: number): number {
  if (typeof value !== 'object' || value === null) return Buffer.byteLength(JSON.stringify(value) ?? '');
  let bytes = 1;
  for (const part of Array.isArray(value) ? (value as unknown[]) : Object.entries(value).flat())
    if ((bytes += sizeOf(part, most - bytes) + 1) > most) break;
  return Math.max(2, bytes);
}

/** A JSON value of the same shape in about `room` bytes: lists lose their last rows and texts their end. */
export function shrink(value: unknown, room: number): unknown {
  const size = (item: unknown): number => sizeOf(item, Math.max(room, 200));
  if (typeof value === 'string') {
    const bytes = size(value);
    return bytes <= room ? value : `${head(value, Math.floor((value.length * room) / bytes))}…`;
  }
  if (Array.isArray(value)) {
    let left = room;
    const fitting = value.findIndex((item) => (left -= size(item) + 1) < 0);
    if (fitting === -1) return value;
    return fitting === 0 ? [shrink(value[0], room)] : value.slice(0, fitting);
  }
  if (!isRecord(value)) return value;

  // Small fields stay whole, and the large ones share what is left.
  const fields = Object.entries(value).map(([key, item]) => ({ key, item, bytes: size(item) }));
  let left = room;
  const kept = fields.filter(({ key, bytes }) => (left -= size(key) + Math.min(bytes, 200)) >= 0);
  left = room;
  for (const [index, field] of kept.toSorted((a, b) => a.bytes - b.bytes).entries()) {
    const share = Math.floor(left / (kept.length - index));
    if (field.bytes > share) field.item = shrink(field.item, share);
    left -= Math.min(field.bytes, share);
  }
  return Object.fromEntries(kept.map(({ key, item }) => [key, item]));
}
