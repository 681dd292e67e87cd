import { css } from 'lit';

export const styles = css`
  :host {
    background: light-dark(#f6f7f9, #0f1013);
  }
  .frame {
    display: grid;
    grid-template-columns: 228px minmax(0, 1fr);
    min-block-size: 100dvh;
  }
  header {
    position: sticky;
    inset-block-start: 0;
    display: flex;
    flex-direction: column;
    gap: 24px;
    block-size: 100dvh;
    padding: 22px 14px 16px;
    border-inline-end: 1px solid var(--_border);
    background: var(--_surface);
  }
  .brand {
    display: flex;
    align-items: center;
    gap: 6px;
    padding-inline: 6px;
    color: var(--_muted);
    font-size: 15px;
    white-space: nowrap;
  }
  .brand b {
    color: var(--_text);
  }
  .logo {
    display: grid;
    place-items: center;
    padding: 6px;
    margin-inline-end: 3px;
    border-radius: 8px;
    background: var(--_accent);
    color: var(--_on-accent);
  }
  nav {
    display: grid;
    gap: 2px;
  }
  nav a {
    position: relative;
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 8px 10px;
    border-radius: var(--_radius-small);
    color: var(--_muted);
    font-weight: 500;
    text-decoration: none;
    white-space: nowrap;
  }
  nav a:hover {
    background: var(--_raised);
  }
  nav a[aria-current='page'] {
    background: var(--_accent-soft);
    color: var(--_link);
  }
  .badge {
    min-inline-size: 20px;
    margin-inline-start: auto;
    padding-inline: 6px;
    border-radius: 10px;
    background: var(--_accent);
    color: var(--_on-accent);
    font-size: 12px;
    line-height: 20px;
    text-align: center;
  }
  .who {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-block-start: auto;
    padding: 14px 0 0 8px;
    border-block-start: 1px solid var(--_border);
  }
  .who p {
    display: grid;
    line-height: 1.3;
  }
  .who button {
    flex: none;
  }
  .frame main {
    inline-size: 100%;
    max-inline-size: 1360px;
    margin-inline: auto;
    padding: 28px 32px 48px;
  }
  .door {
    display: grid;
    grid-template-columns: minmax(0, 440px);
    place-content: center;
    gap: 20px;
    min-block-size: 100dvh;
    padding: 16px 16px 10dvh;
  }
  .door .brand {
    justify-content: center;
  }
  .door form {
    display: grid;
    gap: 14px;
    padding: 28px;
    box-shadow: var(--_shadow);
  }
  .door .primary {
    min-block-size: 38px;
  }
  .door code {
    display: block;
    margin-block: 6px;
    padding: 8px 10px;
    border-radius: var(--_radius-small);
    background: var(--_raised);
    color: var(--_text);
    font-size: 12px;
  }
  @media (forced-colors: active) {
    nav a[aria-current='page'] {
      text-decoration: underline;
    }
  }
  @media (width < 1000px) {
    .frame {
      display: block;
    }
    header {
      position: static;
      flex-flow: row wrap;
      justify-content: space-between;
      gap: 8px 0;
      block-size: auto;
      padding: 10px;
      border-inline-end: 0;
      border-block-end: 1px solid var(--_border);
    }
    nav {
      display: flex;
      flex: 1 0 100%;
      order: 1;
    }
    nav a {
      gap: 6px;
    }
    .who {
      gap: 8px;
      margin: 0;
      padding: 0;
      border: 0;
    }
    .frame main {
      padding: 20px 16px 40px;
    }
  }
  @media (width < 520px) {
    nav {
      flex-wrap: wrap;
      gap: 0;
    }
    nav a {
      flex: auto;
      justify-content: center;
      padding-inline: 8px;
    }
    nav .badge {
      margin: 0;
    }
    nav svg,
    .who p {
      display: none;
    }
  }
`;
