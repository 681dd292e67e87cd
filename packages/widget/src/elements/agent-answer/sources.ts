import type { Page } from '@agent-run/protocol';
import { css, html, nothing } from 'lit';
import { proofMessages } from '../../messages/english/proof.ts';
import type { Translate } from '../../messages/translate.ts';
import { translator } from '../../messages/translator.ts';
import { exportParts } from '../../templates/export-parts.ts';
import type { RunScope } from '../../templates/scope.ts';

/** A stream from elsewhere may give any address. */
const isWebAddress = ({ url }: Page): boolean => /^https?:\/\//i.test(url);

/** A page of the site that the reader is on needs no address. */
function otherHost({ url }: Page): unknown {
  const host = URL.canParse(url) ? new URL(url).host : '';
  return host === location.host ? nothing : html`<bdi class="muted">${host}</bdi>`;
}

export function pageCitation(n: number, page: Page | undefined, t: Translate): unknown {
  if (!page || !isWebAddress(page)) return undefined;
  const label = t('answer.cite', { n, step: page.title });
  return html`<a
    class="cite"
    part="citation"
    href=${page.url}
    target="_blank"
    rel="noopener noreferrer"
    aria-label=${label}
    title=${label}
    >${n}</a
  >`;
}

/** The pages that an answer's citations lead to. */
export function sources(host: Element, pages: Page[], { t }: RunScope): unknown {
  exportParts(host, 'sources source');
  const title = translator(t, proofMessages)('proof.sources');
  return html`<div class="sources block" part="sources" role="group" aria-label=${title}>
    <span class="muted">${title}</span>
    ${[...new Map(pages.filter(isWebAddress).map((page) => [page.url, page])).values()].map(
      (page) =>
        html`<a part="source" href=${page.url} target="_blank" rel="noopener noreferrer">
          <bdi>${page.title}</bdi> ${otherHost(page)}
        </a>`,
    )}
  </div>`;
}

export const styles = css`
  .md a.cite {
    text-align: center;
    text-decoration: none;
  }
  .sources {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
    margin-block-start: 10px;
    font-size: var(--_small);
  }
  .sources a {
    box-sizing: border-box;
    max-inline-size: 100%;
    padding: 4px 10px;
    overflow: hidden;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    color: inherit;
    text-decoration: none;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .sources a:hover {
    background: var(--_hover);
  }
`;
