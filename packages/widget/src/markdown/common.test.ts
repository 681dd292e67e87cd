import { expect, waitUntil } from '@open-wc/testing';
import * as fc from 'fast-check';
import { lexCommon } from './common.ts';
import { rare } from './rare.ts';
import { mount, outline } from './testing.ts';

function sureTokens(source) {
  let sure = true;
  const tokens = lexCommon(source, () => (sure = false));
  return sure ? tokens : undefined;
}

const shape = (tokens) =>
  tokens
    .map(({ type, raw, text, href, tokens: inner }) => {
      if (type === 'text') return raw;
      const bare = type === 'link' && raw[0] !== '[';
      const content = type === 'codespan' || bare ? text : inner ? shape(inner) : '';
      return `‹${type} ${raw} ${type === 'link' || type === 'image' ? href : ''} ${content}›`;
    })
    .join('');

const usual = [
  'Revenue fell **18%** to **$182,400**[^1][^2], *not* ~~20~~.',
  '**Total:** `a*b` from query_sales_db, 3~5 days, a < b & c\nnext line',
  'See [the docs](https://x.example/a?b=1) or https://x.example/b.',
  '**에스프레소 머신**은 품절이었습니다[^3].',
];

describe('common Markdown', () => {
  it('shows a usual answer without marked, and rare syntax once marked has loaded', async () => {
    const { show } = mount();
    const text = usual.join('\n\n');
    for (let end = 0; end < usual[0].length; end++) show(text.slice(0, end), { streaming: true });
    expect(show(text).querySelectorAll('strong, em, del, code, a, br')).to.have.length(10);
    expect(performance.getEntriesByType('resource').filter(({ name }) => name.includes('marked'))).to.be
      .empty;
    expect(rare).to.equal(undefined);

    const root = show('_a_ **b** caf&eacute; [r]\n\n[r]: https://x.example');
    expect(root.textContent).to.contain('_a_ b');
    await waitUntil(() => root.querySelector('em'), 'never drawn again', { timeout: 20_000 });
    expect(outline(root, [])).to.equal('<p><em>a</> <strong>b</> café <a>r</><bdi> (x.example)</></>');
  });

  it('gives marked’s tokens whenever it is sure', async () => {
    const { lexInline } = await import('./lexer.ts');
    const pieces = [
      ...'a,1,한, , ,.,:,!,(,),%,$,",「,🙂,_,~,<,>,],[,\n,&amp;,\\,`,*,**,~~,@,/,-,;,www.,mailto:,http://,ftp://'.split(
        ',',
      ),
      ...'**a**,**a.**,**$1**,*a*,~~a~~,`a`,`*`,[^1],[a](https://x.example),https://x.example/a,[r],](https://x.example)'.split(
        ',',
      ),
      ',',
    ];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((each) => each.join(''));
    let compared = 0;
    await fc.assert(
      fc.property(text, (source) => {
        const tokens = sureTokens(source);
        if (!tokens) return;
        compared++;
        expect(shape(tokens)).to.equal(shape(lexInline(source, { r: { href: 'https://r.example' } })));
      }),
      { seed: 20_260_102, numRuns: 30_000, examples: usual.map((each) => [each]) },
    );
    expect(compared).to.be.above(5000);
  });
});
