import { html } from 'hono/html';
import { toOrigins } from '../../core/settings/settings.ts';
import { sendPage } from '../../shared/page.ts';
import type { Route } from '../../core/extension.ts';

const anyText = /./;

/** Anyone can write the query, so it never says where the widget connects, or as whom. */
const options = {
  heading: anyText,
  placeholder: anyText,
  starters: anyText,
  notice: anyText,
  'privacy-url': /^https?:\/\/\S+$/i,
  lang: /^[a-z]{2,3}(-[a-z\d]{2,8})*$/i,
  theme: /^(light|dark)$/,
  accent: /^#?([\da-f]{3}){1,2}$/i,
};

type Options = Partial<Record<keyof typeof options, string>>;

function optionsOf(query: Record<string, string | undefined>): Options {
  const given = Object.entries(options).flatMap(([name, pattern]) => {
    const value = query[name]?.trim() ?? '';
    return pattern.test(value) ? [[name, value]] : [];
  });
  return Object.fromEntries(given);
}

const css = ({ accent, theme }: Options): string =>
  'html,body,main,agent-run{height:100%;margin:0}body{font-family:system-ui,sans-serif}' +
  'h1{position:absolute;clip-path:inset(50%);margin:0;font-size:1px}' +
  (theme ? '' : 'html{color-scheme:light dark}') +
  (accent ? `agent-run{--agent-accent:#${accent.replace('#', '')}}` : '');

/** `/embed/:agent`: a public agent as a page, to frame on a site that strips scripts. */
export const show: Route = {
  who: 'anyone',
  summary: 'The widget as a page, for an iframe.',
  reply: 'text/html',
  handle(c, { settings: { agents, sites, config } }) {
    const stylesheet = config.embed?.stylesheet;
    const styleSources = stylesheet ? [URL.parse(stylesheet)?.origin ?? "'self'"] : [];
    const agent = c.req.param('agent') ?? '';
    const found = agents.get(agent)?.definition;
    // An agent for signed-in users reads as unknown. The widget tells visitors, and the console the editor.
    const open = found?.access === 'public' ? found : undefined;
    const framers = [...sites.values()]
      .filter((site) => !open || site.agents?.includes(agent) !== false)
      .flatMap(({ origins }) => origins);

    // A frame cannot read its page's language, so the browser's first is the best there is.
    const lang = c.req.header('Accept-Language')?.split(/[,;]/)[0];
    c.header('Vary', 'Accept-Language');
    const { accent, ...given } = optionsOf(c.req.query());
    const attributes = Object.entries(given).map(([name, value]) => html` ${name}="${value}"`);
    const title = given.heading ?? open?.title ?? 'Assistant';
    return sendPage(
      c,
      {
        title,
        lang: given.lang ?? optionsOf({ lang }).lang,
        css: css({ ...given, accent }),
        head: html`${stylesheet && html`<link rel="stylesheet" href="${stylesheet}" />`}
          <script src="../agent-run.js" defer></script>`,
        body: html`<main>
          <h1>${title}</h1>
          <agent-run agent="${agent}" ${attributes}></agent-run>
        </main>`,
        allow: {
          'frame-ancestors': ["'self'", ...framers],
          'style-src': styleSources,
          'font-src': styleSources,
          'img-src': [...styleSources, ...toOrigins(open?.imageOrigins)],
        },
      },
      open ? 200 : 404,
    );
  },
};
