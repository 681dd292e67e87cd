// What the block and the plugin's pages share: the connection's state, and a problem with the message to send.
((plugin, { createElement: h, useEffect, useState }, { Button, Notice, TextareaControl }, { __ }) => {
  /** The result is undefined while the test runs. */
  plugin.useConnection = () => {
    const [result, setResult] = useState();
    useEffect(() => {
      if (!result && plugin.site.attributes.gateway) void plugin.connect().then(setResult);
    }, [result]);
    return [result, () => setResult(undefined)];
  };

  plugin.show = (element) => {
    const place = document.querySelector('#agent-run-test');
    // `createRoot` came with WordPress 6.2.
    if (wp.element.createRoot) wp.element.createRoot(place).render(element);
    else wp.element.render(element, place);
  };

  plugin.Problem = ({ problem, onRetry }) => {
    const letter = problem.request && plugin.letter(problem);
    const [copied, setCopied] = useState();
    const copy = wp.compose.useCopyToClipboard(letter, () => setCopied(letter));
    return h(
      'div',
      { className: 'agent-run-problem' },
      h(Notice, { status: 'error', isDismissible: false }, problem.summary),
      letter &&
        h(TextareaControl, {
          label: __('Send this to whoever runs the gateway', 'agent-run'),
          value: letter,
          rows: 5,
          readOnly: true,
          onChange() {},
        }),
      h(
        'div',
        { className: 'agent-run-actions' },
        letter &&
          h(
            Button,
            { variant: 'primary', ref: copy },
            copied === letter ? __('Copied', 'agent-run') : __('Copy the message', 'agent-run'),
          ),
        h(Button, { variant: 'secondary', onClick: onRetry }, __('Test again', 'agent-run')),
      ),
    );
  };
})(window.agentRunPlugin, wp.element, wp.components, wp.i18n);
