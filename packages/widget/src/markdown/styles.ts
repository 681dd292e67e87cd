import { css } from 'lit';

export const markdownParts = (
  'paragraph text-heading list list-item task rule quote inline-code code code-bar copy-code ' +
  'table table-head table-cell link link-host image untraced proven'
).split(' ');

// Blocks have a margin above them only, since containment keeps margins from collapsing.
export const markdownStyles = css`
  .md {
    min-inline-size: 0;
    line-height: 1.55;
    overflow-wrap: anywhere;
    white-space: normal;
  }
  .md :where(p, ul, ol, blockquote, .md-code, .md-table) {
    margin: 0.7em 0 0;
  }
  .md :where(h1, h2, h3, h4, h5, h6) {
    margin: 1.15em 0 0;
    font-size: 1em;
    font-weight: 650;
    line-height: 1.3;
  }
  .md h1 {
    font-size: 1.3em;
  }
  .md h2 {
    font-size: 1.15em;
  }
  .md :where(h1, h2, h3, h4, h5, h6) + * {
    margin-top: 0.45em;
  }
  .md :where(li, li > *) {
    margin-top: 0.25em;
  }
  .md > :first-child,
  .md :is(li, blockquote) > :first-child,
  .md .md-more {
    margin-top: 0;
  }
  .md-more,
  .md-group,
  .md :is(ul, ol) {
    display: block;
    contain: layout;
  }
  .md :is(ul, ol) {
    margin-top: 0.2em;
    padding-inline: 1.7em 0;
  }
  .md li > :is(ul, ol) {
    margin-top: 0;
  }
  .md ::marker {
    color: var(--_muted);
  }
  .md strong {
    font-weight: 650;
  }
  /* Word joiners keep a citation with the word before it and the full stop after it. */
  .md-cite {
    white-space: nowrap;
  }
  .md-cite::before,
  .md-cite::after {
    content: '\\2060';
  }
  .md [data-proof] {
    border-radius: 0.2em;
    text-decoration: underline dotted var(--_outline) 1px;
    text-underline-offset: 0.25em;
    cursor: help;
  }
  .md code {
    font-family: var(--_mono);
    font-size: 0.88em;
  }
  .md :not(pre) > code {
    padding: 0.1em 0.35em;
    border-radius: 0.3em;
    background: var(--_raised);
    direction: ltr;
    unicode-bidi: isolate;
  }
  .md-table {
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
  }
  .md thead {
    background: var(--_raised);
  }
  .md pre,
  .md-table {
    contain: inline-size;
    overflow-x: auto;
    scrollbar-width: thin;
  }
  .md table {
    width: 100%;
    border-spacing: 0;
    font-size: 0.93em;
    font-variant-numeric: tabular-nums;
  }
  .md :is(th, td) {
    padding: 0.4em 0.75em;
    text-align: start;
    vertical-align: top;
    white-space: nowrap;
  }
  .md th {
    font-weight: 600;
  }
  .md td {
    border-top: 1px solid var(--_border);
  }
  .md [data-align='center'] {
    text-align: center;
  }
  .md [data-align='end'] {
    text-align: end;
  }
  .md [data-wrap] {
    min-width: 11em;
    white-space: normal;
  }
`;
