import { html } from 'lit';
import { textDirection } from '../../markdown/direction.ts';
import type { Translate } from '../../messages/translate.ts';

/** Something that the person said, with whatever belongs below it and beside it. */
export function bubble(
  part: string,
  content: unknown,
  t: Translate,
  below?: unknown,
  beside?: unknown,
): unknown {
  return html`<div class="own">
    <span class="sr">${t('message.you')}</span>
    <div class="said">
      ${beside}
      <div class="bubble" part=${part} dir="auto">${content}</div>
    </div>
    ${below}
  </div>`;
}

export const words = (text: string): unknown =>
  html`<div class="text" dir=${textDirection(text)}>${text}</div>`;
