import { html } from 'hono/html';
import type { Page } from '../page.ts';

export const shipping: Page = {
  path: '/shipping',
  title: 'Shipping',
  icon: 'M4 8l8-4 8 4v8l-8 4-8-4zM4 8l8 4 8-4M12 12v8',
  agent: 'dispatcher',
  suggestions: [
    'What does shipping cost?',
    'What does shipping to Berlin cost?',
    'Book a pickup for 12 parcels',
  ],
  render: () =>
    html`<section class="card">
        <h2>The courier <small>a stand-in that runs with the demo</small></h2>
        <p>
          Prices come from the courier’s own agent, over A2A. It asks when it needs to know more, and its
          notes stream in.
        </p>
        <p>A pickup is an HTTP tool: three URLs in the config give its preview, its booking and its undo.</p>
      </section>
      <section class="card">
        <h2>From an AG-UI client</h2>
        <p class="muted">
          Every agent here also answers AG-UI. With <a href="/agent-token" target="_blank">your token</a>:
        </p>
        <p>
          <code
            >new HttpAgent({ url: 'ADDRESS/v1/agents/dispatcher/ag-ui', headers: { Authorization: 'Bearer
            TOKEN' } })</code
          >
        </p>
      </section>`,
};
