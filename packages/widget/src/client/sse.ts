import { createParser } from 'eventsource-parser';
import type { Decoder } from './ndjson.ts';

export function sseDecoder(): Decoder {
  const text = new TextDecoder();
  const complete: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => complete.push(data) });
  return (bytes) => {
    parser.feed(text.decode(bytes, { stream: true }));
    return complete.splice(0);
  };
}
