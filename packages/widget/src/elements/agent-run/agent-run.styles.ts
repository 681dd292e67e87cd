import { css } from 'lit';

export const styles = css`
  .chat,
  .empty {
    display: flex;
    flex-direction: column;
  }
  .frame {
    overflow: clip;
  }
  .frame:lang(ko) {
    word-break: keep-all;
  }
  .header {
    display: flex;
    align-items: center;
    gap: 2px;
    min-block-size: 48px;
    padding-inline: 16px 8px;
    border-block-end: 1px solid var(--_border);
  }
  [name='header'] {
    display: block;
    flex: 1;
    min-inline-size: 0;
  }
  ::slotted([slot='avatar']) {
    flex: none;
    inline-size: 28px;
    block-size: 28px;
    margin-inline-end: 8px;
    border-radius: 50%;
  }
  h2 {
    margin: 0;
    overflow: hidden;
    font-size: inherit;
    font-weight: 600;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .header [aria-expanded='true'] {
    background: var(--_accent-soft);
    color: var(--_link);
  }
  /* The list covers the conversation, which so keeps its place and whatever was being edited. */
  .stage {
    container-type: size;
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    min-block-size: 0;
  }
  .stage > * {
    grid-area: 1 / 1;
  }
  .chat[inert] {
    visibility: hidden;
  }
  agent-conversation,
  .empty {
    flex: 1 1 0;
    min-block-size: 18%;
  }
  /* Out of the flow and contained, new text is laid out without the boxes around it. */
  agent-conversation {
    container-type: size;
    position: relative;
    justify-content: end;
  }
  agent-conversation::part(conversation) {
    position: absolute;
    inset: 0;
    contain: strict;
  }
  .empty {
    align-items: center;
    justify-content: safe center;
    gap: 4px;
    padding: 12px 24px;
    overflow: auto;
    text-align: center;
  }
  .empty p {
    max-inline-size: 22em;
    margin: 0;
    text-wrap: balance;
  }
  .mark {
    display: flex;
    margin-block-end: 10px;
    padding: 11px;
    border-radius: var(--_radius);
    background: var(--_accent-soft);
    color: var(--_link);
  }
  .mark svg {
    width: 22px;
    height: 22px;
  }
  .greeting {
    font-size: 1.15em;
    font-weight: 600;
  }
  .empty .actions {
    justify-content: center;
    margin-block-start: 12px;
  }
  .footer > * {
    flex: none;
  }
  .footer > agent-approval {
    flex: 0 1 auto;
    min-block-size: 0;
    overflow: auto;
  }
  .footer > .note {
    margin-block: 8px;
  }
  agent-composer {
    margin-block-start: 4px;
  }
  /* Above a phone's keyboard, what asks for a decision gets the room. */
  @container (height < 340px) {
    agent-conversation {
      min-block-size: 32px;
    }
    agent-conversation + * ::part(notice),
    agent-status::part(status-facts) {
      display: none;
    }
  }
  /* On a phone's side there is room for it beside the conversation, and none below. */
  @container (height < 340px) and (width > 540px) {
    .chat:has([data-waiting]) {
      display: grid;
      grid-template: 100% / 2fr 3fr;
    }
    .footer {
      justify-content: end;
    }
  }
`;
