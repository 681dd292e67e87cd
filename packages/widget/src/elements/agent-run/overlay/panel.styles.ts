import { css } from '../../../first-paint/dom.ts';

/** `--_top` and `--_height` are those of what a phone's keyboard leaves of the screen. */
export const styles = css`
  .layer {
    --_below: calc(100% - var(--_top, 0px) - var(--_height, 100%));
  }
  .layer > button {
    bottom: calc(var(--_below) + var(--_gap));
  }
  .layer > dialog {
    top: auto;
    inset-inline-start: auto;
    bottom: calc(var(--_below) + var(--_gap) + 68px);
    box-sizing: border-box;
    width: min(var(--agent-width, 400px), 100% - var(--_gap));
    max-width: none;
    height: min(680px, var(--_height, 100%) - var(--_gap) * 2 - 68px);
    max-height: none;
    margin: 0;
    padding: 0;
    flex-direction: column;
    overflow: auto;
    overscroll-behavior: contain;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    outline: none;
    background: var(--_surface);
    color: var(--_text);
    box-shadow: 0 12px 48px -8px #0005;
  }
  dialog[open] {
    display: flex;
  }
  .layer > :is(.sidebar, .full):is(dialog) {
    top: var(--_top, 0);
    inset-inline-end: 0;
    height: var(--_height, 100%);
    border-width: 0;
    border-inline-start-width: 1px;
    border-radius: 0;
  }
  .layer > .full:is(dialog) {
    width: 100%;
    border: 0;
    box-shadow: none;
  }
  dialog::backdrop {
    background: var(--_surface);
  }
  dialog .frame {
    flex: 1;
    min-height: 0;
    border: 0;
    border-radius: 0;
  }
  dialog .header {
    padding-inline-end: 42px;
  }
  dialog .early {
    margin-top: 48px;
  }
  dialog > button,
  dialog > button:hover {
    position: absolute;
    top: 8px;
    inset-inline-end: 8px;
    display: grid;
    place-items: center;
    width: 32px;
    height: 32px;
    padding: 0;
    border: 1px solid #0000;
    background: none;
    color: var(--_muted);
    cursor: pointer;
  }
  dialog > button:hover {
    background: var(--_hover);
    color: inherit;
  }
  /* The app's rule for any button would outrank the launcher's own. */
  .layer > button:hover {
    background: var(--_accent);
  }
  :is(.sidebar, .full)[open] ~ button,
  [open] ~ button > slot,
  dialog:not([open]) ~ button > svg,
  [part='launcher button'] > b {
    display: none;
  }
  .layer > button > b {
    position: absolute;
    top: -4px;
    inset-inline-end: -4px;
    box-sizing: content-box;
    width: 18px;
    height: 18px;
    border: 2px solid #fff;
    border-radius: 50%;
    background: #136f3f;
    color: #fff;
    font: 700 12px/18px system-ui;
  }
  .layer > button > b .glyph {
    display: block;
    width: 12px;
    height: 12px;
    margin: 3px;
    stroke-width: 2.75;
  }
  .layer > [part~='launcher-waiting'] > b {
    background: #b8271f;
  }
  .layer > [part~='launcher-working'] > b {
    inset: -7px;
    width: auto;
    height: auto;
    border: 3px solid #0000;
    border-inline-color: var(--_link);
    background: none;
    animation: spin 1.6s linear infinite;
  }
  @media (pointer: coarse) {
    dialog .header {
      padding-inline-end: 50px;
    }
    dialog > button,
    dialog > button:hover {
      top: 4px;
      width: 40px;
      height: 40px;
    }
  }
`;
