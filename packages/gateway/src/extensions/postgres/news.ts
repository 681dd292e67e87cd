import type { Update } from '../../core/store/reads.ts';
// What instances tell each other through NOTIFY.

/** With its update, readers on other instances need no query. Without, they read the store. */
export interface News {
  thread: string;
  update?: Update;
}

/** PostgreSQL refuses a payload of 8,000 bytes. */
const payloadBytes = 7800;

function encode({ thread, update }: News): string {
  if (update && update.lines.reduce((sum, { json }) => sum + json.length, 0) < payloadBytes) {
    const lines = update.lines.map(({ seq, json }) => ({ seq, json }));
    const whole = JSON.stringify({ thread, update: { ...update, lines } });
    if (Buffer.byteLength(whole) < payloadBytes) return whole;
  }
  return JSON.stringify({ thread });
}

export function pack(sender: string, news: News[]): string[] {
  const payloads: string[][] = [];
  let room = 0;
  for (const item of news.map(encode)) {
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
export const unpack = (receiver: string, payload: string): News[] =>
  payload.startsWith(receiver) ? [] : (JSON.parse(payload.slice(payload.indexOf('['))) as News[]);
