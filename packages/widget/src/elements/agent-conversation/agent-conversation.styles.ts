import { css } from 'lit';

export const styles = css`
  :host {
    display: flex;
    flex-direction: column;
    min-block-size: 0;
  }
  .scroller {
    position: relative;
    flex: 1 1 auto;
    min-block-size: 0;
    overflow: hidden auto;
    outline-offset: -2px;
    scroll-padding-block: 12px;
  }
  /* The browser's own anchoring would look like the reader scrolling away. */
  .following {
    overflow-anchor: none;
  }
  .runs {
    max-inline-size: 792px;
    margin-inline: auto;
    padding-block: 4px;
  }
  /* Contained, so that a frame passes over the runs out of view. The padding keeps focus rings from being cut. */
  .runs > div {
    contain: content;
    padding: 12px;
  }
  .run > * + * {
    margin-block-start: 12px;
  }
  .run > .void {
    margin: 0;
  }
  .own {
    display: flex;
    flex-direction: column;
    align-items: end;
    gap: 2px;
  }
  .said {
    display: flex;
    align-items: center;
    align-self: stretch;
    justify-content: end;
    gap: 4px;
  }
  .bubble {
    max-inline-size: 88%;
    padding: 7px 12px;
    border: 1px solid transparent;
    border-radius: calc(var(--_radius) * 1.25);
    border-end-end-radius: calc(var(--_radius) * 0.35);
    background: var(--_accent-soft);
  }
  [part='agent-avatar'] {
    display: none;
  }
  .aside {
    color: var(--_muted);
  }
  .aside .md {
    color: inherit;
  }
  .dock {
    position: relative;
  }
  /* It would lie on the little that is in view. */
  @container (height < 160px) {
    .dock {
      display: none;
    }
  }
  .dock button.icon {
    position: absolute;
    inset-block-end: 10px;
    inset-inline-start: calc(50% - 16px);
    border-color: var(--_outline);
    border-radius: 50%;
    background: var(--_surface);
    color: var(--_text);
    box-shadow: var(--_shadow);
  }
`;
