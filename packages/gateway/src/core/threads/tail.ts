// A row in `events` for each beat of each stream would rewrite two index pages for a few bytes of text. So the newest
// text is kept as one delta that grows in place, in a table that has a row only for each stream.
import type { EventOf, RunEvent } from '@agent-run/protocol';

export type Tail = EventOf<'text.delta'>;

/** A tail is written whole on every beat, so at this length it goes into the log. */
const tailChars = 300;

const continues = (tail: Tail, next: Tail): boolean =>
  next.run === tail.run && next.part === tail.part && next.offset === tail.offset + tail.text.length;

/** What a change adds to the log, and the tail that it leaves. Any change but more text ends the tail. */
export function settleTail(
  tail: Tail | undefined,
  events: RunEvent[],
  onlyEvents: boolean,
): { logged: RunEvent[]; tail?: Tail } {
  const [next] = events;
  if (!onlyEvents || events.length > 1 || next?.type !== 'text.delta' || (tail && !continues(tail, next)))
    return { logged: tail ? [tail, ...events] : events };
  const grown = tail ? { ...next, offset: tail.offset, text: tail.text + next.text } : next;
  return grown.text.length < tailChars ? { logged: [], tail: grown } : { logged: [grown] };
}
