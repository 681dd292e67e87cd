// The block in the editor. A post stores only its options; PHP writes the element.
((plugin, { createElement: h, useEffect, useRef }, components, blockEditor, { __ }) => {
  const { BaseControl, Button, ColorPalette, Notice, PanelBody, Placeholder, RangeControl } = components;
  const { SelectControl, Spinner, TextControl, TextareaControl } = components;
  const { site } = plugin;
  // WordPress stores an Author's "&" and "<" as entities.
  const { decodeEntities } = wp.htmlEntities;

  const choices = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));

  function Controls({ attributes, setAttributes, agents }) {
    const bind = (name, label) => ({
      label,
      value: decodeEntities(attributes[name]),
      onChange: (value) => setAttributes({ [name]: value }),
    });
    const agent = attributes.agent || site.agent;
    const known = agents.some(({ id }) => id === agent);
    return h(
      blockEditor.InspectorControls,
      null,
      h(
        PanelBody,
        { title: __('Agent', 'agent-run') },
        h(SelectControl, {
          ...bind('agent', __('Agent', 'agent-run')),
          value: agent,
          options: [
            ...(known ? [] : [{ value: agent, label: agent || __('Choose…', 'agent-run') }]),
            ...agents.map(({ id, title }) => ({ value: id, label: title ?? id })),
          ],
        }),
        h(TextControl, bind('heading', __('Heading', 'agent-run'))),
        h(TextareaControl, {
          ...bind('starters', __('Suggested questions', 'agent-run')),
          help: __('One on each line.', 'agent-run'),
        }),
        h(TextControl, bind('placeholder', __('Text in the empty message box', 'agent-run'))),
        h(SelectControl, {
          ...bind('lang', __('Language', 'agent-run')),
          options: choices({
            '': __('Same as the page', 'agent-run'),
            en: 'English',
            de: 'Deutsch',
            es: 'Español',
            fr: 'Français',
            pt: 'Português',
            zh: '简体中文',
            'zh-Hant': '繁體中文',
            ko: '한국어',
            ja: '日本語',
            ar: 'العربية',
          }),
        }),
      ),
      h(
        PanelBody,
        { title: __('Look', 'agent-run') },
        h(SelectControl, {
          ...bind('layout', __('Layout', 'agent-run')),
          options: choices({
            inline: __('In the page', 'agent-run'),
            popup: __('Popup', 'agent-run'),
            sidebar: __('Sidebar', 'agent-run'),
          }),
        }),
        attributes.layout === 'inline' &&
          h(RangeControl, { ...bind('height', __('Height', 'agent-run')), min: 320, max: 1000, step: 20 }),
        h(SelectControl, {
          ...bind('theme', __('Light or dark', 'agent-run')),
          options: choices({
            auto: __('Same as the page', 'agent-run'),
            light: __('Light', 'agent-run'),
            dark: __('Dark', 'agent-run'),
          }),
        }),
        h(BaseControl.VisualLabel, null, __('Colour', 'agent-run')),
        h(ColorPalette, {
          value: attributes.accent || undefined,
          onChange: (accent = '') => setAttributes({ accent }),
          // The page takes only these, and a theme may also offer `var(…)` or `rgb(…)`.
          colors: blockEditor
            .useSetting('color.palette')
            ?.filter(({ color }) => /^#([\da-f]{3}){1,2}$/i.test(color)),
        }),
      ),
    );
  }

  /** Always in the page: a popup would cover the editor. */
  function Preview({ attributes, agent, isSelected }) {
    const ref = useRef();
    const { gateway, 'token-url': tokenUrl } = site.attributes;
    useEffect(() => {
      // The canvas may be a frame, which has its own custom elements.
      const canvas = ref.current.ownerDocument;
      const src = `${gateway}/agent-run.js`;
      if (![...canvas.scripts].some((script) => script.src === src)) {
        canvas.head.append(Object.assign(canvas.createElement('script'), { src }));
      }
    }, []);
    const given = {
      ...site.attributes,
      // A frame made from a blob resolves no relative URL.
      'token-url': tokenUrl && new URL(tokenUrl, location.href).href,
      agent,
      heading: decodeEntities(attributes.heading),
      placeholder: decodeEntities(attributes.placeholder),
      starters: decodeEntities(attributes.starters).replaceAll('\n', '|'),
      lang: attributes.lang,
      theme: attributes.theme,
    };
    return h('agent-run', {
      ...Object.fromEntries(Object.entries(given).filter(([, value]) => value)),
      ref,
      preview: 'preview',
      style: {
        '--agent-accent': attributes.accent || site.accent || undefined,
        height: `${attributes.height}px`,
        // The first click selects the block.
        pointerEvents: isSelected ? undefined : 'none',
      },
    });
  }

  const placeholder = (instructions, ...children) =>
    h(Placeholder, { icon: 'format-chat', label: __('AI agent', 'agent-run'), instructions }, ...children);

  const hint = (text) =>
    h(Notice, { status: 'info', isDismissible: false, className: 'agent-run-hint' }, text);

  function Content({ result, retry, ...props }) {
    if (!site.attributes.gateway) {
      return placeholder(
        __('An administrator must first enter the gateway’s address in Settings → agent-run.', 'agent-run'),
        site.settingsUrl &&
          h(Button, { variant: 'primary', href: site.settingsUrl }, __('Open the settings', 'agent-run')),
      );
    }
    if (!result) return placeholder(undefined, h(Spinner));
    const agent = props.attributes.agent || site.agent;
    const problem = result.problem ?? plugin.agentProblem(agent, result.agents);
    if (problem) return placeholder(undefined, h(plugin.Problem, { problem, onRetry: retry }));
    if (!agent) {
      const choose = ({ id, title }) =>
        h(
          Button,
          { key: id, variant: 'secondary', onClick: () => props.setAttributes({ agent: id }) },
          title ?? id,
        );
      return placeholder(
        __('Choose an agent.', 'agent-run'),
        h('div', { className: 'agent-run-actions' }, result.agents.map(choose)),
      );
    }
    return h(
      'div',
      null,
      result.agents.some(({ id, access }) => id === agent && access !== 'public') &&
        hint(__('Only people who are signed in to this site can use this agent.', 'agent-run')),
      props.attributes.layout !== 'inline' &&
        hint(__('On the published page, a button in the corner opens this.', 'agent-run')),
      h(Preview, { ...props, agent }),
    );
  }

  wp.blocks.registerBlockType('agent-run/agent', {
    edit(props) {
      const [result, retry] = plugin.useConnection();
      return h(
        'div',
        blockEditor.useBlockProps(),
        h(Controls, { ...props, agents: result?.agents ?? [] }),
        h(Content, { ...props, result, retry }),
      );
    },
    save: () => null,
  });
})(window.agentRunPlugin, wp.element, wp.components, wp.blockEditor, wp.i18n);
