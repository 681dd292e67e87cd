import { css } from 'lit';

export const pageStyles = css`
  :host {
    --agent-font: system-ui, sans-serif;
    min-block-size: 100vh;
    background: light-dark(#f4f5f8, #0c0d10);
  }
  header,
  main {
    padding-inline: max(12px, 2vw, (100% - 1280px) / 2);
  }
  header {
    display: flex;
    align-items: center;
    gap: 12px;
    padding-block: 14px;
    border-block-end: 1px solid var(--_border);
    background: var(--_surface);
  }
  h1 {
    flex: 1;
    font-size: 18px;
    font-weight: 650;
    letter-spacing: -0.01em;
  }
  h2 {
    display: flex;
    align-items: center;
    gap: 10px;
    font-size: 16px;
    font-weight: 650;
  }
  .mark,
  .number {
    display: grid;
    flex: none;
    place-items: center;
    aspect-ratio: 1;
  }
  .mark {
    inline-size: 30px;
    border-radius: 9px;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  .number {
    inline-size: 24px;
    border-radius: 50%;
    background: var(--_accent-soft);
    color: var(--_link);
    font-size: 13px;
  }
  main,
  .pair {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 20px;
  }
  main {
    padding-block: 20px 48px;
  }
  /* A box of their own, at whose end the preview stops sticking. */
  .pair {
    grid-template-columns: 380px minmax(0, 1fr);
  }
  .card {
    display: flex;
    flex-direction: column;
    gap: 18px;
    padding: 20px;
    border: 1px solid var(--_border);
    border-radius: 14px;
    background: var(--_surface);
    box-shadow: 0 1px 2px #0000000a;
  }
  .blank {
    align-items: center;
    gap: 12px;
    max-inline-size: 520px;
    margin: 12vh auto;
    padding: 36px;
    text-align: center;
  }
  .blank svg {
    inline-size: 28px;
    block-size: 28px;
    color: var(--_link);
  }
  .window {
    gap: 0;
    padding: 0;
    overflow: hidden;
  }
  .bar {
    display: flex;
    align-items: center;
    gap: 12px;
    padding: 10px 16px;
    border-block-end: 1px solid var(--_border);
    background: var(--_raised);
  }
  .bar h2 {
    flex: 1;
    font-size: inherit;
  }
  .dots {
    inline-size: 48px;
    block-size: 16px;
    background: radial-gradient(circle, var(--_border) 5px, transparent 5.5px) 0 0 / 16px 16px;
  }
  iframe {
    flex: 1;
    inline-size: 100%;
    min-block-size: 540px;
    border: 0;
  }
  /* On a laptop the choices are taller than the window, and the whole preview should stay in sight. */
  @media (width >= 900px) and (height >= 680px) {
    .window {
      position: sticky;
      inset-block-start: 20px;
      max-block-size: calc(100vh - 96px);
    }
  }
  @media (width < 900px) {
    main,
    .pair {
      grid-template-columns: minmax(0, 1fr);
      gap: 12px;
    }
    main {
      padding-block-start: 12px;
    }
    .card:not(.window) {
      padding: 16px;
    }
    header .muted,
    .dots {
      display: none;
    }
  }
`;
