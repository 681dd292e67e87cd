// A model's messages, as they were sent. All of it is someone else's text.
import type { OfferedTool, PromptMessage, PromptPart } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { icon } from '../../all-icons.ts';
import { visible } from '../../templates/fields.ts';
import { pill } from './controls.ts';

/** Long text scrolls in its box, which the keyboard must reach. */
export const textBox = (text: string): unknown => html`<pre tabindex="0" dir="auto">${visible(text)}</pre>`;

export const jsonBox = (value: unknown): unknown => {
  const line = JSON.stringify(value) ?? '';
  return textBox(line.length > 80 ? JSON.stringify(value, null, 2) : line);
};

export const captioned = (caption: unknown, body: unknown): unknown =>
  html`<div class="piece">
    <p class="caption">${caption}</p>
    ${body}
  </div>`;

function partView(part: PromptPart, role: PromptMessage['role']): unknown {
  const who = role === 'user' ? 'User' : 'Model';
  if (part.type === 'text') return captioned(who, textBox(part.text));
  if (part.type === 'file')
    return captioned(
      who,
      html`<p>
        ${icon('file')} ${visible(part.name ?? 'A file')} <span class="muted">${part.mediaType}</span>
      </p>`,
    );
  const tool = html`<code>${visible(part.tool)}</code>`;
  if (part.type === 'call') return captioned(html`Model calls ${tool}`, jsonBox(part.input));
  return captioned(
    html`Result of ${tool} ${part.isError ? pill('Error', 'danger') : nothing}`,
    textBox(part.text),
  );
}

export const messageView = (message: PromptMessage | undefined): unknown =>
  message?.parts.map((part) => partView(part, message.role));

export const toolView = ({ name, description = '', schema }: OfferedTool): unknown =>
  html`<details>
    <summary>
      ${icon('chevron')}<code>${visible(name)}</code><span class="muted gist">${visible(description)}</span>
    </summary>
    <div class="inner">
      ${captioned('Description', textBox(description))}${captioned('Input', jsonBox(schema))}
    </div>
  </details>`;

export const promptStyles = css`
  pre {
    max-block-size: 340px;
    margin: 0;
    padding: 8px 10px;
    overflow: auto;
    border-radius: var(--_radius-small);
    background: var(--_raised);
    font: 12px/1.55 var(--_mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .caption {
    margin-block-end: 3px;
    color: var(--_muted);
    font-size: 12px;
    font-weight: 500;
  }
  .caption code {
    color: var(--_text);
    font-size: inherit;
  }
  .piece svg {
    display: inline;
    vertical-align: -3px;
  }
  summary {
    display: flex;
    align-items: center;
    gap: 6px;
    padding-block: 3px;
  }
  summary > * {
    flex: none;
  }
  summary > svg {
    color: var(--_muted);
  }
  details[open] > summary > svg {
    rotate: 90deg;
  }
  summary > .gist {
    flex: 1 1 0;
    min-inline-size: 0;
    margin: 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .inner {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
  details > .inner {
    margin-block: 4px 10px;
    margin-inline-start: 22px;
  }
  .inner:has(> details) {
    gap: 0;
  }
`;
