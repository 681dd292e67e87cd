import { html } from 'hono/html';
import type { AgentId } from '../agents.ts';
import { readTools, sourceNames, type Conditions } from '../tools/conditions.ts';
import type { Html, Page } from './page.ts';
import { pages } from './pages/index.ts';
import { consoleLink } from './sign-in.ts';

interface View {
  page: Page;
  content: Html;
  agent: AgentId;
  /** The widget's language. */
  lang: string;
  conditions: Conditions;
  model?: string;
}

const agents: { id: AgentId; name: string; manner: string }[] = [
  { id: 'analyst', name: 'Analyst', manner: 'You review its plan' },
  { id: 'assistant', name: 'Assistant', manner: 'Starts at once' },
];

function controls({ failureRate, failNext, slow }: Conditions): Html {
  const rate = Math.round(failureRate * 100);
  const option = (tool: (typeof readTools)[number]): Html =>
    html`<option value="${tool}" ${tool === failNext ? 'selected' : ''}>${sourceNames[tool]}</option>`;
  return html`<form id="conditions" autocomplete="off">
    <div class="row"><label for="rate">Reads that fail</label><output for="rate">${rate}%</output></div>
    <input id="rate" name="failureRate" type="range" min="0" max="100" step="5" value="${rate}" />
    <label class="row">
      Fail next
      <select name="failNext">
        <option value="">none</option>
        ${readTools.map(option)}
      </select>
    </label>
    <label class="row">Slow tools <input name="slow" type="checkbox" ${slow ? 'checked' : ''} /></label>
    <p class="muted">Slow tools leave time to pause, stop or add an instruction.</p>
  </form>`;
}

const modelNote = (model?: string): Html =>
  model
    ? html`<p class="muted">Answers come from <code>${model}</code>.</p>`
    : html`<p class="muted">
        A small rule-based model is answering. For a real one, set its key and start with
        <code>AGENT_RUN_MODEL=<wbr />provider:model</code>.
      </p>`;

export function layout({ page, content, agent, lang, conditions, model }: View): Html {
  const pageLink = ({ path, title, icon }: Page): Html =>
    html`<a href="${path}" aria-current="${path === page.path ? 'page' : 'false'}">
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d="${icon}" /></svg>${title}
    </a>`;
  const agentLink = ({ id, name, manner }: (typeof agents)[number]): Html =>
    html`<a href="?agent=${id}#agent" aria-current="${String(id === agent)}"
      >${name} <small>${manner}</small></a
    >`;

  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${page.title} · Copperline</title>
        <link rel="icon" href="/demo/icon.svg" />
        <link rel="stylesheet" href="/demo/shop.css" />
        <script src="/agent-run.js" defer></script>
        <script src="/demo/shop.js" type="module"></script>
      </head>
      <body>
        <header>
          <a class="brand" href="/">
            <img src="/demo/icon.svg" alt="" width="32" height="32" />
            <span>Copperline <small>Back office</small></span>
          </a>
          <a class="jump" href="#agent">Go to the agent</a>
          <nav aria-label="Pages">${pages.map(pageLink)}</nav>
        </header>
        <main>
          <h1>${page.title}</h1>
          <div class="suggestions" role="group" aria-label="Suggested questions">
            ${page.suggestions.map((question) => html`<button type="button" lang="${/[가-힣]/.test(question) ? 'ko' : 'en'}">${question}</button>`)}
          </div>
          <p id="problem" role="alert"></p>
          <div id="data">${content}</div>
        </main>
        <aside id="agent" aria-label="Agent">
          ${page.agent ? '' : html`<nav aria-label="Agents">${agents.map(agentLink)}</nav>`}
          <agent-run agent="${page.agent ?? agent}" lang="${lang}" token-url="/agent-token"></agent-run>
        </aside>
        <footer>
          <a class="console" href="${consoleLink}" target="_blank"
            >Operators’ console <small>opens as staff</small></a
          >
          <a class="console" href="/help">Help site <small>an assistant that reads it</small></a>
          <a class="console" href="/builder">Builder <small>a snippet, with no code</small></a>
          <a class="console" href="/gallery">Gallery <small>every state, in your CSS</small></a>
          <h2>Demo controls</h2>
          ${controls(conditions)}
          <h2>Model</h2>
          ${modelNote(model)}
        </footer>
      </body>
    </html>`;
}
