// Mistakes in a site's address or a pasted snippet, in an editor's words.
import { lists } from './choices.ts';
import { gateway, siteAt } from './gateway.ts';

export interface Finding {
  level: 'ok' | 'warn' | 'danger';
  text: string;
  /** What to send to whoever runs the gateway. */
  letter?: string;
}

const mistake = (text: string, letter?: string): Finding => ({ level: 'danger', text, letter });
const doubt = (text: string): Finding => ({ level: 'warn', text });

export async function checkSite(address: string, agent: string): Promise<Finding[]> {
  const given = address.trim();
  const url = URL.parse(given.includes('://') ? given : `https://${given}`);
  if (!url || /\s/.test(given) || !/^https?:$/.test(url.protocol)) {
    return [mistake('That is not a web address. Open your site, and copy what the address bar shows.')];
  }
  const { origin } = url;
  const { listed, agents } =
    origin === location.origin ? { listed: true, agents: [agent] } : await siteAt(origin);
  const intro = `Hello, I would like to put the agent "${agent}" from ${gateway} on ${origin}.`;
  if (!listed) {
    return [
      mistake(
        `The gateway does not list ${origin}, so the agent will not work there yet. The address must match exactly, with or without “www”.`,
        `${intro} Please add "${origin}" to "origins" in the gateway's config, and restart it.`,
      ),
    ];
  }
  if (!agents.includes(agent)) {
    return [
      mistake(
        `${origin} is listed, but may not use “${agent}”.`,
        `${intro} Please add "${agent}" to that site's "agents" in the gateway's config, and restart it.`,
      ),
    ];
  }
  if (url.protocol === 'https:' && !isSecureContext) {
    return [
      mistake(
        'Your site uses https and the gateway does not, so browsers will block it.',
        `${intro} Our pages use https, so please send me the gateway's https address.`,
      ),
    ];
  }
  return [{ level: 'ok', text: `${origin} may use “${agent}”.` }];
}

const curly = /=\s*[“”„‘’″]/;

/** Trusted Types rules out the browser's own parser, which would also hide the very mistakes that are sought. */
function attributesOf(text: string): Map<string, string> {
  const pairs = text.matchAll(/\s([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|[“”„‘’″]([^“”‘’″"]*)|([^\s>\]]*))/g);
  return new Map(
    [...pairs].map(([, name = '', ...values]) => [name.toLowerCase(), values.join('').trim()] as const),
  );
}

function checkAgent(agent: string | undefined, agents: string[], maySignIn: boolean): Finding[] {
  if (!agent) return [mistake(`No agent is named. Add agent="${agents[0] ?? 'NAME'}".`)];
  if (agents.includes(agent)) return [];
  const near = agents.find((id) => id.toLowerCase() === agent.toLowerCase());
  if (near) return [mistake(`There is no agent named “${agent}”. Capitals matter: write “${near}”.`)];
  const text = `No agent named “${agent}” is open to visitors. Choose one of: ${agents.join(', ')}.`;
  return [
    maySignIn ? doubt(`${text} If it is for signed-in users only, the name may be right.`) : mistake(text),
  ];
}

function checkLists(options: Map<string, string>): Finding[] {
  return (['layout', 'theme'] as const).flatMap((name) => {
    const value = options.get(name);
    const known = Object.keys(lists[name]);
    return !value || known.includes(value.toLowerCase())
      ? []
      : mistake(`“${value}” is not a ${name}. Choose one of: ${known.join(', ')}.`);
  });
}

function checkElement(text: string, agents: string[]): Finding[] {
  const options = attributesOf(
    text.slice(text.search(/<agent-run/i)).split(/<\/agent-run|<script/i)[0] ?? '',
  );
  const script = [...text.matchAll(/<script[^<>]*/gi)]
    .map(([opening]) => attributesOf(opening).get('src'))
    .find((src) => src?.includes('agent-run.js'));
  const right = `${gateway}/agent-run.js`;
  return [
    !script &&
      mistake('The line that starts with <script is missing. If your site removes it, use the iframe.'),
    script &&
      script.split('?')[0] !== right &&
      doubt(`The script comes from ${script}, but this gateway’s is ${right}.`),
    !/<\/agent-run>/i.test(text) &&
      mistake('The closing </agent-run> is missing, so the agent would swallow the rest of the page.'),
    options.has('token') &&
      mistake('The snippet holds someone’s token, which every visitor could read. Remove token="…".'),
    ...checkAgent(options.get('agent'), agents, options.has('token-url')),
    ...checkLists(options),
  ].filter((finding) => !!finding);
}

function checkFrame(text: string, agents: string[]): Finding[] {
  const src = attributesOf(text).get('src') ?? '';
  const start = `${gateway}/embed/`;
  if (!src.startsWith(start)) return [mistake(`The iframe’s address must start with ${start}.`)];
  return [
    ...checkAgent(src.slice(start.length).split(/[?#]/)[0], agents, false),
    ...(src.includes('=#')
      ? [mistake('A “#” ends the address, so what follows is lost. Write the colour without it.')]
      : []),
  ];
}

function checkShortcode(text: string, agents: string[]): Finding[] {
  const options = attributesOf(text);
  // Without a name, the plugin takes the site's default agent.
  return [
    ...(options.has('agent') ? checkAgent(options.get('agent'), agents, true) : []),
    ...checkLists(options),
  ];
}

const kinds = [
  [/<agent-run/i, checkElement],
  [/<iframe/i, checkFrame],
  [/\[agent-run/, checkShortcode],
] as const;

export function checkSnippet(text: string, agents: string[]): Finding[] {
  if (/&lt;(agent-run|iframe)/i.test(text)) {
    return [
      mistake(
        'Your editor has turned the snippet into ordinary text. Paste it into an HTML or embed block instead.',
      ),
    ];
  }
  const check = kinds.find(([pattern]) => pattern.test(text))?.[1];
  if (!check)
    return [
      mistake(
        'There is no agent in this. Paste the whole snippet, with its <agent-run> tag, iframe or shortcode.',
      ),
    ];
  const findings = check(text, agents);
  if (curly.test(text)) {
    findings.unshift(
      mistake(
        'The snippet has curly quotes (“ ”) where it needs straight ones ("). Word processors and mail do that. Copy it again, straight into your site.',
      ),
    );
  }
  return findings.length > 0
    ? findings
    : [
        {
          level: 'ok',
          text: 'No mistakes found. If the agent still does not show, check your site’s address.',
        },
      ];
}
