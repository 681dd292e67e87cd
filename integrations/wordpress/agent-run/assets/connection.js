// Tests the connection from the browser, because that is where visitors connect from.
// A problem is `{ summary, request }`: what is wrong, and what to ask of whoever runs the gateway.
((plugin, { __, sprintf }) => {
  const { site } = plugin;
  const { gateway, 'token-url': tokenUrl } = site.attributes;
  const origins = [...new Set([new URL(site.home).origin, location.origin])];
  const quoted = origins.map((origin) => `"${origin}"`).join(', ');
  const siteField = site.name && `sites.${site.name}.`;

  const problems = {
    insecure: () => ({
      summary: __('This site uses https and the gateway does not, so browsers will block it.', 'agent-run'),
      request: __(
        'Our pages use https and cannot load a gateway over http. Please send me its https address.',
        'agent-run',
      ),
    }),
    unreachable: () => ({
      summary: __('The gateway cannot be reached. Check its address for typing mistakes.', 'agent-run'),
      request: __(
        'No agent-run gateway answers my browser at that address. Is it the right one, and is the gateway running and open to the internet?',
        'agent-run',
      ),
    }),
    origin_not_allowed: () => ({
      summary: __('The gateway does not list this site yet.', 'agent-run'),
      request: sprintf(
        /* translators: 1: web addresses, 2: the name of a setting. */
        __('Please add %1$s to "%2$s" in the gateway’s config, and restart it.', 'agent-run'),
        quoted,
        `${siteField}origins`,
      ),
    }),
    token_invalid: () => ({
      summary: __(
        'The gateway does not accept this site’s secret, so signed-in users cannot use the agent.',
        'agent-run',
      ),
      request: sprintf(
        /* translators: %s: the name of a setting. */
        __(
          'It refuses the tokens that we sign. Please check that our secret is the one in %s, and send me the secret and our site’s name in a safe way.',
          'agent-run',
        ),
        site.name ? `"${siteField}secret"` : 'AGENT_RUN_SECRET',
      ),
    }),
    token_expired: () => ({
      summary: __(
        'The clocks of this site and the gateway disagree, so signed-in users cannot use the agent.',
        'agent-run',
      ),
      request: __(
        'It takes our fresh tokens for expired. Please check its clock; I will ask our host to check ours.',
        'agent-run',
      ),
    }),
    no_token: () => ({
      summary: __(
        'This site could not sign you in to the agent. Reload the page. If that does not help, ask your host to let browsers reach wp-admin/admin-ajax.php.',
        'agent-run',
      ),
    }),
  };

  const get = (url, headers) =>
    fetch(url, { headers, cache: 'no-store', signal: AbortSignal.timeout(15_000) })
      .then((reply) => reply.json())
      .catch(() => null);

  async function listAgents(token) {
    const reply = await get(`${gateway}/v1/agents`, token ? { Authorization: `Bearer ${token}` } : {});
    if (Array.isArray(reply?.agents)) return { agents: reply.agents };
    const code = reply?.error?.code;
    return { agents: [], problem: problems[Object.hasOwn(problems, code) ? code : 'unreachable']() };
  }

  /** The agents that this user may use here, or the problem. */
  plugin.connect = async () => {
    const { protocol, hostname } = new URL(gateway);
    const loopback = ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
    if (origins[0].startsWith('https:') && protocol === 'http:' && !loopback) {
      return { agents: [], problem: problems.insecure() };
    }
    const asVisitor = await listAgents();
    if (asVisitor.problem || !tokenUrl) return asVisitor;
    const token = (await get(tokenUrl))?.token;
    return token ? listAgents(token) : { agents: [], problem: problems.no_token() };
  };

  /** What an editor's token gets from one of the gateway's routes for staff. */
  plugin.asEditor = (path, token) => get(`${gateway}/v1/admin/${path}`, { Authorization: `Bearer ${token}` });

  plugin.agentProblem = (agent, agents) => {
    if (agent ? agents.some(({ id }) => id === agent) : agents.length > 0) return undefined;
    const fix = tokenUrl
      ? __('Please tell me which agents our site may use, or allow it this one.', 'agent-run')
      : __(
          'Please tell me which agents are open to visitors (access: "public"), or send me a secret for our signed-in users in a safe way.',
          'agent-run',
        );
    if (!agent) return { summary: __('The gateway has no agent for this site.', 'agent-run'), request: fix };
    /* translators: %s: an agent's name. */
    const missing = sprintf(__('The gateway has no agent named “%s” for this site.', 'agent-run'), agent);
    /* translators: %s: agents' names. */
    const choices = sprintf(__('Choose one of: %s.', 'agent-run'), agents.map(({ id }) => id).join(', '));
    return { summary: agents.length > 0 ? `${missing} ${choices}` : missing, request: `${missing} ${fix}` };
  };

  plugin.letter = ({ request }) =>
    /* translators: 1: this site's address, 2: the gateway's address. */
    `${sprintf(__('Hello, I am connecting the WordPress site %1$s to the agent-run gateway at %2$s.', 'agent-run'), site.home, gateway)}\n\n${request}`;

  /** The test speaks only for the origin that it runs on. */
  plugin.untestedOrigin = origins.length > 1 ? origins[0] : undefined;
})(window.agentRunPlugin, wp.i18n);
