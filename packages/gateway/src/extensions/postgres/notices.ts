import type { Notice } from '../../core/store/database.ts';

/** PostgreSQL refuses a payload of 8,000 bytes. */
const payloadBytes = 7800;

function encode({ thread, update }: Notice): string {
  if (update && update.lines.reduce((sum, { json }) => sum + json.length, 0) < payloadBytes) {
    const lines = update.lines.map(({ seq, json }) => ({ seq, json }));
    const whole = JSON.stringify({ thread, update: { ...update, lines } });
    if (Buffer.byteLength(whole) < payloadBytes) return whole;
  }
  return JSON.stringify({ thread });
}

export function pack(sender: string, notices: Notice[]): string[] {
  const payloads: string[][] = [];
  let room = 0;
  for (const item of notices.map(encode)) {
    const bytes = Buffer.byteLength(item) + 1;
    if (bytes > room) {
      payloads.push([]);
      room = payloadBytes;
    }
    payloads.at(-1)?.push(item);
    room -= bytes;
  }
  return payloads.map((items) => `${sender}[${items.join()}]`);
}

/** Nothing, if it is the receiver's own. */
export const unpack = (receiver: string, payload: string): Notice[] =>
  payload.startsWith(receiver) ? [] : (JSON.parse(payload.slice(payload.indexOf('['))) as Notice[]);
