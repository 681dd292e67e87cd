// A provider package spends several times as much on a frame as the rest of the gateway does. So once it has opened a
// text, the frames that only continue that text go round it.
import { createParser, type EventSourceMessage } from 'eventsource-parser';

/** What an attempt learns of its response before the provider's package does. */
export interface Tap {
  received(bytes: number): void;
  /** The response began as a web page does. */
  webPage?: boolean;
  /** The stream said `[DONE]`. */
  done?: boolean;
  /**
   * How much text the package was given and has not put out. None goes round it until it has caught up: so the order
   * holds, and a package that holds text back sees all of it.
   */
  owed: number;
  /** Takes text as if the package had put it out, or declines. */
  take(text: string): boolean;
}

/** By the call's signal, the one thing that a package hands on to its `fetch` untouched. */
export const taps = new WeakMap<AbortSignal, Tap>();

interface Piece {
  text: unknown;
  /** Which text it continues. */
  of: unknown;
}

const isEmpty = (value: unknown): boolean =>
  value === null || value === undefined || value === '' || (Array.isArray(value) && value.length === 0);

/** Nothing, for a frame that carries more than text. */
function pieceIn(frame: any): Piece | undefined {
  if (frame?.type === 'content_block_delta')
    return frame.delta?.type === 'text_delta' ? { text: frame.delta.text, of: frame.index } : undefined;
  if (frame?.type === 'response.output_text.delta')
    return isEmpty(frame.logprobs) ? { text: frame.delta, of: frame.item_id } : undefined;
  const choice = frame?.choices?.length === 1 ? frame.choices[0] : undefined;
  if (!choice?.delta || choice.finish_reason || frame.usage || frame.error) return undefined;
  for (const field in choice.delta)
    if (field !== 'content' && field !== 'role' && !isEmpty(choice.delta[field])) return undefined;
  return { text: choice.delta.content, of: choice.index };
}

function read(data: string): (Piece & { text: string }) | undefined {
  try {
    const piece = pieceIn(JSON.parse(data));
    return typeof piece?.text === 'string' && piece.text ? (piece as Piece & { text: string }) : undefined;
  } catch {
    return undefined;
  }
}

/** Gives a function that takes a provider's event stream, and passes on to `send` what `tap` does not take. */
export function divert(send: (text: string) => void, tap: Tap): (text: string) => void {
  let ready = '';
  /** The last frame that the package got, if that was text. */
  let last: Piece | undefined;

  function onEvent({ event, data }: EventSourceMessage): void {
    const piece = read(data);
    if (piece && last && piece.of === last.of && tap.owed === 0 && tap.take(piece.text)) return;
    last = piece;
    if (data === '[DONE]') tap.done = true;
    tap.owed += piece?.text.length ?? 0;
    ready += `${event ? `event: ${event}\n` : ''}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
  }

  const parser = createParser({ onEvent });
  return (text) => {
    parser.feed(text);
    if (ready) send(ready);
    ready = '';
  };
}
