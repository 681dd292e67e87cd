// The operators' console. It bundles the widget from source, so that both use one Lit and one set of elements.
import { css } from 'lit';
import '../../index.ts';
import './shell.ts';

const page = css`
  body {
    --agent-font: Inter, system-ui, sans-serif;
    margin: 0;
    font-family: var(--agent-font);
  }
`;
if (page.styleSheet) document.adoptedStyleSheets = [page.styleSheet];
