// The shop's public help site. Nobody is signed in here, and its only script is the widget's.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { serveAssets } from '../site/assets.ts';
import type { Html } from '../site/page.ts';
import { editorLink } from '../site/sign-in.ts';
import { articles, type Article } from './articles.ts';
import styles from './help.css?raw';

const starters = [
  'What does shipping cost?',
  'How do I descale the espresso machine?',
  'Do you run barista courses?',
];

const iconOf = ({ icon }: Article): Html =>
  html`<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${icon}" /></svg>`;

const layout = (title: string, content: Html, widgetLayout: 'inline' | 'popup'): Html =>
  html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        <link rel="icon" href="/demo/icon.svg" />
        <link rel="stylesheet" href="/help/help.css" />
        <script src="/agent-run.js" defer></script>
      </head>
      <body>
        <header>
          <a class="brand" href="/help"
            ><img src="/demo/icon.svg" alt="" width="32" height="32" />Copperline <span>Help</span></a
          >
          <nav aria-label="Demo">
            <a href="/">Back office</a>
            <a class="edit" href="${editorLink}" target="_blank">Edit this assistant</a>
          </nav>
        </header>
        <div class="page ${widgetLayout}">
          ${content}
          <aside aria-label="Assistant">
            <agent-run agent="help" layout="${widgetLayout}" starters="${starters.join('|')}"></agent-run>
          </aside>
        </div>
        <footer>
          Copperline is a made-up shop. Its assistant knows only what it has read on these pages.
        </footer>
      </body>
    </html>`;

const card = (article: Article): Html =>
  html`<a href="/help/${article.slug}"
    >${iconOf(article)}<b>${article.title}</b><span>${article.summary}</span></a
  >`;

const home = html`<main>
  <h1>How can we help?</h1>
  <nav class="cards" aria-label="Topics">${articles.map(card)}</nav>
</main>`;

const block = (text: string | string[]): Html =>
  typeof text === 'string'
    ? html`<p>${text}</p>`
    : html`<ol>
        ${text.map((step) => html`<li>${step}</li>`)}
      </ol>`;

function articlePage(shown: Article): Html {
  const topic = (article: Article): Html =>
    html`<a href="/help/${article.slug}" aria-current="${article === shown ? 'page' : 'false'}"
      >${iconOf(article)}${article.title}</a
    >`;
  const section = ([heading, blocks]: [string, Article['sections'][string]]): Html =>
    html`<section>
      <h2 id="${heading.toLowerCase().replaceAll(' ', '-')}">${heading}</h2>
      ${blocks.map(block)}
    </section>`;
  return html`<nav class="topics" aria-label="Topics">${articles.map(topic)}</nav>
    <main>
      <h1>${shown.title}</h1>
      ${Object.entries(shown.sections).map(section)}
    </main>`;
}

export function createHelpSite(policy: string): Hono {
  const site = new Hono();
  const serve = (path: string, page: Html): unknown =>
    site.get(path, (c) => c.html(page, 200, { 'Content-Security-Policy': policy }));
  serve('/', layout('Copperline help', home, 'inline'));
  for (const article of articles)
    serve(`/${article.slug}`, layout(article.title, articlePage(article), 'popup'));
  serveAssets(site, { '/help.css': styles });
  return site;
}
