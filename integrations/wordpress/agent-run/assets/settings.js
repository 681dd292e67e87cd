// The connection test on the settings page.
((plugin, { createElement: h, Fragment }, { Button, Notice, Spinner }, { __, sprintf }) => {
  const { site } = plugin;

  const agentRow = ({ id, title, access }) =>
    h(
      'li',
      { key: id },
      h('code', null, id),
      ` ${title ? `${title}, ` : ''}`,
      access === 'public' ? __('open to everyone', 'agent-run') : __('for signed-in users only', 'agent-run'),
    );

  function Result() {
    const [result, retry] = plugin.useConnection();
    if (!site.attributes.gateway)
      return h('p', null, __('Enter the gateway’s address below, and save.', 'agent-run'));
    if (!result) return h('p', null, h(Spinner), __('Testing…', 'agent-run'));
    const problem = result.problem ?? plugin.agentProblem(site.agent, result.agents);
    if (problem) return h(plugin.Problem, { problem, onRetry: retry });
    return h(
      Fragment,
      null,
      h(
        Notice,
        { status: 'success', isDismissible: false },
        __('Connected. Add the “AI agent” block or the [agent-run] shortcode to a page.', 'agent-run'),
      ),
      plugin.untestedOrigin &&
        h(
          Notice,
          { status: 'warning', isDismissible: false },
          /* translators: %s: a web address. */
          sprintf(
            __('Visitors use another address than this page. The gateway must list %s too.', 'agent-run'),
            plugin.untestedOrigin,
          ),
        ),
      h('ul', null, result.agents.map(agentRow)),
      h(Button, { variant: 'secondary', onClick: retry }, __('Test again', 'agent-run')),
    );
  }

  plugin.show(h('div', { className: 'card' }, h('h2', null, __('Connection', 'agent-run')), h(Result)));
})(window.agentRunPlugin, wp.element, wp.components, wp.i18n);
