import { html } from 'hono/html';
import { wholesalePrices } from '../../showcase/mcp.ts';
import type { Page } from '../page.ts';
import { priceTable } from '../table.ts';

export const supplier: Page = {
  path: '/supplier',
  title: 'Supplier',
  icon: 'M3 6h11v10H3zM14 10h4l3 3v3h-7M7 16v2.5M17 16v2.5',
  agent: 'buyer',
  suggestions: [
    'Does the supplier have kettles?',
    'Order 20 kettles',
    'What is in the folder on my computer?',
  ],
  render: () =>
    html`<section class="card">
        <h2>Wholesale prices <small>the agent reaches the supplier over MCP</small></h2>
        ${priceTable(Object.entries(wholesalePrices).slice(0, 5))}
      </section>
      <section class="card">
        <h2>Lend a folder on your computer</h2>
        <p class="muted">
          Put this site’s address and <a href="/agent-token" target="_blank">your token</a> into:
        </p>
        <p>
          <code
            >npx agent-run bridge --gateway ADDRESS --token TOKEN --read list_directory -- npx
            @modelcontextprotocol/server-filesystem FOLDER</code
          >
        </p>
      </section>`,
};
