import { aTimeout, expect, waitUntil } from '@open-wc/testing';
import * as fc from 'fast-check';
import { lexQuickly } from './quick-lexer.ts';
import { extras, fullLexer } from './on-demand.ts';
import { mount, outline } from './testing.ts';

function sureTokens(source) {
  let sure = true;
  const tokens = lexQuickly(source, () => (sure = false));
  return sure ? tokens : undefined;
}

const shape = (tokens, inLink) =>
  tokens
    .map(({ type, raw, text, href, tokens: inner }) => {
      if (type === 'text') return raw;
      const bare = type === 'link' && raw[0] !== '[';
      if (bare && inLink) return raw;
      const literal = type === 'codespan' || type === 'escape' || bare;
      const content = literal ? text : shape(inner ?? [], inLink || type === 'link' || type === 'image');
      return `‹${type} ${raw} ${type === 'link' || type === 'image' ? href : ''} ${content}›`;
    })
    .join('');

const usual = [
  'Revenue fell **18%** to **$182,400**[^1][^2], *not* ~~20~~.',
  '**Total:** `a*b` from query_sales_db, 3~5 days, a < b & c\nnext line',
  'See [the docs](https://x.example/a?b=1) or https://x.example/b.',
  '**에스프레소 머신**은 품절이었습니다[^3].',
];

const lessUsual = [
  '_One_ and __two__, ***three***, **four *five* six**, \\*seven\\* at 2 * 3 [sic]&nbsp;&mdash; List<String>',
  'At <https://x.example/a>, https://x.example/a_b?c=1&d=2 or help@x.example, see [`this`](/a)<br>in C:\\Users',
];

describe('common Markdown', () => {
  it('shows a usual answer without marked, and rare syntax once marked has loaded', async () => {
    await extras.load();
    const { show } = mount();
    const text = usual.join('\n\n');
    for (let end = 0; end < usual[0].length; end++) show(text.slice(0, end), { streaming: true });
    expect(show(text).querySelectorAll('strong, em, del, code, a, br')).to.have.length(10);
    for (const line of lessUsual) {
      for (let end = 0; end <= line.length; end++) show(line.slice(0, end), { streaming: true });
    }
    expect(show(lessUsual.join('\n\n')).querySelectorAll('em, strong, a')).to.have.length(10);
    await aTimeout(500);
    expect(performance.getEntriesByType('resource').filter(({ name }) => name.includes('marked'))).to.be
      .empty;
    expect(fullLexer.module).to.equal(undefined);

    const root = show('``a`` **b** caf&eacute; [r]\n\n[r]: https://x.example');
    expect(root.textContent).to.contain('b caf&eacute; [r]');
    await waitUntil(() => root.querySelector('bdi'), 'never drawn again', { timeout: 20_000 });
    expect(outline(root, [])).to.equal('<p><code>a</> <strong>b</> café <a>r</><bdi> (x.example)</></>');
  });

  it('gives marked’s tokens whenever it is sure', async () => {
    const { lexInline } = await import('./full-lexer.ts');
    const pieces = [
      ...'a,1,한, , ,.,:,!,(,),%,$,",「,🙂,_,~,<,>,],[,\n,&amp;,\\,`,*,**,~~,@,/,-,;,www.,mailto:,http://,ftp://'.split(
        ',',
      ),
      ...'**a**,**a.**,**$1**,*a*,~~a~~,`a`,`*`,[^1],[a](https://x.example),https://x.example/a,[r],](https://x.example)'.split(
        ',',
      ),
      ...'__,***,_a_,__a__,<br>,<https://x.example>,a@x.example,\\*, * ,&,?'.split(','),
      ',',
    ];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((each) => each.join(''));
    let compared = 0;
    await fc.assert(
      fc.property(text, (source) => {
        const tokens = sureTokens(source);
        if (!tokens) return;
        compared++;
        expect(shape(tokens)).to.equal(shape(lexInline(source, {})));
      }),
      { seed: 20_260_102, numRuns: 30_000, examples: [...usual, ...lessUsual].map((each) => [each]) },
    );
    expect(compared).to.be.above(5000);
  });
});
