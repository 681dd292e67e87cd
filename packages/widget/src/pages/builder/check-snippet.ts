// Mistakes in a snippet as a site has saved it.
import { lists } from './choices.ts';
import { doubt, mistake, type Finding } from './findings.ts';
import { gateway } from './gateway.ts';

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
  const tag = [...text.matchAll(/<script[^<>]*/gi)]
    .map(([opening]) => attributesOf(opening))
    .find((attributes) => attributes.get('src')?.includes('agent-run.js'));
  const [script, type, named] = [tag?.get('src'), tag?.get('type'), options.get('gateway')];
  const right = `${gateway}/agent-run.js`;
  return [
    !script &&
      mistake('The line that starts with <script is missing. If your site removes it, use the iframe.'),
    script &&
      script.split('?')[0] !== right &&
      doubt(`The script comes from ${script}, but this gateway’s is ${right}.`),
    type &&
      !/^(module|(text|application)\/(java|ecma)script)$/i.test(type) &&
      mistake(
        `With type="${type}", browsers do not run the script. A cookie banner or a speed plugin may have added that: exempt agent-run.js there.`,
      ),
    named &&
      URL.parse(named, gateway)?.href.replace(/\/+$/, '') !== gateway &&
      mistake(`The snippet names the gateway ${named}, but this one is ${gateway}.`),
    !/<\/agent-run>/i.test(text) &&
      mistake('The closing </agent-run> is missing, so the agent would swallow the rest of the page.'),
    options.has('token') &&
      mistake('The snippet holds someone’s token, which every visitor could read. Remove token="…".'),
    ...checkAgent(options.get('agent'), agents, options.has('token-url')),
    ...checkLists(options),
  ].filter((finding) => !!finding);
}

function checkSandbox(text: string): Finding[] {
  // The bare word forbids as much as an empty value.
  const allowed = attributesOf(text).get('sandbox') ?? (/\ssandbox[\s>]/i.test(text) ? '' : undefined);
  if (allowed === undefined) return [];
  const missing = ['allow-scripts', 'allow-same-origin', 'allow-forms'].filter(
    (right) => !allowed.toLowerCase().split(/\s+/).includes(right),
  );
  return missing.length > 0
    ? [mistake(`The iframe’s “sandbox” stops the agent. Remove it, or add to it: ${missing.join(' ')}.`)]
    : [];
}

function checkFrame(text: string, agents: string[]): Finding[] {
  const src = attributesOf(text).get('src') ?? '';
  const start = `${gateway}/embed/`;
  if (!src.startsWith(start)) return [mistake(`The iframe’s address must start with ${start}.`)];
  return [
    ...checkAgent(src.slice(start.length).split(/[?#]/)[0], agents, false),
    ...checkSandbox(text),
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
