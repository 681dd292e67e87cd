// The Assistant page: whether it works, and the ways into the gateway's console.
((
  plugin,
  { createElement: h, Fragment, useEffect, useState },
  { Button, Notice, Spinner },
  { __, _n, sprintf },
) => {
  const { site, assistant } = plugin;
  const isBusy = ({ state }) => state === 'waiting' || state === 'reading';
  const notice = (status, text) => text && h(Notice, { key: text, status, isDismissible: false }, text);

  /** Asked again while pages are being read. */
  function useStatus() {
    const [status, setStatus] = useState();
    useEffect(() => {
      if (status && !status.knowledge?.sources?.some(isBusy)) return undefined;
      const ask = async () => {
        const paths = [`agents/${encodeURIComponent(site.agent)}/knowledge`, 'handovers?state=open'];
        const [knowledge, inbox] = await Promise.all(
          paths.map((path) => plugin.asEditor(path, assistant.token)),
        );
        setStatus({ knowledge, inbox });
      };
      const timer = setTimeout(ask, status ? 2000 : 0);
      return () => clearTimeout(timer);
    }, [status]);
    return status;
  }

  function pagesRead(sources = []) {
    const read = sources.reduce((sum, source) => sum + source.read, 0);
    if (sources.some(isBusy))
      /* translators: %d: a number of pages. */
      return sprintf(__('Reading this site: %d so far.', 'agent-run'), read);
    /* translators: %d: a number of pages. */
    return read > 0 && sprintf(_n('It has read %d page.', 'It has read %d pages.', read, 'agent-run'), read);
  }

  const questionsWaiting = (open = 0) =>
    open === 0
      ? __('No question is waiting.', 'agent-run')
      : /* translators: %d: a number of questions. */
        sprintf(_n('%d question is waiting.', '%d questions are waiting.', open, 'agent-run'), open);

  function warnings(sources = []) {
    const unsent = sprintf(
      /* translators: %s: an error's message. */
      __('This site could not tell the gateway of its latest changes, and will keep trying: %s', 'agent-run'),
      assistant.unsent,
    );
    return [
      assistant.noindex &&
        __(
          'The assistant cannot read this site while “Discourage search engines” is ticked under Settings → Reading.',
          'agent-run',
        ),
      assistant.unsent && unsent,
      ...sources.map(({ problem }) => problem),
    ].map((text) => notice('warning', text));
  }

  const card = (title, text, state, variant, href, label) =>
    h(
      'div',
      { className: 'card' },
      h('h2', null, title),
      h('p', null, text),
      h('p', null, h('strong', null, state)),
      h(Button, { variant, href, target: '_blank' }, label),
    );

  function Status() {
    const { knowledge, inbox } = useStatus() ?? {};
    if (inbox === undefined) return h(Spinner);
    if (inbox?.error) {
      const summary =
        inbox.error.code === 'token_expired'
          ? __(
              'Reload this page. If this stays, the clocks of this site and the gateway disagree.',
              'agent-run',
            )
          : __('The gateway does not let this site’s editors in.', 'agent-run');
      const request = `${__('Please send me a new connection code, from "agent-run invite wordpress". The gateway says:', 'agent-run')} ${inbox.error.message}`;
      return h(plugin.Problem, { problem: { summary, request }, onRetry: () => location.reload() });
    }
    return h(
      Fragment,
      null,
      notice(
        'success',
        assistant.popup
          ? __('Connected. Visitors see the assistant on every page.', 'agent-run')
          : __('Connected. Add the “AI agent” block to a page to show the assistant.', 'agent-run'),
      ),
      warnings(knowledge?.sources),
      h(
        'div',
        { className: 'agent-run-cards' },
        card(
          __('What it says and knows', 'agent-run'),
          __('Change its greeting, see what visitors did not find, and write short answers.', 'agent-run'),
          pagesRead(knowledge?.sources),
          'primary',
          assistant.editUrl,
          __('Edit the assistant', 'agent-run'),
        ),
        card(
          __('Questions for your team', 'agent-run'),
          __('When it cannot help, visitors leave their question and a way to reach them.', 'agent-run'),
          questionsWaiting(inbox?.open),
          'secondary',
          assistant.inboxUrl,
          __('Open the inbox', 'agent-run'),
        ),
      ),
      h('p', null, h('a', { href: site.home }, __('See it on the site', 'agent-run'))),
    );
  }

  function Page() {
    const [result, retry] = plugin.useConnection();
    if (!result) return h(Spinner);
    const problem = result.problem ?? plugin.agentProblem(site.agent, result.agents);
    return problem ? h(plugin.Problem, { problem, onRetry: retry }) : h(Status);
  }

  plugin.show(h(Page));
})(window.agentRunPlugin, wp.element, wp.components, wp.i18n);
