import { html } from 'lit';
import { Directive, directive } from 'lit/directive.js';
import { Lexer, type MarkedToken, type Token } from 'marked';
import type { MarkdownOptions } from './options.ts';

export type { MarkdownOptions };
export { markdownParts, markdownStyles } from './styles.ts';

function view(tokens: Token[], options: MarkdownOptions): unknown[] {
  return (tokens as MarkedToken[]).map((token) => {
    const inner = 'tokens' in token && token.tokens ? view(token.tokens, options) : undefined;
    switch (token.type) {
      case 'paragraph':
        return html`<p>${inner}</p>`;
      case 'heading':
        return html`<h3>${inner}</h3>`;
      case 'strong':
        return html`<strong>${inner}</strong>`;
      case 'code':
        return html`<pre><code>${token.text}</code></pre>`;
      case 'list':
        return html`<ul>
          ${token.items.map((item) => html`<li>${view(item.tokens, options)}</li>`)}
        </ul>`;
      case 'table':
        return html`<table>
          ${[token.header, ...token.rows].map(
            (row) =>
              html`<tr>
                ${row.map((cell) => html`<td>${view(cell.tokens, options)}</td>`)}
              </tr>`,
          )}
        </table>`;
      default:
        return (
          inner ?? token.raw.split(/\[\^(\d+)\]/).map((piece, i) => (i % 2 ? options.cite(+piece) : piece))
        );
    }
  });
}

class MarkdownDirective extends Directive {
  render(text: string, options: MarkdownOptions): unknown {
    return html`<div class="md">${view(Lexer.lex(text), options)}</div>`;
  }
}

export const markdown = directive(MarkdownDirective);
