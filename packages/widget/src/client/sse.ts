// Only the library's parser: its `fetchEventSource` has retry rules of its own, and ours cover both formats.
import { getLines, getMessages } from '@microsoft/fetch-event-source/lib/esm/parse.js';
import type { Decoder } from './ndjson.ts';

const ignore = (): void => {};

export function sseDecoder(): Decoder {
  const complete: string[] = [];
  const parse = getLines(getMessages(ignore, ignore, ({ data }) => complete.push(data)));
  return (bytes) => {
    if (bytes) parse(bytes);
    return complete.splice(0);
  };
}
