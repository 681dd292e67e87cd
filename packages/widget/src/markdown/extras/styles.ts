import { css } from 'lit';

export const styles = css`
  .md a {
    color: var(--_link);
    text-underline-offset: 0.15em;
    unicode-bidi: isolate;
  }
  .md blockquote {
    padding-inline-start: 0.9em;
    border-inline-start: 3px solid var(--_border);
    color: var(--_muted);
  }
  .md hr {
    margin: 1.1em 0;
    border: 0;
    border-top: 1px solid var(--_border);
  }
  .md ol:is(.md-more, :has(+ .md-more)) {
    padding-inline-start: 3em;
  }
  .md-host {
    color: var(--_muted);
    font-size: 0.88em;
  }
  .md img {
    max-width: 100%;
    border-radius: var(--_radius);
    vertical-align: middle;
  }
  .md-code {
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_raised);
  }
  .md [data-task] {
    list-style: none;
  }
  .md [data-task] input {
    display: inline-grid;
    place-content: center;
    box-sizing: border-box;
    width: 1.05em;
    height: 1.05em;
    min-height: 0;
    padding: 0;
    margin: -0.15em 0 0;
    margin-inline: -1.5em 0.45em;
    border: 1px solid;
    border-radius: 0.25em;
    color: var(--_muted);
    font: inherit;
    vertical-align: middle;
    appearance: none;
  }
  .md input:checked::after {
    content: '';
    width: 0.22em;
    height: 0.5em;
    border: solid var(--_text);
    border-width: 0 2px 2px 0;
    transform: translateY(-10%) rotate(45deg);
  }
  .md-bar {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 0.3em 0.3em 0;
    padding-inline-start: 1em;
    color: var(--_muted);
    font-size: 0.82em;
    user-select: none;
  }
  .md-copy {
    flex: none;
    min-height: 24px;
    padding: 0 0.7em;
    border: 0;
    border-radius: var(--_radius);
    background: none;
    color: inherit;
    font: inherit;
    cursor: pointer;
  }
  .md-copy:hover {
    background: var(--_surface);
    color: var(--_text);
  }
  .md pre {
    margin: 0;
    padding: 0.1em 0.82em 0.7em;
    border-radius: inherit;
    font: inherit;
    tab-size: 4;
  }
  .md pre > code {
    display: block;
    width: max-content;
  }
  .md-piece {
    display: inline-block;
  }
  .md [data-long] {
    display: block;
  }
  .md [data-long] > * {
    display: block;
    contain: content;
  }
  .md [data-long] tr {
    display: grid;
    grid-template-columns: var(--_columns);
  }
  .md [data-long] :is(th, td) {
    min-width: 0;
    white-space: normal;
  }
  /* The theme's own colours, which are all readable on its surface. */
  .md :is([data-token='kwd'], [data-token='section'], [data-token='type'], [data-token='var']) {
    color: var(--_link);
  }
  .md :is([data-token='str'], [data-token='insert']) {
    color: var(--_ok);
  }
  .md :is([data-token='num'], [data-token='bool'], [data-token='class'], [data-token='esc']) {
    color: var(--_warn);
  }
  .md :is([data-token='deleted'], [data-token='err']) {
    color: var(--_danger);
  }
  .md [data-token='cmnt'] {
    color: var(--_muted);
  }
  .md-math {
    white-space: pre-wrap;
  }
  .md-math math {
    font-size: 1.12em;
    white-space: normal;
  }
  .md-math[data-display] {
    display: block;
    padding-block: 0.4em;
    contain: inline-size;
    overflow: auto hidden;
  }
  .md mark {
    border-radius: 0.2em;
    background: var(--_warn-soft);
    color: inherit;
    text-decoration: underline dotted var(--_warn) 2px;
    text-underline-offset: 0.2em;
    cursor: help;
  }
  .md mark::after {
    content: ' (' attr(title) ')';
    font-size: 0.88em;
    font-weight: 400;
    white-space: normal;
  }
  .md mark:not(:focus)::after {
    display: inline-block;
    width: 1px;
    height: 1px;
    margin: -1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
`;
