import { css } from '../../first-paint/dom.ts';

export const hostStyles = css`
  :host([hidden]) {
    display: none;
  }
  .box {
    display: contents;
  }
  slot:not([name], [hidden]) {
    all: unset;
    display: contents;
  }
  .frame,
  .footer {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .frame {
    justify-content: end;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
  }
  .footer {
    width: min(100%, 792px);
    margin: 0 auto;
    padding: 0 12px 12px;
  }
  /* The messages that wait for the app. */
  .early [dir] {
    overflow: auto;
    white-space: pre-wrap;
  }
`;

/** The height is the frame's and not the host's, so any height or limit that a page sets on the host wins. */
export const framedStyles = css`
  :host {
    display: flex;
    flex-direction: column;
  }
  .frame {
    flex: auto;
    height: min(600px, 100vh);
  }
`;

export const arrangedStyles = css`
  :host {
    display: block;
  }
`;
