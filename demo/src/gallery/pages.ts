import { html } from 'hono/html';
import type { Html } from '../site/page.ts';
import { batches } from './batches.ts';
import { storyTitles } from './stories.ts';

const links = [
  ['/gallery', 'Every state'],
  ['/gallery/popup', 'Popup'],
  ['/gallery/sidebar', 'Sidebar'],
  ['/gallery/layout', 'Your own layout'],
  ['/', 'Back to the shop'],
];

function page(title: string, content: Html): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · agent-run gallery</title>
        <link rel="icon" href="/demo/icon.svg" />
        <link rel="stylesheet" href="/gallery/gallery.css" />
        <script src="/agent-run.js" defer></script>
        <script src="/gallery/gallery.js" type="module"></script>
      </head>
      <body>
        <header>
          <h1>Gallery</h1>
          <nav aria-label="Pages">
            ${links.map(([path, name]) => html`<a href="${path}" aria-current="${String(name === title)}">${name}</a>`)}
          </nav>
          <div class="choices">
            <label for="theme">Start from</label>
            <select id="theme">
              <option value="">Default</option>
              <option value="paper">Paper</option>
              <option value="terminal">Terminal</option>
              <option value="candy">Candy</option>
              <option value="own" hidden>Your own</option>
            </select>
            <label for="scheme">Colour scheme</label>
            <select id="scheme">
              <option value="">System</option>
              <option value="light">Light</option>
              <option value="dark">Dark</option>
            </select>
          </div>
          <label for="css">Your CSS</label>
          <textarea
            id="css"
            spellcheck="false"
            autocapitalize="off"
            wrap="off"
            placeholder="agent-run { --agent-accent: teal; }"
          ></textarea>
          <p id="pointed">Point at or focus a piece of a widget to see its part names.</p>
        </header>
        <main>${content}</main>
      </body>
    </html>`;
}

export function statesPage(): Html {
  const recorded = ([name, title]: [string, string]): Html =>
    html`<agent-run id="${name}" heading="${title}" src="/gallery/states/${name}"></agent-run>`;
  return page(
    'Every state',
    html`<p class="lead">
        Recordings, shown through <code>src</code> with no model, so their commands go nowhere. The last
        widget is live.
      </p>
      <div class="states">
        ${Object.entries(storyTitles).map(recorded)}
        ${Object.entries(batches).map(([name, { title }]) => recorded([name, title]))}
        <agent-run id="live" heading="Live" agent="assistant" token-url="/agent-token"></agent-run>
      </div>`,
  );
}

/** Each has a page of its own, since it takes the page's corner. */
export function floatingPage(title: 'Popup' | 'Sidebar'): Html {
  return page(
    title,
    html`<p class="lead floating">
        This one is live. Close it during a run to see the launcher at work, waiting for you, and done.
      </p>
      <agent-run
        agent="assistant"
        token-url="/agent-token"
        layout="${title.toLowerCase()}"
        starters="Set the kettle to $59|What is low on stock?"
        open
      ></agent-run>`,
  );
}

export function layoutPage(): Html {
  return page(
    'Your own layout',
    html`<p class="lead">
        The page places each element itself.
        <button type="button" id="example">Why did sales drop last month?</button>
      </p>
      <agent-run id="desk" agent="analyst" token-url="/agent-token">
        <div class="desk">
          <section>
            <h2>Task</h2>
            <agent-composer></agent-composer>
            <agent-status></agent-status>
            <agent-approval></agent-approval>
            <agent-plan></agent-plan>
          </section>
          <section>
            <h2>Report</h2>
            <agent-trust></agent-trust>
            <agent-answer></agent-answer>
          </section>
          <agent-timeline></agent-timeline>
        </div>
      </agent-run>`,
  );
}
