import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { onNextBeat } from '../beat.ts';

/** Where a frame that is nothing but text has it, and which text it continues. */
interface Slot {
  holder: Record<string, unknown>;
  field: string;
  continues: unknown;
}

const isEmpty = (value: unknown): boolean =>
  value === null || value === undefined || value === '' || (Array.isArray(value) && value.length === 0);

function slotIn(frame: any): Slot | undefined {
  if (frame?.type === 'content_block_delta') {
    return frame.delta?.type === 'text_delta'
      ? { holder: frame.delta, field: 'text', continues: frame.index }
      : undefined;
  }
  if (frame?.type === 'response.output_text.delta') {
    return isEmpty(frame.logprobs) ? { holder: frame, field: 'delta', continues: frame.item_id } : undefined;
  }
  const choice = frame?.choices?.length === 1 ? frame.choices[0] : undefined;
  if (!choice?.delta || choice.finish_reason || frame.usage || frame.error) return undefined;
  for (const field in choice.delta)
    if (field !== 'content' && field !== 'role' && !isEmpty(choice.delta[field])) return undefined;
  return { holder: choice.delta, field: 'content', continues: choice.index };
}

function textFrame(data: string): (Slot & { frame: unknown; text: string }) | undefined {
  try {
    const frame: unknown = JSON.parse(data);
    const slot = slotIn(frame);
    const text = slot?.holder[slot.field];
    return slot && typeof text === 'string' && text
      ? { frame, text, holder: slot.holder, field: slot.field, continues: slot.continues }
      : undefined;
  } catch {
    return undefined;
  }
}

const written = (event: string | undefined, data: string): string =>
  `${event ? `event: ${event}\n` : ''}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;

/**
 * Rewrites a provider's event stream with a beat's text frames joined into one. A provider package spends far more on each
 * frame than it takes to join them, and the text is stored once a beat anyway. The first text and all else pass at once.
 */
export function createJoiner(send: (text: string) => void): { feed(text: string): void; flush(): void } {
  let ready = '';
  let held: (NonNullable<ReturnType<typeof textFrame>> & { event?: string }) | undefined;
  let sawText = false;

  function release(): void {
    if (!held) return;
    held.holder[held.field] = held.text;
    ready += written(held.event, JSON.stringify(held.frame));
    held = undefined;
  }

  function flush(): void {
    release();
    if (ready) send(ready);
    ready = '';
  }

  function onEvent({ event, data }: EventSourceMessage): void {
    const next = textFrame(data);
    if (next && held && next.continues === held.continues && event === held.event) {
      held.text += next.text;
      return;
    }
    release();
    if (next && sawText) held = { ...next, event };
    else ready += written(event, data);
    sawText ||= !!next?.text.trim();
  }

  const parser = createParser({ onEvent });
  return {
    flush,
    feed(text) {
      parser.feed(text);
      if (ready) flush();
      else if (held) onNextBeat('read', flush);
    },
  };
}
